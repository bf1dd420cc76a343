"""Everything that a person needs to know of one shipment, gathered for its page."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from inbox.decisions import DecisionShown, decisions_in
from ledger.core.log import Entry
from ledger.core.store import Dossier, Ledger
from ledger.queries import precedents
from ledger.queries.precedents import OtherCase, Precedents
from playbook.vocabulary import Channel, Outcome
from rules import events as e
from rules.advice import Move, View
from rules.cases.preview import Option, Preview, options, preview
from rules.cases.state import Message
from rules.cases.update import snapshot_of
from rules.inputs import Locker
from rules.messages.script import open_channels
from rules.policy.lockers import consider_lockers
from rules.policy.plan import LockerVerdict
from rules.timeline import tell

MAX_TIMELINE = 300

_MILESTONES = (e.Decided, e.WorkOrderRaised, e.WorkOrderClosed, e.ReplyReceived, e.Commented)


class Said(NamedTuple):
    at: datetime
    by: str  # a person's name, or a scan's status
    text: str | None  # None once erased


class Exchange(NamedTuple):
    """A message to the customer or, where `message` is None, their reply."""

    at: datetime
    text: str | None
    message: Message | None = None


class Line(NamedTuple):
    at: datetime
    headline: str
    quote: str | None
    is_milestone: bool


@dataclass
class CaseFile:
    ledger: Ledger
    dossier: Dossier

    def __post_init__(self) -> None:
        self.state, self.context, self.texts = self.dossier
        self.customer, self.case = self.context.customer, self.state.case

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
        return open_channels(self.customer, self.context.opted_out, self.ledger.policy)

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
        return [(by_id[verdict.locker_id], verdict) for verdict in consider_lockers(parcel, self.ledger.policy)]

    @cached_property
    def options(self) -> list[Option]:
        return options(self.state, self.context, self.ledger.policy)

    def option(self, key: str) -> Option | None:
        return next((option for option in self.options if option.key == key), None)

    def preview(self, option: Option, words: str | None = None) -> Preview:
        return preview(self.state, self.context, self.ledger.policy, option, words)

    def backers(self, option: Option) -> list[str]:
        """The agents whose view this is."""
        key = option.disposition and Option.overriding(option.disposition).key
        return [view.agent for view, _ in self.views if Option.overriding(view.disposition).key == key]

    @property
    def exchanges(self) -> list[Exchange]:
        return list(self._exchanges())

    @property
    def comments(self) -> list[Said]:
        events = (entry.event for entry in self.history)
        return [Said(each.at, each.by, tell(each).quote) for each in events if isinstance(each, e.Commented)]

    @cached_property
    def decisions(self) -> list[DecisionShown]:
        if self.case is None:
            return decisions_in(entry.event for entry in self.history)
        return decisions_in(self._of_this_case)

    @cached_property
    def timeline(self) -> list[Line]:
        """Newest first."""
        return [self._line(entry) for entry in reversed(self.history[-MAX_TIMELINE:])]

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

    def _line(self, entry: Entry) -> Line:
        """A scan is dated as it was made, and the rest as it was logged."""
        event = entry.event
        at = event.at if isinstance(event, e.ScanRecorded) else entry.recorded_at
        headline, quote = tell(event, self.ledger.policy.calendar.timezone)
        return Line(at, headline, quote, isinstance(event, _MILESTONES))

    def _exchanges(self) -> Iterator[Exchange]:
        for _, recorded_at, event in self.history:
            texts = event.texts or {}
            if isinstance(event, e.MessageDrafted):
                message = self.state.messages[event.message_id]
                yield Exchange(recorded_at, texts.get(message.channel.lower()), message)
            elif isinstance(event, e.ReplyReceived):
                yield Exchange(event.at, texts.get("reply"))
