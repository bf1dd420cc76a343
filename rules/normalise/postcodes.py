"""Postcodes outside the United States: their shape in each country, and the wider areas that they lie in."""

import re
from functools import lru_cache

_BRITISH = "[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][A-Z]{2}"
_CANADIAN = "[A-Z][0-9][A-Z][ -]?[0-9][A-Z][0-9]"
_DUTCH = "[0-9]{4} ?[A-Z]{2}"
_REGIONS_BY_SHAPE = {
    _BRITISH: "GB GG IM JE",
    _CANADIAN: "CA",
    _DUTCH: "NL",
    "[0-9]{4}": "AR AT AU BE BG CH CY DK HU LI LU NO NZ PH SI ZA",
    "[0-9]{5}": "DE EE ES FI FR HR ID IT KR LT MA MC MX MY RS TH TR UA",
    "[0-9]{6}": "CN CO IN RO SG",
    "[0-9]{3} ?[0-9]{2}": "CZ GR SE SK",
    "[0-9]{2}-[0-9]{3}": "PL",
    "[0-9]{4}-[0-9]{3}": "PT",
    "[0-9]{3}-[0-9]{4}": "JP",
    "[0-9]{5}-?[0-9]{3}": "BR",
}
_SHAPES = {region: shape for shape, regions in _REGIONS_BY_SHAPE.items() for region in regions.split()}

_WITH_AN_INWARD_CODE = re.compile(f"{_BRITISH}|{_CANADIAN}")
_NUMERIC = re.compile(f"[0-9]+|{_DUTCH}")
_INWARD_CHARS = 3
_AREA_DIGITS = (3, 2)


def shape_in(region: str) -> re.Pattern[str] | None:
    if region not in _SHAPES:
        return None
    return re.compile(rf"\b{_SHAPES[region]}\b(?! floor)", re.IGNORECASE)


@lru_cache(maxsize=50_000)
def areas_of(zip_code: str | None) -> tuple[str, ...]:
    """Each entry of a `serves_zips` that covers this zip, narrowest first: `LS27EW` lies in `LS2`."""
    if not zip_code:
        return ()
    if _WITH_AN_INWARD_CODE.fullmatch(zip_code):
        return zip_code, zip_code[:-_INWARD_CHARS]
    if not _NUMERIC.fullmatch(zip_code):
        return (zip_code,)
    # A list in the United States holds only five-digit zips, so there the shorter areas match nothing.
    digits = re.sub("[A-Z]", "", zip_code)
    wider = [digits[:length] for length in _AREA_DIGITS]
    return tuple(dict.fromkeys([zip_code, digits, *wider]))
