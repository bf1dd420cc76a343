"""One shipment, as its events leave it."""

from collections.abc import Mapping
from datetime import date, datetime
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from playbook.vocabulary import CLOSING_STATUSES, ActionKind, Channel
from rules.advice import DecidedBy, Spend
from rules.cases.phases import DIVERTED, Phase
from rules.events import ActionRequested, Decided, ExceptionRaised, MessageDrafted
from rules.facts import NO_FACTS, Facts
from rules.policy.plan import PROCEED, Disposition
from rules.terms import WAITS, ActionStatus, Ending, MessageStatus, Parcel, Timer, WriteOff
from rules.tracking.history import Tracking
from rules.work_orders.state import WorkOrder


class Case(NamedTuple):
    case_id: str
    opened_at: datetime
    history: int
    reported_at: datetime  # of its latest exception
    driver_id: str | None = None  # who had the parcel when it was opened
    phase: Phase = Phase.ON_ITS_WAY
    facts: Facts = NO_FACTS
    decision: Decided | None = None  # the latest that set or recommended a course
    in_force: Decided | None = None  # the latest that was carried out
    reasons: tuple[str, ...] = ()  # of every decision that was carried out
    ready_at: datetime | None = None  # when it reached the pickup point of its present course
    spent: Spend = Spend()
    ending: Ending | None = None
    write_off: WriteOff | None = None
    closed_at: datetime | None = None

    @property
    def is_answered(self) -> bool:
        """The customer or a person has set its course."""
        return self.decision is not None and self.decision.decided_by in (DecidedBy.CUSTOMER, DecidedBy.PERSON)


class Action(NamedTuple):
    request: ActionRequested
    version: int  # of the request; dispatch gets it as the sequence number
    case_id: str | None
    status: ActionStatus = ActionStatus.REQUESTED

    @property
    def stands(self) -> bool:
        return self.status not in (ActionStatus.REFUSED, ActionStatus.WITHDRAWN)


class Message(NamedTuple):
    draft: MessageDrafted
    version: int  # of the draft, where its texts are kept
    channel: Channel
    moved_at: datetime
    status: MessageStatus = MessageStatus.DRAFTED
    attempt: int = 1
    reason: str | None = None
    provider_id: str | None = None

    @property
    def unsent(self) -> bool:
        return self.status in (MessageStatus.DRAFTED, MessageStatus.QUEUED)


class Stall(Enum):
    NONE = auto()
    NOTICED = auto()
    ABANDONED = auto()


class Shipment(NamedTuple):
    # A scan changes the first five fields and no others.
    shipment_id: str
    version: int = 0  # events so far
    tracking: Tracking = Tracking()
    parcel: Parcel = Parcel()
    stall: Stall = Stall.NONE
    revision: int = 0  # rises when something changes that a person deciding the case should have seen
    case: Case | None = None
    awaiting: ExceptionRaised | None = None  # advice for any other exception is late
    order: WorkOrder | None = None
    slot: str | None = None  # the locker in which one is reserved
    slot_filled_at: datetime | None = None
    last_move: ActionRequested | None = None  # what dispatch may be doing with the parcel
    actions: Mapping[str, Action] = MappingProxyType({})
    messages: Mapping[str, Message] = MappingProxyType({})
    message_id: str | None = None  # the one message that still speaks for the case
    timers: Mapping[Timer, datetime] = MappingProxyType({})
    replies: tuple[str, ...] = ()
    instructed_at: int | None = None  # the version of the latest instruction that went ahead
    directed_at: int | None = None  # and of the latest that gave the driver a day or directions
    asked_day: date | None = None  # on which the recipient or the desk last asked for it
    requested_at: int | None = None  # the version of an instruction that waits for a person
    requested: tuple[str, ...] = ()  # the fields of all that wait
    struck: int = 0  # attempts that a person took off the count
    unfit: bool = False
    erased: bool = False

    @property
    def phase(self) -> Phase:
        return self.case.phase if self.case else Phase.NO_CASE

    @property
    def standing(self) -> Disposition | None:
        """The hold, reroute, return or replacement under way."""
        case = self.case
        if case is None or case.phase not in DIVERTED:
            return None
        if case.in_force is None or case.in_force.plan.redelivers:
            return PROCEED  # the carrier's doing, and not ours
        return case.in_force.plan.disposition

    @property
    def trip(self) -> ActionRequested | None:
        """The redelivery that dispatch has, or is about to be given."""
        move = self.last_move
        if move is None or move.kind is not ActionKind.REDELIVER:
            return None
        return move if self.actions[move.action_id].stands else None

    @property
    def attempts(self) -> int:
        return max(0, self.tracking.progress.attempts - self.struck)

    @property
    def replacement(self) -> Action | None:
        standing = (action for action in self.actions.values() if action.stands)
        return next((action for action in standing if action.request.kind is ActionKind.REPLACE), None)

    @property
    def credited(self) -> float:
        return sum(action.request.amount for action in self.actions.values() if action.stands)

    @property
    def open_case(self) -> Case | None:
        return self.case if self.case and self.case.ending is None else None

    @property
    def open_order(self) -> WorkOrder | None:
        return self.order if self.order and self.order.verdict is None else None

    @property
    def blocked(self) -> bool:
        return self.open_order is not None and self.open_order.blocking

    @property
    def message(self) -> Message | None:
        return self.messages[self.message_id] if self.message_id else None

    @property
    def unanswered_actions(self) -> list[Action]:
        return [action for action in self.actions.values() if action.status is ActionStatus.REQUESTED]

    @property
    def last_news_at(self) -> datetime | None:
        """When it last moved, or was last given a course."""
        moved_at = self.tracking.last_moved_at
        case = self.open_case
        if case is None:
            return moved_at
        decided_at = case.in_force.at if case.in_force else case.opened_at
        return max(moved_at or decided_at, decided_at)

    @property
    def quiet_since(self) -> datetime | None:
        """A stall is counted from here, so that a notice that was closed comes back only after as long again."""
        news_at, order = self.last_news_at, self.order
        if news_at and order and order.is_a_stall and order.closed_at:
            return max(news_at, order.closed_at)
        return news_at

    @property
    def should_be_moving(self) -> bool:
        """Silence is worth a notice only where no deadline, person or earlier notice already covers it."""
        progress, case = self.tracking.progress, self.case
        if self.stall is not Stall.NONE or progress.status in CLOSING_STATUSES:
            return False
        if (self.order and self.blocked) or (self.timers and not WAITS.isdisjoint(self.timers)):
            return False
        if case is None:
            return progress.status is not None
        if Timer.PROMISED_DAY in self.timers and self.trip:
            return False  # it waits for its day, which may be weeks off
        return case.ending is not Ending.REPLACED and case.write_off is not WriteOff.CANCELLED
