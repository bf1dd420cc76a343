"""How and when a customer can be reached."""

import re
from functools import cache
from zoneinfo import available_timezones

from rules.normalise.errors import UnreadableError, unreadable
from rules.normalise.text import LOST_CHARACTER, digits, line, word

_PART = rf"""[^\s@<>()\[\],;:"\\.{LOST_CHARACTER}]+"""
_MAILBOX = rf"{_PART}(?:\.{_PART})*@{_PART}(?:\.{_PART})+"
_EMAIL = re.compile(rf"(?:mailto:)?({_MAILBOX})|[^<>@]*<({_MAILBOX})>")
_MAX_EMAIL_CHARS = 254
_US_ZONES = {
    "eastern": "America/New_York",
    "central": "America/Chicago",
    "mountain": "America/Denver",
    "pacific": "America/Los_Angeles",
}


def phone(column: str, value: object, region: str) -> str | None:
    """In E.164. A number need only be possible: whether it is in service is the provider's to say."""
    if not (text := digits(column, value)):
        return None
    import phonenumbers

    unusable = UnreadableError(f"{column} is not one whole phone number; write it as in +1 312 555 0100.")
    try:
        number = phonenumbers.parse(text, region)
    except phonenumbers.NumberParseException:
        raise unusable from None
    verdict = phonenumbers.is_possible_number_with_reason(number)
    lacks_area_code = verdict == phonenumbers.ValidationResult.IS_POSSIBLE_LOCAL_ONLY and not text.startswith("+")
    if lacks_area_code or "E+" in text.upper() or not phonenumbers.is_possible_number(number):
        raise unusable
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def email(column: str, value: object) -> str | None:
    if not (text := line(column, value)):
        return None
    if len(text) > _MAX_EMAIL_CHARS or not (found := _EMAIL.fullmatch(text.lower())):
        raise UnreadableError(f"{column} is not one email address; write it as in name@example.com.")
    return found[1] or found[2]


def timezone(column: str, value: object) -> str | None:
    if not (text := word(column, value)):
        return None
    if zone := _zones().get(text.lower().replace(" ", "_")):
        return zone
    raise unreadable(column, text, "is not a time zone; write it as in America/Chicago")


@cache
def _zones() -> dict[str, str]:
    zones = {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
    for name, zone in _US_ZONES.items():
        spellings = (name, f"{name}_time", f"{name}_standard_time", f"{name[0]}t", f"{name[0]}st", f"{name[0]}dt")
        zones |= dict.fromkeys(spellings, zone)
    return zones
