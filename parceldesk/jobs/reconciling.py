"""Find out what became of a message whose answer or receipt never came. It is never sent again on a guess."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from ledger.messaging import outbox
from ledger.messaging.outbox import StartedSend
from notifications.channel import Sender
from parceldesk.jobs.handovers import record_handover
from parceldesk.jobs.lanes import Done, Lane, Later, Result
from parceldesk.jobs.outgoing import OutgoingMessages
from parceldesk.jobs.sending import give_up_on_message
from parceldesk.providers import Providers
from rules.cases.react import JobKind
from rules.cases.state import Message
from rules.messages.handover import Handover, unconfirmed
from rules.terms import Attempt, MessageStatus

LOOK_EVERY = timedelta(minutes=2)
LOOK_FOR = timedelta(minutes=30)  # a new text has been known to take 15 minutes to be listed
RECEIPT_EVERY = timedelta(hours=5)
RECEIPT_FOR = timedelta(hours=11)  # Twilio queues a text for 10 at most


def reconciling_lane(ledger: Ledger, providers: Providers) -> Lane:
    work = _Reconciling(ledger, providers).work
    return Lane(JobKind.RECONCILE, work, concurrency=2, give_up=partial(give_up_on_message, ledger))


class _Reconciling:
    def __init__(self, ledger: Ledger, providers: Providers) -> None:
        self._ledger = ledger
        self._providers = providers
        self._outgoing = OutgoingMessages(ledger, providers.settings.public_url)

    def work(self, claims: Sequence[Claim]) -> list[Result]:
        dossiers = self._ledger.dossiers([claim.shipment_id for claim in claims])
        return [self._enquire(claim, dossiers[claim.shipment_id]) for claim in claims]

    def _enquire(self, claim: Claim, dossier: Dossier) -> Result:
        attempt = Attempt.parse(claim.subject)
        message = dossier.state.messages[attempt.message_id]
        if message.attempt != attempt.number:
            return Done(claim)
        with self._ledger.reading() as connection:
            send = outbox.send_of(connection, attempt)
        if send and send.led_by:  # what is learnt of that one is recorded for this too
            return Done(claim)
        if message.status is MessageStatus.UNKNOWN:
            return self._look_for(claim, dossier, message, send)
        if message.status is MessageStatus.SENT:
            return self._ask_after(claim, dossier, message)
        return Done(claim)

    def _look_for(self, claim: Claim, dossier: Dossier, message: Message, send: StartedSend | None) -> Result:
        if send and (found := self._found(dossier, message, send)):
            return self._record(claim, found)
        now = dossier.context.now
        if now < message.moved_at + LOOK_FOR:
            return Later(claim, now + LOOK_EVERY)
        return self._record(claim, unconfirmed())

    def _found(self, dossier: Dossier, message: Message, send: StartedSend) -> Handover | None:
        with self._ledger.reading() as connection:
            others = outbox.sent_with(connection, send)
            known = outbox.provider_ids(connection, send.customer_id)
        sender = self._sender_of(dossier, message)
        outgoing = self._outgoing.build(dossier, message, message.channel, list(others))
        if sender is None or outgoing is None:
            return None
        return sender.find(outgoing, send.started_at, known)

    def _ask_after(self, claim: Claim, dossier: Dossier, message: Message) -> Result:
        """A lost receipt of failure would leave a deadline running against someone who was never asked."""
        sender = self._sender_of(dossier, message)
        if sender and message.provider_id:
            told = sender.fetch(message.provider_id)
            if told and told.status is not MessageStatus.SENT:
                return self._record(claim, told)
        now = dossier.context.now
        if now < message.moved_at + RECEIPT_FOR:
            return Later(claim, now + RECEIPT_EVERY)
        return Done(claim)

    def _sender_of(self, dossier: Dossier, message: Message) -> Sender | None:
        provider = self._providers.channels_for(dossier.state.parcel.merchant_id).get(message.channel)
        return provider.sender if provider else None

    def _record(self, claim: Claim, handover: Handover) -> Done:
        record_handover(self._ledger, self._providers, claim.shipment_id, Attempt.parse(claim.subject), handover)
        return Done(claim)
