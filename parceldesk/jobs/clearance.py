"""Whether a queued message may go now, and with which others. They are recorded as started before any call is made."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from ledger.core.transaction import Transaction
from ledger.messaging import outbox
from ledger.queries.reference import opt_out_switch
from parceldesk.jobs.lanes import Done, Later, Result
from parceldesk.providers import ChannelProvider
from playbook.vocabulary import Channel
from rules.cases.state import Message
from rules.commands import ReportMessage
from rules.messages.last_look import Abandon, Outlook, Send, Wait, last_look, texting_hours
from rules.policy.local import local_policy
from rules.terms import Attempt, MessageStatus


class Queued(NamedTuple):
    dossier: Dossier
    message: Message

    @property
    def shipment_id(self) -> str:
        return self.dossier.state.shipment_id

    @property
    def attempt(self) -> Attempt:
        return Attempt(self.message.draft.message_id, self.message.attempt)

    def report(self, status: MessageStatus, channel: Channel | None = None, reason: str | None = None) -> ReportMessage:
        message_id, number = self.attempt
        return ReportMessage(self.shipment_id, message_id, status, number, channel, reason)


class Started(NamedTuple):
    other_parcels: list[str]  # whose messages go in this one


class Clearance:
    """For one claimed job, given the providers that serve its parcel."""

    def __init__(
        self, ledger: Ledger, claim: Claim, queued: Queued, providers: Mapping[Channel, ChannelProvider]
    ) -> None:
        self._ledger = ledger
        self._claim = claim
        self._queued = queued
        self._providers = providers
        self._names = [provider.name for provider in providers.values()]

    def look(self) -> Send | Result:
        """Takes no lock, so it is enough to hold a message back and not to let one go."""
        if not self._providers:
            return self._own_verdict(outbox.Standing())
        with self._ledger.reading() as connection:
            return self._own_verdict(outbox.standing(connection, self._recipient(), self._names))

    def start(self, channel: Channel, sends_per_minute: int) -> Started | Result:
        """Looks again under the lock."""
        claim, alike = self._claim, self._queued_alike()
        parcels = [claim.shipment_id, *(each.shipment_id for each in alike)]
        with self._ledger.transaction() as transaction, outbox.one_sender_at_a_time(transaction.connection, parcels):
            connection, now = transaction.connection, transaction.now
            if not outbox.has_room(connection, now, sends_per_minute):
                return Later(claim, claim.due_at)  # it keeps its place, and the lane is shut until there is room
            standing = outbox.standing(connection, self._recipient(), self._names)
            verdict = self._own_verdict(standing)
            if not isinstance(verdict, Send):
                return verdict
            if verdict.channel is not channel:
                return Later(claim, claim.due_at)
            if not _start(transaction, self._queued, channel):
                return Later(claim, now)

            other_parcels = []
            for other in alike:
                may_go_too = self._verdict(other, standing) == verdict
                if may_go_too and _start(transaction, other, channel, led_by=self._queued.attempt):
                    other_parcels.append(other.shipment_id)
        return Started(other_parcels)

    def _queued_alike(self) -> list[Queued]:
        """The other messages of its group, in order of shipment."""
        state, draft = self._queued.dossier.state, self._queued.message.draft
        if draft.group is None:
            return []
        with self._ledger.reading() as connection:
            found = outbox.queued_in_group(connection, state.parcel.customer_id, draft.group)
        found.pop(state.shipment_id, None)
        dossiers = self._ledger.dossiers(found)
        alike = []
        for shipment_id, message_id in found.items():
            dossier = dossiers[shipment_id]
            parcel, message = dossier.state.parcel, dossier.state.messages[message_id]
            is_theirs = (parcel.customer_id, parcel.merchant_id) == (state.parcel.customer_id, state.parcel.merchant_id)
            if is_theirs and message.status is MessageStatus.QUEUED:
                alike.append(Queued(dossier, message))
        return alike

    def _recipient(self) -> outbox.Recipient:
        state, context, _ = self._queued.dossier
        policy = local_policy(self._ledger.policy, state.parcel.merchant_id, context.depot)
        phone = context.customer and context.customer.phone
        return outbox.Recipient(
            customer_id=state.parcel.customer_id,
            opt_out_switch=opt_out_switch(phone, self._ledger.digest) if phone else None,
            day_began=texting_hours(context.customer, policy).day_began(context.now),
        )

    def _own_verdict(self, standing: outbox.Standing) -> Send | Result:
        verdict = self._verdict(self._queued, standing)
        if isinstance(verdict, Wait):
            return Later(self._claim, verdict.until)
        if isinstance(verdict, Abandon):
            return Done(self._claim, [self._queued.report(verdict.status, reason=verdict.reason)])
        return verdict

    def _verdict(self, queued: Queued, standing: outbox.Standing) -> Send | Wait | Abandon:
        state, context, texts = queued.dossier
        if standing.opted_out:  # a STOP may have come since the dossier was read
            context = replace(context, opted_out=True)
        paused = [channel for channel, provider in self._providers.items() if provider.name in standing.paused]
        outlook = Outlook(self._providers.keys(), paused, standing.texts_today, standing.answers_today)
        policy = local_policy(self._ledger.policy, state.parcel.merchant_id, context.depot)
        return last_look(state, queued.message, texts.get(queued.message.version, {}), context, outlook, policy)


def _start(transaction: Transaction, queued: Queued, channel: Channel, led_by: Attempt | None = None) -> bool:
    """False if it was withdrawn, or another worker got here first."""
    if not transaction.execute(queued.report(MessageStatus.SENDING, channel)).events:
        return False
    outbox.start_send(transaction.connection, queued.dossier.state, queued.attempt, channel, transaction.now, led_by)
    return True
