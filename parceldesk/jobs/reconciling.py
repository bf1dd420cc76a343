"""Find out what became of a message whose answer or receipt never came. It is never sent again on a guess."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from ledger.messaging import outbox
from parceldesk.jobs.handovers import record_handover
from parceldesk.jobs.lanes import Done, Lane, Later, Result
from parceldesk.jobs.sending import give_up_on_message
from parceldesk.providers import sms_sender
from parceldesk.settings.messaging import MessagingSettings
from playbook.vocabulary import Channel
from rules.cases.react import JobKind
from rules.cases.state import Message
from rules.messages.handover import Handover, unconfirmed
from rules.terms import Attempt, MessageStatus

LOOK_EVERY = timedelta(minutes=2)
LOOK_FOR = timedelta(minutes=30)  # a new text has been known to take 15 minutes to be listed
RECEIPT_EVERY = timedelta(hours=5)
RECEIPT_FOR = timedelta(hours=11)  # Twilio queues a text for 10 at most


def reconciling_lane(ledger: Ledger, settings: MessagingSettings) -> Lane:
    return Lane(JobKind.RECONCILE, _Enquirer(ledger, settings).work, concurrency=2, give_up=give_up_on_message)


class _Enquirer:
    def __init__(self, ledger: Ledger, settings: MessagingSettings) -> None:
        self._ledger, self._channels, self._sms = ledger, settings.channels, sms_sender(settings)

    def work(self, claims: Sequence[Claim]) -> list[Result]:
        return [self._enquire(claim) for claim in claims]

    def _enquire(self, claim: Claim) -> Result:
        attempt, dossier = Attempt.parse(claim.subject), self._ledger.dossiers([claim.shipment_id])[claim.shipment_id]
        message = dossier.state.messages[attempt.message_id]
        if message.attempt == attempt.number and message.status is MessageStatus.UNKNOWN:
            return self._look_for(claim, dossier, message)
        if message.attempt == attempt.number and message.status is MessageStatus.SENT:
            return self._ask_after(claim, message, dossier.context.now)
        return Done(claim)

    def _look_for(self, claim: Claim, dossier: Dossier, message: Message) -> Result:
        now = dossier.context.now
        if message.channel is not Channel.SMS:  # a mail relay cannot be asked
            return self._record(claim, unconfirmed())
        if found := self._listed(Attempt.parse(claim.subject), dossier, message):
            return self._record(claim, found)
        return (
            Later(claim, now + LOOK_EVERY) if now < message.moved_at + LOOK_FOR else self._record(claim, unconfirmed())
        )

    def _listed(self, attempt: Attempt, dossier: Dossier, message: Message) -> Handover | None:
        customer, body = dossier.context.customer, dossier.texts.get(message.version, {}).get("sms")
        if not (self._sms and customer and customer.phone and body):
            return None
        with self._ledger.reading() as connection:
            send, known = outbox.send_of(connection, attempt), outbox.provider_ids(connection, customer.customer_id)
        return self._sms.find(customer.phone, body, send.started_at if send else message.moved_at, known)

    def _ask_after(self, claim: Claim, message: Message, now: datetime) -> Result:
        """A lost receipt of failure would leave a deadline running against someone who was never asked."""
        told = self._sms.fetch(message.provider_id) if self._sms and message.provider_id else None
        if told and told.status is not MessageStatus.SENT:
            return self._record(claim, told)
        return Later(claim, now + RECEIPT_EVERY) if now < message.moved_at + RECEIPT_FOR else Done(claim)

    def _record(self, claim: Claim, handover: Handover) -> Done:
        record_handover(self._ledger, self._channels, claim.shipment_id, Attempt.parse(claim.subject), handover)
        return Done(claim)
