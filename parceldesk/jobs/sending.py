"""Empty the outbox: look once more, record the attempt, and only then call the provider."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from inbox.choice.links import Invitation, Links
from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from ledger.core.transaction import Transaction
from ledger.messaging import outbox
from ledger.queries.reference import opt_out_switch, switches_on
from notifications.sms.webhooks import RECEIPTS_PATH
from parceldesk.jobs.handovers import record_handover
from parceldesk.jobs.lanes import Done, Lane, Later, Result, refer_to_person
from parceldesk.providers import email_sender, sms_sender
from parceldesk.settings.messaging import MessagingSettings
from playbook.vocabulary import Channel
from rules.cases.react import JobKind
from rules.cases.state import Message
from rules.commands import Command, ReportMessage
from rules.inputs import Customer
from rules.messages.handover import Handover
from rules.messages.last_look import Abandon, Outlook, Send, Wait, expires_at, last_look, texting_hours
from rules.terms import Attempt, MessageStatus

_SENDS_PER_THREAD = 120  # in a minute
_MOST_THREADS = 8


def sending_lane(ledger: Ledger, settings: MessagingSettings) -> Lane:
    clerk = _Clerk(ledger, settings)
    if not settings.channels:
        return Lane(JobKind.SEND, clerk.only_record, batch=500, give_up=give_up_on_message, is_open=clerk.is_open)
    threads = min(1 + settings.sends_per_minute // _SENDS_PER_THREAD, _MOST_THREADS)
    return Lane(JobKind.SEND, clerk.work, concurrency=threads, give_up=give_up_on_message, is_open=clerk.is_open)


def give_up_on_message(claim: Claim) -> list[Command]:
    return [_report(claim, MessageStatus.FAILED, "sending it kept failing"), *refer_to_person(claim)]


def _report(
    claim: Claim, status: MessageStatus, reason: str | None = None, channel: Channel | None = None
) -> ReportMessage:
    message_id, number = Attempt.parse(claim.subject)
    return ReportMessage(claim.shipment_id, message_id, status, number, channel, reason)


def _still_queued(claim: Claim, dossier: Dossier) -> Message | Done:
    attempt = Attempt.parse(claim.subject)
    message = dossier.state.messages[attempt.message_id]
    if (message.attempt, message.status) == (attempt.number, MessageStatus.SENDING):
        return Done(claim, [_report(claim, MessageStatus.UNKNOWN, "the worker stopped while sending it")])
    return message if (message.attempt, message.status) == (attempt.number, MessageStatus.QUEUED) else Done(claim)


def _held_back(claim: Claim, verdict: Wait | Abandon) -> Result:
    if isinstance(verdict, Wait):
        return Later(claim, verdict.until)
    return Done(claim, [_report(claim, verdict.status, verdict.reason)])


class _Clerk:
    def __init__(self, ledger: Ledger, settings: MessagingSettings) -> None:
        self._ledger, self._settings, self._links = ledger, settings, Links(ledger)
        self._sms, self._email = sms_sender(settings), email_sender(settings)

    def is_open(self) -> bool:
        with self._ledger.reading() as connection:
            return outbox.has_room(connection, self._ledger.clock(), self._settings.sends_per_minute)

    def work(self, claims: Sequence[Claim]) -> list[Result]:
        return [self._send(claim) for claim in claims]

    def only_record(self, claims: Sequence[Claim]) -> list[Result]:
        """With no provider nothing can go out, so no message needs a transaction of its own."""
        dossiers = self._ledger.dossiers([claim.shipment_id for claim in claims])
        return [self._record(claim, dossiers[claim.shipment_id]) for claim in claims]

    def _record(self, claim: Claim, dossier: Dossier) -> Result:
        message = _still_queued(claim, dossier)
        if not isinstance(message, Message):
            return message
        (state, context, texts), nowhere = dossier, Outlook(self._settings.channels, {}, 0)
        verdict = last_look(state, message, texts.get(message.version, {}), context, nowhere, self._ledger.policy)
        assert not isinstance(verdict, Send)
        return _held_back(claim, verdict)

    def _send(self, claim: Claim) -> Result:
        attempt, dossier = Attempt.parse(claim.subject), self._ledger.dossiers([claim.shipment_id])[claim.shipment_id]
        message = _still_queued(claim, dossier)
        if not isinstance(message, Message):
            return message
        with (
            self._ledger.transaction() as transaction,
            outbox.one_sender_at_a_time(transaction.connection, claim.shipment_id),
        ):
            started = self._start(transaction, claim, dossier, message)
        if not isinstance(started, Send):
            return started
        handover = self._hand_over(started.channel, attempt, dossier, message)
        record_handover(self._ledger, self._settings.channels, claim.shipment_id, attempt, handover)
        return Done(claim)

    def _start(self, transaction: Transaction, claim: Claim, dossier: Dossier, message: Message) -> Send | Result:
        connection, now = transaction.connection, transaction.now
        if not outbox.has_room(connection, now, self._settings.sends_per_minute):
            return Later(claim, claim.due_at)  # it keeps its place, and the lane is shut until there is room
        verdict = self._last_look(transaction, dossier, message)
        if not isinstance(verdict, Send):
            return _held_back(claim, verdict)
        (applied,) = transaction.apply([_report(claim, MessageStatus.SENDING, channel=verdict.channel)])
        if applied.error:
            raise applied.error
        if not applied.events:  # it was withdrawn, or another worker got here first
            return Later(claim, now)
        outbox.start_send(connection, dossier.state, Attempt.parse(claim.subject), verdict.channel, now)
        return verdict

    def _last_look(self, transaction: Transaction, dossier: Dossier, message: Message) -> Send | Wait | Abandon:
        (state, context, texts), connection, policy = dossier, transaction.connection, transaction.policy
        if context.customer and context.customer.phone:  # a STOP may have come since the dossier was read
            stopped = switches_on(connection, [opt_out_switch(context.customer.phone, transaction.digest)])
            context = replace(context, opted_out=bool(stopped))
        midnight = texting_hours(context.customer, policy).day_began(context.now)
        texts_today = outbox.texts_since(connection, state.parcel.customer_id, midnight)
        outlook = Outlook(self._settings.channels, outbox.pauses(connection), texts_today)
        return last_look(state, message, texts.get(message.version, {}), context, outlook, policy)

    def _hand_over(self, channel: Channel, attempt: Attempt, dossier: Dossier, message: Message) -> Handover:
        customer, texts, now = dossier.context.customer, dossier.texts[message.version], dossier.context.now
        assert customer
        if channel is Channel.SMS:
            return self._text(customer, texts["sms"], attempt, message, now)
        return self._mail(customer, texts, Invitation(dossier.state.shipment_id, attempt.message_id), now)

    def _text(self, customer: Customer, body: str, attempt: Attempt, message: Message, now: datetime) -> Handover:
        assert self._sms
        assert customer.phone
        policy = self._ledger.policy
        # Twilio can queue a text for hours, and must not let it go stale or into the night.
        latest = min(texting_hours(customer, policy).closing(now), expires_at(message, customer, policy))
        receipts_to = f"{self._settings.public_url}{RECEIPTS_PATH}?attempt={attempt}"
        return self._sms.send(customer.phone, body, receipts_to, latest - now)

    def _mail(self, customer: Customer, texts: Mapping[str, str], invitation: Invitation, now: datetime) -> Handover:
        assert self._email
        assert customer.email
        body = texts["email"]
        if base := self._settings.public_url:
            body += f"\n\nAnswer us here: {base}{self._links.path_for(invitation, now)}"
        return self._email.send(customer.email, texts["subject"], body, invitation.message_id)
