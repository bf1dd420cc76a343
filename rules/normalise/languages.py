"""A person's language, by its code or its name."""

import re
from functools import cache

from rules.normalise.errors import unreadable
from rules.normalise.text import word

_NAMED_IN = ("de", "fr", "es", "en")
_BEFORE_THE_COUNTRY = re.compile(r"[^-_(]*")


def language(column: str, value: object) -> str | None:
    """`es-MX`, `spa`, `Spanish` and `español` are all `es`."""
    text = word(column, value)
    if not text:
        return None
    name = _BEFORE_THE_COUNTRY.findall(text)[0].strip().casefold()
    if name not in _codes():
        raise unreadable(column, text, "is not a language; write it as in en, es-MX or French")
    return _codes()[name]


@cache
def _codes() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    codes: dict[str, str] = {}
    for alias, code in get_global("language_aliases").items():
        if len(code) == 2:
            codes[alias] = code
    for naming in _NAMED_IN:
        for code, name in Locale(naming).languages.items():
            if len(code) == 2:
                codes[code] = codes[name.casefold()] = code
    return codes
