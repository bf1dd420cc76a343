"""One shipment, as its events leave it."""

from collections.abc import Mapping
from datetime import datetime
from types import MappingProxyType
from typing import NamedTuple

from playbook.vocabulary import Channel, Oversight, Priority, Resolution, Situation
from rules.advice import DecidedBy, Spend
from rules.events import ActionRequested, Decided, ExceptionRaised, MessageDrafted
from rules.facts import NO_FACTS, Facts
from rules.policy.plan import Disposition, Referral, strongest
from rules.terms import ActionStatus, Ending, MessageStatus, Parcel, Timer, Verdict
from rules.tracking.history import Tracking


class Case(NamedTuple):
    case_id: str
    opened_at: datetime
    history: int
    reported_at: datetime  # of its latest exception
    facts: Facts = NO_FACTS
    decision: Decided | None = None  # the latest that set or recommended a course
    in_force: Decided | None = None  # the latest that was carried out
    spent: Spend = Spend()
    trip_allowed: bool = False
    hold_expired: bool = False
    ending: Ending | None = None
    closed_at: datetime | None = None

    @property
    def is_answered(self) -> bool:
        """The customer or a person has set its course."""
        return self.decision is not None and self.decision.decided_by in (DecidedBy.CUSTOMER, DecidedBy.PERSON)


class WorkOrder(NamedTuple):
    order_id: str
    case_id: str | None
    opened_at: datetime
    due_at: datetime
    priority: Priority
    referrals: tuple[Referral, ...]
    situation: Situation | None = None
    recommended: Resolution | None = None
    assignee: str | None = None
    snoozed_until: datetime | None = None
    overdue: bool = False
    verdict: Verdict | None = None
    ruled: Resolution | None = None
    closed_by: str | None = None
    closed_at: datetime | None = None

    @property
    def blocking(self) -> bool:
        return strongest(self.referrals) is Oversight.DECIDES


class Action(NamedTuple):
    request: ActionRequested
    version: int  # of the request; dispatch gets it as the sequence number
    case_id: str | None
    status: ActionStatus = ActionStatus.REQUESTED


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


class Shipment(NamedTuple):
    shipment_id: str
    version: int = 0  # events so far
    tracking: Tracking = Tracking()
    parcel: Parcel = Parcel()
    stalled: bool = False
    revision: int = 0  # rises when something changes that a person deciding the case should have seen
    case: Case | None = None
    awaiting: ExceptionRaised | None = None  # advice for any other exception is late
    standing: Disposition | None = None
    order: WorkOrder | None = None
    slot: str | None = None  # the locker in which one is reserved
    last_move: ActionRequested | None = None
    actions: Mapping[str, Action] = MappingProxyType({})
    messages: Mapping[str, Message] = MappingProxyType({})
    message_id: str | None = None  # the one message that still speaks for the case
    timers: Mapping[Timer, datetime] = MappingProxyType({})
    replies: tuple[str, ...] = ()
    replaced: bool = False
    credited: float = 0
    unfit: bool = False
    erased: bool = False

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
    def should_be_moving(self) -> bool:
        """Silence is worth a notice only where no deadline, person or earlier notice already covers it."""
        progress = self.tracking.progress
        written_off = self.case is not None and self.case.ending is Ending.REPLACED
        covered = self.stalled or written_off or self.blocked or bool(self.timers)
        return progress.status is not None and not progress.ended and not covered
