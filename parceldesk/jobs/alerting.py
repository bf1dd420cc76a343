"""Alert the desk to blocking, P1 and overdue work orders. One worker at a time takes all that wait, as one alert."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from ledger.core.jobs import Claim
from ledger.core.store import Ledger
from ledger.messaging import alerts
from notifications.alerts.destinations import Destination, by_email, by_webhook
from notifications.alerts.wording import Urgent
from notifications.email.settings import EmailSettings
from notifications.webhook.poster import Poster
from parceldesk import ParceldeskError
from parceldesk.jobs.lanes import UNHURRIED_SECONDS, Done, Lane, Later, Result, through_outages
from parceldesk.settings.alerts import AlertSettings
from parceldesk.settings.messaging import MessagingSettings
from playbook.vocabulary import Priority
from rules.cases.react import JobKind

LULL = timedelta(seconds=5)  # with nothing new for this long, the storm has passed
LONGEST_WAIT = timedelta(minutes=1)
RETRY = timedelta(seconds=30)
TURN = timedelta(minutes=2)  # longer than any send, and all that a worker's death can hold alerts up
LARGEST_STORM = 50_000

log = logging.getLogger(__name__)


def alerting_lane(ledger: Ledger) -> Lane:
    settings = AlertSettings.load()
    destinations = destinations_for(settings, MessagingSettings.load())
    if not destinations:
        return Lane(JobKind.ALERT, lambda claims: list(map(Done, claims)), batch=500, gather_seconds=UNHURRIED_SECONDS)
    alerter = _Alerter(ledger, destinations, timedelta(seconds=settings.alert_gap_seconds))
    # It never gives up: that would raise a work order, and so another alert. Closing the order ends the tries.
    return Lane(JobKind.ALERT, alerter.send, batch=LARGEST_STORM, max_attempts=None, is_open=alerter.take_turn)


def destinations_for(settings: AlertSettings, messaging: MessagingSettings) -> dict[str, Destination]:
    destinations: dict[str, Destination] = {}
    if poster := alert_poster(settings):
        destinations["webhook"] = partial(by_webhook, poster, messaging.public_url)
    if settings.alert_email:
        email = messaging.of_desk(EmailSettings)
        if email is None:
            raise ParceldeskError("PARCELDESK_ALERT_EMAIL also needs PARCELDESK_SMTP_URL and PARCELDESK_EMAIL_FROM.")
        destinations["email"] = partial(by_email, email.sender(), settings.alert_email, messaging.public_url)
    return destinations


def alert_poster(settings: AlertSettings) -> Poster | None:
    url, secret = settings.alert_url, settings.alert_secret
    return Poster(url.get_secret_value(), secret.get_secret_value() if secret else None) if url else None


@dataclass(frozen=True)
class _Alerter:
    ledger: Ledger
    destinations: Mapping[str, Destination]
    gap: timedelta

    def take_turn(self) -> bool:
        now = self.ledger.clock()
        with self.ledger.reading() as connection:
            turn = alerts.next_turn(connection)
            waiting = alerts.waiting_alerts(connection, now) if turn <= now else None
        if waiting is None or (now - waiting.newest < LULL and now - waiting.oldest < LONGEST_WAIT):
            return False
        with self.ledger.transaction() as transaction:
            return alerts.take_turn(transaction.connection, turn, now + TURN)

    def send(self, claims: Sequence[Claim]) -> list[Result]:
        urgent = self._still_urgent(claims)
        untold = {name: [each for each in urgent if not alerts.was_told(each, name)] for name in self.destinations}
        taken = {name: self._tell(name, share, urgent) for name, share in untold.items() if share}
        through_outages(partial(self._note_outcome, untold, taken))
        owed = {claim for name, was_taken in taken.items() if not was_taken for claim in untold[name]}
        return [Later(claim, claim.due_at) if claim in owed else Done(claim) for claim in claims]

    def _note_outcome(self, untold: Mapping[str, Sequence[Claim]], taken: Mapping[str, bool]) -> None:
        pause = self.gap if any(taken.values()) else timedelta()
        if not all(taken.values()):
            pause = max(pause, RETRY)
        with self.ledger.transaction() as transaction:
            for name in filter(taken.get, taken):
                alerts.note_told(transaction.connection, untold[name], name)
            alerts.set_next_turn(transaction.connection, transaction.now + pause)

    def _still_urgent(self, claims: Sequence[Claim]) -> dict[Claim, Urgent]:
        now = self.ledger.clock()
        with self.ledger.reading() as connection:
            orders = alerts.open_orders(connection, {claim.shipment_id for claim in claims})
        found = {claim: _urgent(claim, order, now) for claim in claims if (order := orders.get(claim.shipment_id))}
        return {claim: urgent for claim, urgent in found.items() if urgent}

    def _tell(self, name: str, claims: Sequence[Claim], urgent: Mapping[Claim, Urgent]) -> bool:
        key = "alert_" + self.ledger.digest(repr(sorted((claim.shipment_id, claim.version) for claim in claims)))
        try:
            fault = self.destinations[name](key, list(dict.fromkeys(urgent[claim] for claim in claims)))
        except Exception as error:  # raised, it would have each job of the storm tried alone, as its own alert
            fault = type(error).__name__
        if fault:
            log.warning("an alert by %s was not taken and will be tried again: %s", name, fault)
        return fault is None


def _urgent(claim: Claim, order: alerts.OpenOrder, now: datetime) -> Urgent | None:
    overdue, pressing = order.due_at <= now, order.blocking or order.priority is Priority.P1
    wanted = overdue if claim.subject.startswith("overdue") else pressing
    return Urgent(claim.shipment_id, order.priority, order.blocking, overdue, order.triggers) if wanted else None
