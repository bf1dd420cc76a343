"""How and when a customer can be reached."""

import re

from rules.normalise.errors import UnreadableError, unreadable
from rules.normalise.text import LOST_CHARACTER, digits, line, word
from rules.normalise.zones import zone_key

_PART = rf"""[^\s@<>()\[\],;:"\\.{LOST_CHARACTER}]+"""
_MAILBOX = rf"{_PART}(?:\.{_PART})*@{_PART}(?:\.{_PART})+"
_EMAIL = re.compile(rf"(?:mailto:)?({_MAILBOX})|[^<>@]*<({_MAILBOX})>")
_MAX_EMAIL_CHARS = 254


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
    if zone := zone_key(text):
        return zone
    raise unreadable(column, text, "is not a time zone; write it as in America/Chicago")
