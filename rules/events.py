"""What has happened. An event holds ids, typed facts and digests; `texts` goes to a table that can be erased."""

from collections.abc import Callable, Mapping
from datetime import date, datetime
from typing import Any, ClassVar, Self

from pydantic import Field
from pydantic_core import from_json

from playbook.vocabulary import ActionKind, Channel, Outcome, Priority, Resolution, Situation, Status, Step, Tone, Veto
from rules.advice import DecidedBy, Move, Opinion
from rules.facts import NO_FACTS, Facts, Reading
from rules.frozen import Frozen
from rules.incidents.scope import Scope
from rules.inputs import Customer, Depot, Locker
from rules.instructions import Source
from rules.lessons.lesson import Lesson
from rules.messages.script import Choice, Promise
from rules.policy.plan import Plan, Referral, Snapshot
from rules.policy.rows import usual_reason
from rules.terms import ActionStatus, Ending, MessageStatus, Parcel, ReplyKind, Stage, Timer, Verdict, WriteOff
from rules.tracking.history import Bearing, Progress, TrackedScan

Upgrade = Callable[[dict[str, Any]], dict[str, Any]]

_BY_NAME: dict[str, type["Event"]] = {}


class Event(Frozen):
    name: ClassVar[str]
    # To change an event's shape, append a function from the old fields to the new. Its version is then one higher.
    upgrades: ClassVar[tuple[Upgrade, ...]] = ()

    at: datetime
    texts: Mapping[str, str] | None = Field(default=None, exclude=True, repr=False)

    def __init_subclass__(cls, name: str, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls.name = name
        _BY_NAME[name] = cls

    @classmethod
    def schema_version(cls) -> int:
        return len(cls.upgrades) + 1


class UnknownEventError(Exception):
    pass


def revive(name: str, schema_version: int, data: str) -> Event:
    kind = _BY_NAME.get(name)
    if kind is None or schema_version > len(kind.upgrades) + 1:
        raise UnknownEventError(f"This database was written by a newer Parceldesk ({name}, version {schema_version}).")
    if schema_version > len(kind.upgrades):
        return kind.model_validate_json(data)
    fields = from_json(data)
    for upgrade in kind.upgrades[schema_version - 1 :]:
        fields = upgrade(fields)
    return kind.model_validate(fields)


# In hexadecimal digits. They need only tell apart the scans of one parcel.
DIGEST_LENGTH = 16
NOTE_DIGEST_LENGTH = 8


def _scan_in_short(fields: dict[str, Any]) -> dict[str, Any]:
    status = Status(fields.pop("status_now", None) or fields["status"])
    counts = (fields.pop("own_attempts", 0), fields.pop("feed_attempts", 0), fields.pop("last_attempt_at", None))
    fields["progress"] = (status, *counts, status is Status.RETURNING)
    if fields.pop("is_attempt", False):
        fields["bearing"] = Bearing.ATTEMPT
    elif fields["status"] == Status.RETURNING:
        fields["bearing"] = Bearing.RETURNING
    lengths = {"digest": DIGEST_LENGTH, "event_digest": DIGEST_LENGTH, "note_digest": NOTE_DIGEST_LENGTH}
    return fields | {name: fields[name][:length] for name, length in lengths.items() if name in fields}


def _with_a_reason(fields: dict[str, Any]) -> dict[str, Any]:
    plan = fields["plan"]
    plan["reason"] = usual_reason(Situation(plan["situation"]), Facts.model_validate(fields["facts"]))
    return fields


class ScanRecorded(Event, name="scan_recorded"):
    """Texts: note, address, pickup_point."""

    upgrades = (_scan_in_short,)

    status: Status
    outcome: Outcome = Outcome.ROUTINE
    digest: str
    note_digest: str = ""
    event_digest: str | None = None
    flagged: bool = False
    bearing: Bearing = Bearing.PLAIN
    attempt_number: int = 0
    parcel: Parcel | None = None  # only when the scan adds to what was known
    # As the policy of the day counted, with this scan folded in. A later policy must not rewrite that.
    progress: Progress

    @classmethod
    def of(
        cls,
        tracked: TrackedScan,
        outcome: Outcome,
        parcel: Parcel | None,
        progress: Progress,
        texts: Mapping[str, str] | None = None,
    ) -> Self:
        """Nine events in ten are made here, from values whose types are already known."""
        at, _, digest, status, note_digest, event_digest, flagged, bearing, attempt_number = tracked
        values = {
            "at": at,
            "texts": texts,
            "status": status,
            "outcome": outcome,
            "digest": digest,
            "note_digest": note_digest,
            "event_digest": event_digest,
            "flagged": flagged,
            "bearing": bearing,
            "attempt_number": attempt_number,
            "parcel": parcel,
            "progress": progress,
        }
        return cls.unchecked(values, _ALL_OF_A_SCAN)


_ALL_OF_A_SCAN = set(ScanRecorded.model_fields)


class ParcelDescribed(Event, name="parcel_described"):
    """Texts: address."""

    parcel: Parcel


class CaseOpened(Event, name="case_opened"):
    case_id: str
    history: int


class CaseReopened(Event, name="case_reopened"):
    pass


class CaseClosed(Event, name="case_closed"):
    ending: Ending
    write_off: WriteOff | None = None


class ExceptionRaised(Event, name="exception_raised"):
    decision_id: str
    scan_version: int
    received_at: datetime
    status: Status
    priority: Priority
    reading: Reading
    carried: Facts = NO_FACTS
    warnings: tuple[str, ...] = ()
    # Where the feed gave no reason: what a lesson could be matched by, and the lesson that was.
    code: str | None = None
    code_digest: str | None = None
    text_digest: str | None = None
    lesson_id: str | None = None


class ReasonGiven(Event, name="reason_given"):
    """By a person, for a scan that the readers could not place."""

    reason: str
    by: str
    scan_version: int


class Decided(Event, name="decided"):
    """Texts: reasoning, a JSON list with an entry for each move."""

    upgrades = (_with_a_reason,)

    decision_id: str
    case_id: str
    decided_by: DecidedBy
    policy_version: str
    plan: Plan
    facts: Facts
    snapshot: Snapshot
    exception: ExceptionRaised | None = None  # None when a person, a customer or a deadline decided
    opinion: Opinion = Opinion()
    trajectory: tuple[Move, ...] = ()
    vetoes_overridden: tuple[Veto, ...] = ()


class AdviceIgnored(Event, name="advice_ignored"):
    """The answer came too late to matter. It was still paid for."""

    decision_id: str
    trajectory: tuple[Move, ...]


class HoldLifted(Event, name="hold_lifted"):
    pass


class ArrivedForPickup(Event, name="arrived_for_pickup"):
    by: date | None = None


class TurnedRound(Event, name="turned_round"):
    """A scan shows the parcel on its way back, which no decision of ours had asked for."""


class Abandoned(Event, name="abandoned"):
    pass


class SlotReserved(Event, name="slot_reserved"):
    locker_id: str


class SlotReleased(Event, name="slot_released"):
    locker_id: str


class ActionRequested(Event, name="action_requested"):
    """Texts: details, all that the driver needs to be told; new_address."""

    action_id: str
    kind: ActionKind
    priority: Priority
    steps: tuple[Step, ...] = ()
    locker_id: str | None = None
    by: date | None = None
    amount: float = 0
    reason: str | None = None
    carrier: str | None = None
    merchant_id: str | None = None
    order_id: str | None = None
    withdraws: tuple[str, ...] = ()  # earlier actions that dispatch is to undo
    has_details: bool = False


class ActionSettled(Event, name="action_settled"):
    """Texts: reason, as dispatch gave it."""

    action_id: str
    status: ActionStatus


class MessageDrafted(Event, name="message_drafted"):
    """Texts: sms, email, subject."""

    message_id: str
    decision_id: str
    priority: Priority
    channel: Channel
    tone: Tone
    promise: Promise | None = None  # None where a person wrote to a customer with nothing to promise
    choices: tuple[Choice, ...] = ()
    aside: bool = False  # such as a question about a reply, which leaves the case's own message standing
    answers: bool = False  # to the customer's own text, and so outside the daily limit
    group: str | None = None  # messages of one group that are waiting together go as one


class MessageMoved(Event, name="message_moved"):
    message_id: str
    priority: Priority
    status: MessageStatus
    attempt: int = 1
    channel: Channel
    reason: str | None = None  # our own words, never a provider's
    provider_id: str | None = None
    not_before: datetime | None = None


class ReplyReceived(Event, name="reply_received"):
    """Texts: reply."""

    reply_id: str
    kind: ReplyKind
    choice: Choice | None = None


class InstructionGiven(Event, name="instruction_given"):
    """Texts: instruction, as JSON; reason; and, unless it waits, the parcel's directions as they now stand."""

    source: Source
    by: str | None = None  # a member of staff or a token
    asks_for: tuple[str, ...]  # the names of the fields that were given
    day: date | None = None
    waits: bool = False  # for a person


class AttemptStruck(Event, name="attempt_struck"):
    by: str


class TimerSet(Event, name="timer_set"):
    timer: Timer
    due_at: datetime


class TimerCancelled(Event, name="timer_cancelled"):
    timer: Timer


class TimerFired(Event, name="timer_fired"):
    timer: Timer


class WorkOrderRaised(Event, name="work_order_raised"):
    """Opens the shipment's work order, or replaces the open one's reasons and deadline."""

    order_id: str
    priority: Priority
    referrals: tuple[Referral, ...]
    due_at: datetime
    is_news: bool = True  # it is new, or has become blocking or P1


class WorkOrderAssigned(Event, name="work_order_assigned"):
    by: str
    assignee: str | None


class WorkOrderSnoozed(Event, name="work_order_snoozed"):
    by: str
    until: datetime | None


class Commented(Event, name="commented"):
    """Texts: comment."""

    by: str


class WorkOrderClosed(Event, name="work_order_closed"):
    """Texts: reason."""

    order_id: str
    verdict: Verdict
    by: str | None = None
    resolution: Resolution | None = None


class ShipmentErased(Event, name="shipment_erased"):
    pass


# Streams other than a shipment's.


class CustomerImported(Event, name="customer_imported"):
    """The profile is the customer without name, phone or email. An erasure is an import that takes those away."""

    profile: Customer
    phone_digest: str | None = None
    erased_at: datetime | None = None


class LockerImported(Event, name="locker_imported"):
    locker: Locker


class DepotImported(Event, name="depot_imported"):
    depot: Depot


class IncidentChanged(Event, name="incident_changed"):
    """As it now stands."""

    stage: Stage
    reason: str
    scope: Scope
    until: date
    by: str | None = None


class LessonProposed(Event, name="lesson_proposed"):
    lesson: Lesson
    by: str


class LessonConfirmed(Event, name="lesson_confirmed"):
    by: str


class LessonRevoked(Event, name="lesson_revoked"):
    by: str


class SwitchSet(Event, name="switch_set"):
    """A phone's opt-out, or a pause in sending."""

    on: bool
    reason: str
