"""Whether a queued message may go now. One that may is recorded as started before any provider is called."""

from collections.abc import Mapping
from dataclasses import replace

from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from ledger.messaging import outbox
from ledger.queries.reference import opt_out_switch
from parceldesk.jobs.lanes import Done, Later, Result
from parceldesk.providers import ChannelProvider
from playbook.vocabulary import Channel
from rules.cases.state import Message
from rules.commands import ReportMessage
from rules.messages.last_look import Abandon, Outlook, Send, Wait, last_look, texting_hours
from rules.terms import Attempt, MessageStatus


def report(claim: Claim, status: MessageStatus, reason: str | None = None, via: Channel | None = None) -> ReportMessage:
    message_id, number = Attempt.parse(claim.subject)
    return ReportMessage(claim.shipment_id, message_id, status, number, via, reason)


class Clearance:
    """For one claimed job, given the providers that serve its parcel."""

    def __init__(
        self, ledger: Ledger, claim: Claim, dossier: Dossier, providers: Mapping[Channel, ChannelProvider]
    ) -> None:
        self._ledger = ledger
        self._claim = claim
        self._dossier = dossier
        self._providers = providers
        self._names = [provider.name for provider in providers.values()]
        self._attempt = Attempt.parse(claim.subject)
        self.message: Message = dossier.state.messages[self._attempt.message_id]

    def look(self) -> Send | Result:
        """Takes no lock, so it is enough to hold a message back and not to let one go."""
        if self.message.attempt != self._attempt.number:
            return Done(self._claim)
        if self.message.status is MessageStatus.SENDING:
            lost = report(self._claim, MessageStatus.UNKNOWN, "the worker stopped while sending it")
            return Done(self._claim, [lost])
        if self.message.status is not MessageStatus.QUEUED:
            return Done(self._claim)
        if not self._providers:
            return self._verdict(outbox.Standing())
        with self._ledger.reading() as connection:
            return self._verdict(outbox.standing(connection, self._recipient(), self._names))

    def start(self, channel: Channel, sends_per_minute: int) -> Result | None:
        """Looks again under the lock. None means that the message is now ours to send."""
        claim = self._claim
        with (
            self._ledger.transaction() as transaction,
            outbox.one_sender_at_a_time(transaction.connection, claim.shipment_id),
        ):
            connection, now = transaction.connection, transaction.now
            if not outbox.has_room(connection, now, sends_per_minute):
                return Later(claim, claim.due_at)  # it keeps its place, and the lane is shut until there is room
            verdict = self._verdict(outbox.standing(connection, self._recipient(), self._names))
            if not isinstance(verdict, Send):
                return verdict
            if verdict.channel is not channel:
                return Later(claim, claim.due_at)

            (applied,) = transaction.apply([report(claim, MessageStatus.SENDING, via=channel)])
            if applied.error:
                raise applied.error
            if not applied.events:  # it was withdrawn, or another worker got here first
                return Later(claim, now)
            outbox.start_send(connection, self._dossier.state, self._attempt, channel, now)
        return None

    def _recipient(self) -> outbox.Recipient:
        context = self._dossier.context
        phone = context.customer and context.customer.phone
        return outbox.Recipient(
            customer_id=self._dossier.state.parcel.customer_id,
            opt_out_switch=opt_out_switch(phone, self._ledger.digest) if phone else None,
            day_began=texting_hours(context.customer, self._ledger.policy).day_began(context.now),
        )

    def _verdict(self, standing: outbox.Standing) -> Send | Result:
        state, context, texts = self._dossier
        if standing.opted_out:  # a STOP may have come since the dossier was read
            context = replace(context, opted_out=True)
        paused = [channel for channel, provider in self._providers.items() if provider.name in standing.paused]
        outlook = Outlook(self._providers.keys(), paused, standing.texts_today, standing.answers_today)
        wording = texts.get(self.message.version, {})

        verdict = last_look(state, self.message, wording, context, outlook, self._ledger.policy)
        if isinstance(verdict, Wait):
            return Later(self._claim, verdict.until)
        if isinstance(verdict, Abandon):
            return Done(self._claim, [report(self._claim, verdict.status, verdict.reason)])
        return verdict
