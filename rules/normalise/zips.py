"""Zip codes, spelled so that a parcel's and a locker's compare equal."""

import re

from rules.normalise.errors import UnreadableError
from rules.normalise.limits import MAX_NOTE_CHARS, MAX_SERVED_ZIPS
from rules.normalise.postcodes import shape_in
from rules.normalise.text import digits, word

_US_REGIONS = frozenset({"US", "PR", "VI", "GU", "AS", "MP"})
_US_ZIP = re.compile(r"([0-9]{3,5})(?: ?[-–+ ] ?[0-9]{4})?|([0-9]{3,5})[0-9]{4}")
_POSTCODE = re.compile(r"(?=.*[0-9])[A-Z0-9]{2,10}")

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
_ONLY_A_UNIT = re.compile(r"(?:unit|flat|apt|apartment|suite|level|shop)\.? ?\w+[ ,/]+", re.IGNORECASE)


class Zips:
    """Outside the United States, a postcode is only put in capitals and closed up."""

    def __init__(self, region: str) -> None:
        self._american = region in _US_REGIONS
        self._shape = shape_in(region)

    def one(self, column: str, value: object) -> str | None:
        if not (text := digits(column, value)):
            return None
        if self._american and (found := _US_ZIP.fullmatch(text)):
            return (found[1] or found[2]).zfill(5)
        code = text.upper().replace(" ", "").replace("-", "")
        if not _POSTCODE.fullmatch(code) or (self._american and (code[0].isdigit() or len(code) < 3)):
            raise UnreadableError(f"{column} is not a zip code; write it as in 60601 or 60601-1234.")
        return code

    def many(self, column: str, value: object) -> tuple[str, ...]:
        parts = value if isinstance(value, list | tuple) else self._split(word(column, value, MAX_NOTE_CHARS))
        if len(parts) > MAX_SERVED_ZIPS:
            raise UnreadableError(f"{column} lists more than the limit of {MAX_SERVED_ZIPS} zips; list fewer.")
        return tuple(dict.fromkeys(filter(None, (self.one(column, part) for part in parts))))

    def in_address(self, address: str | None) -> str | None:
        return zip_in(address) or self.postcode_in(address)

    def postcode_in(self, address: str | None) -> str | None:
        """The last postcode of the region's shape. None in the United States."""
        if not address or self._shape is None:
            return None
        for found in reversed(list(self._shape.finditer(address))):
            if not found[0][0].isdigit() or not _numbers_a_building(address[: found.start()]):
                return self.one("zip_code", found[0])
        return None

    def _split(self, text: str) -> list[str]:
        if self._american:
            return re.findall(r"""[^,;|/\[\]{}"' ]+""", text)
        parts = re.findall(r"""[^,;|/\[\]{}"']+""", text)
        if self._shape is None:
            return parts
        # A space parts two entries, unless it lies within one postcode.
        entry = re.compile(rf"{self._shape.pattern}|\S+", re.IGNORECASE)
        return [found for part in parts for found in entry.findall(part)]


def _numbers_a_building(before: str) -> bool:
    """Whether a number that follows this much of an address is a house's, a box's or a unit's."""
    if _NUMBERS_SOMETHING_ELSE.search(before[-16:]) or _ONLY_A_UNIT.fullmatch(before):
        return True
    return "," not in before and not any(character.isdigit() for character in before)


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
