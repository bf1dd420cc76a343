"""Where an alert goes. Each gives why it was not taken, or None if it was."""

from collections.abc import Callable, Sequence

from notifications.alerts.wording import Urgent, for_email, for_slack, headline
from notifications.email.sender import SmtpSender
from notifications.webhook.poster import Poster
from rules.terms import MessageStatus

Destination = Callable[[str, Sequence[Urgent]], str | None]  # takes the alert's key and its work orders


def by_webhook(poster: Poster, inbox_url: str | None, key: str, orders: Sequence[Urgent]) -> str | None:
    answer = poster.post(key, {"text": for_slack(orders, inbox_url)})
    return None if answer.accepted else f"the webhook answered {answer.status or 'nothing'}"


def by_email(sender: SmtpSender, to: str, inbox_url: str | None, key: str, orders: Sequence[Urgent]) -> str | None:
    handover = sender.mail(to, headline(orders), for_email(orders, inbox_url), key)
    return None if handover.status is MessageStatus.SENT else handover.reason or handover.status
