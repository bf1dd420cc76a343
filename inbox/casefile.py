"""Everything that a person needs to know of one shipment, gathered for its page."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from inbox.decisions import DecisionShown, decisions_in
from inbox.record import Line, Said, comments_in, timeline_of
from ledger.core.log import Entry
from ledger.core.store import Dossier, Ledger
from ledger.privacy.access_details import Remembered, remembered_for
from ledger.queries import precedents
from ledger.queries.precedents import OtherCase, Precedents
from ledger.queries.search import parcels_of_order
from playbook.reasons import NOT_RECEIVED
from playbook.vocabulary import Channel, Outcome, Status
from rules import events as e
from rules.advice import Move, View
from rules.cases.state import Message, Shipment
from rules.cases.update import snapshot_of
from rules.inputs import Locker
from rules.instructions import Instruction
from rules.messages.script import open_channels
from rules.policy.local import local_policy
from rules.policy.lockers import consider_lockers
from rules.policy.plan import LockerVerdict

MOST_OF_AN_ORDER = 50


class Exchange(NamedTuple):
    """A message to the customer or, where `message` is None, their reply."""

    at: datetime
    text: str | None
    message: Message | None = None


def request_in(dossier: Dossier) -> Instruction | None:
    """What the customer asked for, while it waits for a person and has not been erased."""
    written = dossier.texts.get(dossier.state.requested_at or 0, {}).get("instruction")
    return Instruction.model_validate_json(written) if written else None


@dataclass
class CaseFile:
    ledger: Ledger
    dossier: Dossier

    def __post_init__(self) -> None:
        self.state, self.context, self.texts = self.dossier
        self.customer, self.case = self.context.customer, self.state.case
        self.policy = local_policy(self.ledger.policy, self.state.parcel.merchant_id, self.context.depot)

    @cached_property
    def history(self) -> list[Entry]:
        """No newer than the state, so that the page is of one moment."""
        return self.ledger.history(self.state.shipment_id)[: self.state.version]

    @cached_property
    def decision(self) -> e.Decided | None:
        return self.case.decision if self.case else None

    @cached_property
    def advice(self) -> e.Decided | None:
        """The case's latest decision on a scan. A person's ruling does not hide what the agents thought."""
        found = (each for each in reversed(self._of_this_case) if isinstance(each, e.Decided) and each.exception)
        return next(found, None)

    @property
    def notes(self) -> list[Said]:
        """Newest first."""
        scans = (entry.event for entry in self._entries_of_this_case if isinstance(entry.event, e.ScanRecorded))
        exceptions = sorted((scan for scan in scans if scan.outcome is Outcome.EXCEPTION), key=lambda scan: scan.at)
        return [Said(scan.at, scan.status, (scan.texts or {}).get("note")) for scan in reversed(exceptions)]

    @property
    def address(self) -> str | None:
        return next(reversed(self.dossier.all_texts("address")), None)

    @cached_property
    def reachable_by(self) -> list[Channel]:
        return open_channels(self.customer, self.context.opted_out, self.policy)

    @cached_property
    def moves(self) -> list[tuple[Move, str | None]]:
        """The agents' steps, each with its reasoning."""
        if self.advice is None:
            return []
        reasoning = json.loads((self.advice.texts or {}).get("reasoning", "[]"))
        return list(zip_longest(self.advice.trajectory, reasoning[: len(self.advice.trajectory)]))

    @property
    def views(self) -> list[tuple[View, str | None]]:
        reasoning = {place: why for place, (_, why) in enumerate(self.moves)}
        views = self.advice.opinion.views if self.advice else ()
        return [(view, None if view.move is None else reasoning.get(view.move)) for view in views]

    @property
    def referring(self) -> list[str | None]:
        """The clauses that call for a person."""
        return [call.clause for call in self.state.open_order.referrals] if self.state.open_order else []

    @property
    def cited(self) -> list[str]:
        named = (
            *self.referring,
            *(self.decision.plan.clauses if self.decision else ()),
            *(clause for view, _ in self.views for clause in view.clauses),
        )
        return [clause for clause in dict.fromkeys(named) if clause]

    @property
    def lockers(self) -> list[tuple[Locker, LockerVerdict]]:
        """As they stand now, which is what a ruling is checked against."""
        parcel = snapshot_of(self.state, self.context, self.context.now)
        by_id = {locker.locker_id: locker for locker in parcel.lockers}
        return [(by_id[verdict.locker_id], verdict) for verdict in consider_lockers(parcel, self.policy)]

    @cached_property
    def others_of_its_order(self) -> list[Shipment]:
        parcel = self.state.parcel
        if parcel.order_id is None:
            return []
        with self.ledger.reading() as connection:
            ids = parcels_of_order(connection, parcel.order_id, parcel.merchant_id, parcel.customer_id)
        others = [each for each in ids if each != self.state.shipment_id][:MOST_OF_AN_ORDER]
        dossiers = self.ledger.dossiers(others, with_texts=False)
        return [dossiers[each].state for each in others]

    @cached_property
    def remembered(self) -> list[Remembered]:
        """The customer's access details, at any address."""
        if self.state.parcel.customer_id is None:
            return []
        with self.ledger.reading() as connection:
            return remembered_for(connection, [self.state.parcel.customer_id])

    @property
    def delivery(self) -> Said | None:
        """The scan that says it was delivered, where the case puts that in doubt."""
        if not (self.case and (NOT_RECEIVED in self.case.facts.reasons or self.case.facts.misdelivered)):
            return None
        scans = (entry.event for entry in self.history if isinstance(entry.event, e.ScanRecorded))
        deliveries = [scan for scan in scans if scan.status is Status.DELIVERED and scan.outcome is Outcome.ROUTINE]
        last = max(deliveries, key=lambda scan: scan.at, default=None)
        return Said(last.at, last.status, (last.texts or {}).get("note")) if last else None

    @property
    def exchanges(self) -> list[Exchange]:
        return list(self._exchanges())

    @property
    def comments(self) -> list[Said]:
        return comments_in(self.history)

    @cached_property
    def decisions(self) -> list[DecisionShown]:
        if self.case is None:
            return decisions_in(entry.event for entry in self.history)
        return decisions_in(self._of_this_case)

    @cached_property
    def timeline(self) -> list[Line]:
        return timeline_of(self.history, self.ledger.policy.calendar.timezone)

    @cached_property
    def other_cases(self) -> list[OtherCase]:
        if not (customer_id := self.state.parcel.customer_id):
            return []
        with self.ledger.reading() as connection:
            return precedents.other_cases(connection, customer_id, self.case.case_id if self.case else None)

    @cached_property
    def precedents(self) -> Precedents | None:
        order = self.state.open_order
        if order is None or order.situation is None:
            return None
        with self.ledger.reading() as connection:
            return precedents.precedents(connection, order.situation, order.blocking, self.state.shipment_id)

    @cached_property
    def _entries_of_this_case(self) -> list[Entry]:
        """From the scan that opened it."""
        openings = (entry.version for entry in reversed(self.history) if isinstance(entry.event, e.CaseOpened))
        return self.history[max(0, next(openings) - 2) :] if self.case else []

    @property
    def _of_this_case(self) -> list[e.Event]:
        return [entry.event for entry in self._entries_of_this_case]

    def _exchanges(self) -> Iterator[Exchange]:
        for _, recorded_at, event in self.history:
            texts = event.texts or {}
            if isinstance(event, e.MessageDrafted):
                message = self.state.messages[event.message_id]
                yield Exchange(recorded_at, texts.get(message.channel.lower()), message)
            elif isinstance(event, e.ReplyReceived):
                yield Exchange(event.at, texts.get("reply"))
