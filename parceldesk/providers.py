"""The senders that the settings call for. A provider's library is imported only if it is configured."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from parceldesk.settings.messaging import MessagingSettings

if TYPE_CHECKING:
    from notifications.email.sender import SmtpSender
    from notifications.sms.sender import TwilioSender
    from notifications.webhook.poster import Poster

Check = Callable[[], str | None]  # gives how to mend it, or None if all is well


def sms_sender(settings: MessagingSettings) -> "TwilioSender | None":
    if not (settings.twilio_account_sid and settings.twilio_auth_token):
        return None
    from notifications.sms.sender import TwilioSender

    return TwilioSender(
        settings.twilio_account_sid,
        settings.twilio_auth_token.get_secret_value(),
        settings.twilio_from,
        settings.twilio_service_sid,
        settings.twilio_base_url,
    )


def email_sender(settings: MessagingSettings) -> "SmtpSender | None":
    if not (settings.smtp_url and settings.email_from):
        return None
    from notifications.email.sender import SmtpSender

    return SmtpSender(settings.smtp_url.get_secret_value(), settings.email_from)


def dispatch_poster(settings: MessagingSettings) -> "Poster | None":
    if not (settings.dispatch_url and settings.dispatch_secret):
        return None
    from notifications.webhook.poster import Poster

    return Poster(settings.dispatch_url.get_secret_value(), settings.dispatch_secret.get_secret_value())


def provider_checks(settings: MessagingSettings) -> dict[str, Check | None]:
    """For `doctor`. A provider that is not configured has no check, and no check sends anything."""
    sms, email, dispatch = sms_sender(settings), email_sender(settings), dispatch_poster(settings)
    return {
        "SMS": sms.check if sms else None,
        "Email": email.check if email else None,
        "Dispatch": (lambda: _check_dispatch(dispatch)) if dispatch else None,
    }


def _check_dispatch(poster: "Poster") -> str | None:
    return None if poster.is_reachable() else "Nothing answers at PARCELDESK_DISPATCH_URL. Check its host and port."
