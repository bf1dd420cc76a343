"""Whose number a webhook is about. The desk and its merchants may each have a number, an account or both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from notifications.sms.webhooks import is_signed, number_in


@dataclass(frozen=True)
class Line:
    owner: str | None  # a merchant's id, or None for the desk
    auth_token: str = field(repr=False)
    number: str | None
    service_sid: str | None


def lines_signing(lines: Sequence[Line], url: str, form: Mapping[str, str], signature: str) -> list[Line]:
    """Those of the account that signed it. An account cannot speak for another's lines."""
    for token in {line.auth_token for line in lines}:
        if is_signed(token, url, form, signature):
            return [line for line in lines if line.auth_token == token]
    return []


def lines_texted(lines: Sequence[Line], form: Mapping[str, str]) -> Sequence[Line]:
    """All of them if none is named, as when the text came to a number that is in no setting."""
    number = number_in(form.get("To", ""))
    if by_number := [line for line in lines if line.number == number]:
        return by_number
    service_sid = form.get("MessagingServiceSid", "")
    if by_service := [line for line in lines if line.service_sid == service_sid]:
        return by_service
    return lines
