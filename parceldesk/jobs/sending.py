"""Empty the outbox: clear each message, hand it to its provider, and record what the provider said."""

from collections.abc import Sequence

from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from ledger.messaging import outbox
from parceldesk.jobs.call_limit import WHILE_STALLED, CallLimit, StalledError
from parceldesk.jobs.clearance import Clearance, report
from parceldesk.jobs.handovers import record_handover
from parceldesk.jobs.lanes import Done, Lane, Later, Result, refer_to_person, through_outages
from parceldesk.jobs.outgoing import OutgoingMessages
from parceldesk.providers import Providers
from rules.cases.react import JobKind
from rules.commands import Command
from rules.messages.last_look import Send
from rules.terms import MessageStatus

_SENDS_PER_CALLER = 120  # in a minute
_MOST_CALLS = 8  # to one provider at a time
_MOST_THREADS = 32


def sending_lane(ledger: Ledger, providers: Providers) -> Lane:
    calls = min(1 + providers.settings.sends_per_minute // _SENDS_PER_CALLER, _MOST_CALLS)
    sending = _Sending(ledger, providers, calls)
    return Lane(
        JobKind.SEND,
        sending.work,
        # With no provider nothing can go out, so no message needs a transaction of its own.
        batch=1 if providers.channels else 500,
        concurrency=max(1, min(calls * len(providers.channels), _MOST_THREADS)),
        give_up=give_up_on_message,
        is_open=sending.is_open,
    )


def give_up_on_message(claim: Claim) -> list[Command]:
    return [report(claim, MessageStatus.FAILED, "sending it kept failing"), *refer_to_person(claim)]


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
        return [self._send(claim, dossiers[claim.shipment_id]) for claim in claims]

    def _send(self, claim: Claim, dossier: Dossier) -> Result:
        providers = self._providers.channels_for(dossier.state.parcel.merchant_id)
        clearance = Clearance(self._ledger, claim, dossier, providers)
        verdict = clearance.look()
        if not isinstance(verdict, Send):
            return verdict

        provider = providers[verdict.channel]
        outgoing = self._outgoing.build(dossier, clearance.message, verdict.channel)
        assert outgoing, "a message is cleared only for a channel with an address and words"
        try:
            with self._limits[provider.name].turn():
                if held_back := clearance.start(verdict.channel, self._per_minute):
                    return held_back
                handover = provider.sender.send(outgoing)
        except StalledError:
            return Later(claim, self._ledger.clock() + WHILE_STALLED)

        through_outages(
            lambda: record_handover(self._ledger, self._providers, claim.shipment_id, outgoing.attempt, handover)
        )
        return Done(claim)
