"""Empty the outbox: clear each message, hand it to its provider, and record what the provider said."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from ledger.messaging import outbox
from parceldesk.jobs.call_limit import WHILE_STALLED, CallLimit, StalledError
from parceldesk.jobs.clearance import Clearance, Queued, Started
from parceldesk.jobs.handovers import parcels_in, record_handover
from parceldesk.jobs.lanes import UNHURRIED_SECONDS, Done, Lane, Later, Result, refer_to_person, through_outages
from parceldesk.jobs.outgoing import OutgoingMessages
from parceldesk.providers import Providers
from rules.cases.react import JobKind
from rules.commands import Command, ReportMessage
from rules.messages.handover import Handover, in_doubt
from rules.messages.last_look import Send
from rules.terms import Attempt, MessageStatus

_SENDS_PER_CALLER = 120  # in a minute
_MOST_CALLS = 8  # to one provider at a time
_MOST_THREADS = 32


def sending_lane(ledger: Ledger, providers: Providers) -> Lane:
    calls = min(1 + providers.settings.sends_per_minute // _SENDS_PER_CALLER, _MOST_CALLS)
    sending = _Sending(ledger, providers, calls)
    give_up = partial(give_up_on_message, ledger)
    lane = Lane(JobKind.SEND, sending.work, give_up=give_up, is_open=sending.is_open)
    if not providers.channels:  # nothing can go out, so no message needs a transaction of its own
        return replace(lane, batch=500, gather_seconds=UNHURRIED_SECONDS)
    return replace(lane, concurrency=min(calls * len(providers.channels), _MOST_THREADS))


def give_up_on_message(ledger: Ledger, claim: Claim) -> list[Command]:
    commands: list[Command] = []
    for shipment_id, attempt in parcels_in(ledger, claim.shipment_id, Attempt.parse(claim.subject)).items():
        message_id, number = attempt
        failed = ReportMessage(shipment_id, message_id, MessageStatus.FAILED, number, None, "sending it kept failing")
        commands += [failed, *refer_to_person(claim._replace(shipment_id=shipment_id))]
    return commands


class _Sending:
    def __init__(self, ledger: Ledger, providers: Providers, calls: int) -> None:
        self._ledger = ledger
        self._providers = providers
        self._per_minute = providers.settings.sends_per_minute
        self._outgoing = OutgoingMessages(ledger, providers.settings.public_url)
        self._limits = {provider.name: CallLimit(calls) for provider in providers.channels}

    def is_open(self) -> bool:
        with self._ledger.reading() as connection:
            return outbox.has_room(connection, self._ledger.clock(), self._per_minute)

    def work(self, claims: Sequence[Claim]) -> list[Result]:
        dossiers = self._ledger.dossiers([claim.shipment_id for claim in claims])
        return [self._work(claim, dossiers[claim.shipment_id]) for claim in claims]

    def _work(self, claim: Claim, dossier: Dossier) -> Result:
        attempt = Attempt.parse(claim.subject)
        message = dossier.state.messages[attempt.message_id]
        if message.attempt != attempt.number:
            return Done(claim)
        if message.status is MessageStatus.QUEUED:
            return self._send(claim, Queued(dossier, message))
        if message.status is MessageStatus.SENDING and not self._goes_in_another(attempt):
            return self._record(claim, in_doubt("the worker stopped while sending it"))
        return Done(claim)

    def _goes_in_another(self, attempt: Attempt) -> bool:
        """Then it is that one's job to see it through."""
        with self._ledger.reading() as connection:
            send = outbox.send_of(connection, attempt)
        return bool(send and send.led_by)

    def _send(self, claim: Claim, queued: Queued) -> Result:
        providers = self._providers.channels_for(queued.dossier.state.parcel.merchant_id)
        clearance = Clearance(self._ledger, claim, queued, providers)
        verdict = clearance.look()
        if not isinstance(verdict, Send):
            return verdict

        provider = providers[verdict.channel]
        try:
            with self._limits[provider.name].turn():
                started = clearance.start(verdict.channel, self._per_minute)
                if not isinstance(started, Started):
                    return started
                outgoing = self._outgoing.build(queued.dossier, queued.message, verdict.channel, started.other_parcels)
                assert outgoing, "a message is cleared only for a channel with an address and words"
                handover = provider.sender.send(outgoing)
        except StalledError:
            return Later(claim, self._ledger.clock() + WHILE_STALLED)
        return self._record(claim, handover)

    def _record(self, claim: Claim, handover: Handover) -> Done:
        attempt = Attempt.parse(claim.subject)
        through_outages(partial(record_handover, self._ledger, self._providers, claim.shipment_id, attempt, handover))
        return Done(claim)
