"""Zip codes, spelled so that a parcel's and a locker's compare equal."""

import re

from rules.normalise.errors import UnreadableError
from rules.normalise.limits import MAX_NOTE_CHARS, MAX_SERVED_ZIPS
from rules.normalise.text import digits, word

_US_REGIONS = frozenset({"US", "PR", "VI", "GU", "AS", "MP"})
_US_ZIP = re.compile(r"([0-9]{3,5})(?: ?[-–+ ] ?[0-9]{4})?|([0-9]{3,5})[0-9]{4}")
_POSTCODE = re.compile(r"(?=.*[0-9])[A-Z0-9]{3,10}")

_STATE_AND_ZIP = re.compile(r" [A-Z]{2} [0-9]{5}")
_FIVE_DIGITS = r"(?P<zip>[0-9]{5})(?:[-– ]?[0-9]{4})?"
_AT_THE_END = r"[ ,.]{0,3}(?:(?i:U\.?S\.?A?|United States(?: of America)?)\.?)?$"
_IN_AN_ADDRESS = (
    re.compile(rf"(?<=[ ,]){_FIVE_DIGITS}{_AT_THE_END}"),
    re.compile(rf"(?<=[ ,])[A-Z]{{2}},? ?{_FIVE_DIGITS}(?= ?[,;(.]|$)"),
    re.compile(rf"(?<=,)[^,]{{0,30}} (?:CT|MA|ME|NH|NJ|RI|VT),? (?P<zip>[0-9]{{4}}){_AT_THE_END}"),
)
_NUMBERS_SOMETHING_ELSE = re.compile(
    r"(?:#|\b(?:box|pob|pmb|apt|apartment|unit|suite|ste|room|lot|no|route|hwy|highway|county road|cr|fm))[. ]{0,2}$",
    re.IGNORECASE,
)


class Zips:
    """Outside the United States, a postcode is only put in capitals and closed up."""

    def __init__(self, region: str) -> None:
        self._american = region in _US_REGIONS

    def one(self, column: str, value: object) -> str | None:
        if not (text := digits(column, value)):
            return None
        if self._american and (found := _US_ZIP.fullmatch(text)):
            return (found[1] or found[2]).zfill(5)
        code = text.upper().replace(" ", "").replace("-", "")
        if not _POSTCODE.fullmatch(code) or (self._american and code[0].isdigit()):
            raise UnreadableError(f"{column} is not a zip code; write it as in 60601 or 60601-1234.")
        return code

    def many(self, column: str, value: object) -> tuple[str, ...]:
        parts = value if isinstance(value, list | tuple) else self._split(word(column, value, MAX_NOTE_CHARS))
        if len(parts) > MAX_SERVED_ZIPS:
            raise UnreadableError(f"{column} lists more than the limit of {MAX_SERVED_ZIPS} zips; list fewer.")
        return tuple(dict.fromkeys(filter(None, (self.one(column, part) for part in parts))))

    def _split(self, text: str) -> list[str]:
        return re.findall(r"""[^,;|/\[\]{}"' ]+""" if self._american else r"""[^,;|/\[\]{}"']+""", text)


def zip_in(address: str | None) -> str | None:
    """The zip that ends an address or follows its state. A house, box or unit number is not one."""
    if not address:
        return None
    if _STATE_AND_ZIP.fullmatch(address[-9:]) and address[-8:-6] not in ("CR", "FM", "NO"):
        return address[-5:]
    for pattern in _IN_AN_ADDRESS:
        found = pattern.search(address)
        if found and not _NUMBERS_SOMETHING_ELSE.search(address[: found.start("zip")][-16:]):
            return found["zip"].zfill(5)
    return None
