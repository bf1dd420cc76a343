"""What can be asked of a shipment."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from playbook.vocabulary import Channel
from rules.advice import Advice
from rules.facts import NOTHING_READ, Reading
from rules.inputs import Customer, Depot, Locker, Scan, ShipmentDetails
from rules.instructions import Directions, Instruction, Source
from rules.messages.script import Choice
from rules.policy.plan import Closure, Disposition, Referral
from rules.streams import StreamCommand
from rules.terms import ActionStatus, MessageStatus, ReplyKind, Timer, Verdict

Digest = Callable[[str], str]


@dataclass(slots=True)
class Context:
    """What a decision needs from beyond the shipment, read under lock in the same transaction."""

    now: datetime
    digest: Digest
    customer: Customer | None = None
    history: int = 0  # the customer's exceptions before this one
    opted_out: bool = False
    lockers: tuple[Locker, ...] = ()
    depot: Depot | None = None
    incident: Closure | None = None
    directions: Directions = Directions()  # noqa: RUF009 (a tuple)
    remembered_details: str | None = None  # for this customer and address, from any parcel
    pickup_point: str | None = None


class RefusedError(Exception):
    """The command is not allowed, and nothing has changed. The message is fit to show."""


class InstructionError(RefusedError):
    """`fault` names the cause, for a page that puts it in the customer's own language."""

    def __init__(self, fault: str, message: str) -> None:
        super().__init__(message)
        self.fault = fault


class StaleError(RefusedError):
    """The case has moved on since the command was made."""


@dataclass(slots=True)
class Command(StreamCommand):
    shipment_id: str

    @property
    def stream_id(self) -> str:
        return self.shipment_id


@dataclass(slots=True)
class RecordScan(Command):
    scan: Scan
    reading: Reading
    lesson_id: str | None = None  # that gave its reason

    @property
    def reports_trouble(self) -> bool:
        """It may yet turn out to be a duplicate, stale or harmless."""
        return self.reading is not NOTHING_READ


@dataclass(slots=True)
class DescribeParcel(Command):
    details: ShipmentDetails


@dataclass(slots=True)
class TakeAdvice(Command):
    decision_id: str
    advice: Advice


@dataclass(slots=True)
class RuleOnWorkOrder(Command):
    """A person's ruling on the open work order, made while looking at `revision`."""

    by: str
    revision: int
    verdict: Verdict
    disposition: Disposition | None = None  # for an override; a reroute with no locker takes the first eligible one
    reason: str = ""
    message: str | None = None  # the person's own words, in place of the drafted message
    instruction: Instruction | None = None  # a day, an address or details to go with it, or a course of its own


@dataclass(slots=True)
class GiveInstruction(Command):
    """From staff, it also settles the parcel's blocking work order."""

    source: Source
    instruction: Instruction
    by: str | None = None  # a member of staff or a token
    revision: int | None = None  # of the case as it was shown, where it must not have changed since
    reason: str = ""  # needed to go past a veto


@dataclass(slots=True)
class FollowIncident(Command):
    """An incident was declared, moved or ended. The context says how things stand now."""


@dataclass(slots=True)
class GiveReason(Command):
    """For the scan that the open work order waits on."""

    by: str
    reason: str
    lesson_id: str | None = None
    revision: int | None = None  # of the case as it was shown; None where a lesson is applied unseen


@dataclass(slots=True)
class Assign(Command):
    by: str
    assignee: str | None
    only_if_free: bool = False  # a claim, which must not take the order from a colleague


@dataclass(slots=True)
class Snooze(Command):
    by: str
    revision: int
    until: datetime | None


@dataclass(slots=True)
class Comment(Command):
    by: str
    text: str


@dataclass(slots=True)
class ReferToPerson(Command):
    referral: Referral
    note: str | None = None  # shown as a comment


@dataclass(slots=True)
class CloseNotice(Command):
    """What one of the desk's own notices reported is over."""


@dataclass(slots=True)
class ReportAction(Command):
    action_id: str
    status: ActionStatus
    reason: str | None = None


@dataclass(slots=True)
class ReportMessage(Command):
    message_id: str
    status: MessageStatus
    attempt: int
    channel: Channel | None = None
    reason: str | None = None
    provider_id: str | None = None
    not_before: datetime | None = None


@dataclass(slots=True)
class TakeReply(Command):
    reply_id: str  # the provider's, so that a replayed webhook changes nothing
    kind: ReplyKind
    text: str
    choice: Choice | None = None
    instruction: Instruction | None = None  # all that it asks for; or, if it is UNCLEAR, the part that was understood
    adds_to_details: bool = False  # they are of another kind than those given before, as a unit is after a gate code
    acknowledge: bool = True  # if it goes to a person; false where another parcel or the page says so


@dataclass(slots=True)
class AskWhich(Command):
    """Text back a customer whose reply fits more than one parcel."""

    reply_id: str
    question: str


@dataclass(slots=True)
class FireTimer(Command):
    timer: Timer


@dataclass(slots=True)
class EraseShipment(Command):
    pass
