"""What can be asked of a shipment."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from playbook.vocabulary import EXCEPTION_STATUSES, Channel
from rules.advice import Advice
from rules.facts import NOTHING_READ, Reading, Rival
from rules.inputs import Customer, Locker, Scan, ShipmentDetails
from rules.messages.script import Choice
from rules.notes import carries_instructions, read_note
from rules.policy.plan import Disposition, Referral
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


class RefusedError(Exception):
    """The command is not allowed, and nothing has changed. The message is fit to show."""


class StaleError(RefusedError):
    """The case has moved on since the command was made."""


@dataclass(slots=True)
class Command:
    shipment_id: str


@dataclass(slots=True)
class RecordScan(Command):
    scan: Scan
    reading: Reading

    @property
    def reports_trouble(self) -> bool:
        if self.scan.status in EXCEPTION_STATUSES:
            return True
        return self.reading is not NOTHING_READ and self.reading.facts.spoils_a_routine_scan


def read_scan(scan: Scan) -> RecordScan:
    """Reading is the slow part of a scan, so it is done before any lock is taken."""
    reading = read_note(scan.status, scan.note)
    for text in (scan.address, scan.carrier, scan.customer_id, scan.event_id, scan.shipment_id):
        if text and " " in text and carries_instructions(text):
            return RecordScan(scan.shipment_id, scan, with_injection(reading))
    return RecordScan(scan.shipment_id, scan, reading)


def with_injection(reading: Reading) -> Reading:
    rivals = tuple(Rival(facts=rival.facts.but(injection=True), chance=rival.chance) for rival in reading.rivals)
    return Reading(facts=reading.facts.but(injection=True), rivals=rivals)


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
