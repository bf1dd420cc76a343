"""Dates, amounts and lists as each language writes them."""

from datetime import date
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_decimal


@lru_cache(maxsize=1_024)
def day(when: date, pattern: str, language: str) -> str:
    return format_date(when, pattern, locale=language)


@lru_cache(maxsize=1_024)
def money(amount: float, symbol: str, language: str, region: str) -> str:
    """A policy names a symbol and no currency, so the symbol goes where the locale would put its own."""
    locale = _locale(language, region)
    pattern = locale.currency_formats["standard"].pattern
    if round(amount, 2) == round(amount):
        pattern = pattern.replace(".00", "")
    return format_decimal(amount, pattern, locale=locale).replace("¤", symbol)


@lru_cache(maxsize=1_024)
def number(value: float, language: str, region: str) -> str:
    return format_decimal(value, locale=_locale(language, region))


def one_of(options: list[str], language: str) -> str:
    return format_list(options, "or", locale=_locale(language))


def all_of(items: list[str], language: str) -> str:
    return format_list(items, locale=_locale(language))


@cache
def _locale(language: str, region: str | None = None) -> Locale:
    """Spanish in the US writes $7.50, and in Spain 7,50 €."""
    try:
        return Locale(language, region)
    except UnknownLocaleError:
        return Locale(language)
