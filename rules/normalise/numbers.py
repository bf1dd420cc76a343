"""Counts and amounts of money, with either decimal mark."""

import re

from rules.normalise.errors import unreadable
from rules.normalise.limits import MAX_ATTEMPT, MAX_NUMBER
from rules.normalise.text import word

_CURRENCY = re.compile(r"^(?:[A-Z]{3}|[A-Z]{0,2}[$£€¥₹])|(?:[A-Z]{3}|[$£€¥₹])$")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)$", re.IGNORECASE)
_EITHER_MARK = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_POINT_DECIMAL = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[, '’][0-9]{3})+)(?:\.[0-9]*)?|\.[0-9]+")
_COMMA_DECIMAL = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[. '’][0-9]{3})+),[0-9]+")
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]+)?[Ee][-+]?[0-9]{1,2}")
_GROUPING = str.maketrans("", "", ",. '’")


def count(column: str, value: object, most: int = MAX_NUMBER) -> int | None:
    if not (text := word(column, value)):
        return None
    number = _number(column, _ORDINAL.sub("", text), value)
    if number is None or not number.is_integer() or number > most:
        raise unreadable(column, text, f"is not a count; write a whole number from 0 to {most:,}")
    return int(number)


def attempt(column: str, value: object) -> int | None:
    return count(column, value, MAX_ATTEMPT)


def money(column: str, value: object, symbol: str) -> float | None:
    if not (text := word(column, value)):
        return None
    bare = _CURRENCY.sub("", text).removeprefix(symbol).removesuffix(symbol).strip()
    if bare == "-":  # an accountant's zero
        return 0.0
    if text.startswith(("$", "£")) and "," in bare and _EITHER_MARK.fullmatch(bare):
        bare = bare.replace(",", "")
    number = _number(column, bare, value)
    if number is None or number > MAX_NUMBER:
        raise unreadable(column, text, f"is not an amount from 0 to {MAX_NUMBER:,}; write it as in 5.00")
    return round(number, 2)


def _number(column: str, text: str, value: object) -> float | None:
    text = text.removeprefix("+")
    if isinstance(value, str) and _EITHER_MARK.fullmatch(text):
        raise unreadable(column, text, "could be thousands or decimals; write it without a thousands separator")
    if _EXPONENT.fullmatch(text):
        return float(text.replace(",", "."))
    for pattern, mark in ((_POINT_DECIMAL, "."), (_COMMA_DECIMAL, ",")):
        if pattern.fullmatch(text):
            whole, _, fraction = text.partition(mark)
            return float(f"{whole.translate(_GROUPING)}.{fraction}")
    return None
