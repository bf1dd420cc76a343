"""What is published. These shapes are public, and change apart from the log's events.

A field may be added to a version. Any other change is a new version, with a new `type`.
No field holds a name, contact details, a note or a message's text.
"""

from datetime import date, datetime
from typing import ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from playbook.vocabulary import ActionKind, Priority, Resolution, Situation, Step
from rules.advice import DecidedBy
from rules.terms import Verdict
from streams.kafka.cluster import Topic


class Record(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, json_schema_serialization_defaults_required=True)

    type: ClassVar[str]
    topic: ClassVar[Topic]


class DecisionMade(Record):
    """What is to happen to a parcel. While a blocking work order is open, it is a recommendation."""

    type = "parceldesk.decision.made.v1"
    topic = Topic.DECISIONS

    decision_id: str
    shipment_id: str
    case_id: str
    situation: Situation
    priority: Priority
    resolution: Resolution
    steps: tuple[Step, ...]
    locker_id: str | None
    by: date | None
    """The next delivery, the pickup deadline or the day that the parcel goes back."""
    credit: float
    escalated: bool
    """Whether a supervisor is told or must decide."""
    triggers: tuple[str, ...]
    """Why."""
    work_order: Literal["blocking", "notice"] | None
    clauses: tuple[str, ...]
    decided_by: DecidedBy
    policy_version: str
    reason: str | None = None
    """Why, by its name in the policy. It is an open set."""
    carrier: str | None = None
    merchant_id: str | None = None
    depot_id: str | None = None
    incident_id: str | None = None


class WorkOrderRaised(Record):
    """A work order was opened, or its reasons or deadline changed. The latest for an `order_id` stands."""

    type = "parceldesk.work-order.raised.v1"
    topic = Topic.WORK_ORDERS

    order_id: str
    shipment_id: str
    """It starts with `desk:` on a notice about the desk itself, such as a silent feed."""
    priority: Priority
    blocking: bool
    """Whether the parcel waits until a person decides."""
    triggers: tuple[str, ...]
    due_at: datetime


class WorkOrderClosed(Record):
    """A person ruled on a work order, or a delivery or return overtook it."""

    type = "parceldesk.work-order.closed.v1"
    topic = Topic.WORK_ORDERS

    order_id: str
    shipment_id: str
    verdict: Verdict
    resolution: Resolution | None


class ActionRequested(Record):
    """What dispatch is asked to do. An address, a gate code or a unit number goes only to the dispatch webhook."""

    type = "parceldesk.action.requested.v1"
    topic = Topic.ACTIONS

    action_id: str
    shipment_id: str
    action: ActionKind
    priority: Priority
    steps: tuple[Step, ...]
    locker_id: str | None
    by: date | None
    amount: float
    """Of a credit."""
    reason: str | None = None
    """Why, by its name in the policy. It is an open set."""
    carrier: str | None = None
    merchant_id: str | None = None
    order_id: str | None = None
    withdraws: tuple[str, ...] = ()
    """The ids of earlier actions that are to be undone, such as a replacement."""


class InputRejected(Record):
    """A message or row could not be used. Its content stays in the database, under `rejection_id`."""

    type = "parceldesk.input.rejected.v1"
    topic = Topic.REJECTED

    rejection_id: str
    shipment_id: str | None
    kind: Literal["scans", "customers", "lockers", "shipments"]
    source: str
    """A topic, a file's name, or `api`."""
    place: str
    """As in `partition 0, offset 12` or `line 7`."""
    cause: str
    """Without the offending value."""
    input: str | None = None
    """Exactly what it was, where `kind` gives only the nearest: `depots` goes under `lockers`. It is an open set."""


class IncidentChanged(Record):
    """An incident as it now stands. A parcel is inside it if it meets each of zips, depot and carrier that is given."""

    type = "parceldesk.incident.changed.v1"
    topic = Topic.INCIDENTS

    incident_id: str
    stage: str
    """`proposed`, `declared` or `ended`. It is an open set."""
    reason: str
    until: date
    """The last day on which nothing is delivered."""
    zips: tuple[str, ...]
    """Each a zip, an outward code, or a zip's first three digits."""
    depot_id: str | None
    carrier: str | None


RECORDS = (DecisionMade, WorkOrderRaised, WorkOrderClosed, ActionRequested, InputRejected, IncidentChanged)

Data = TypeVar("Data", bound=Record)


class CloudEvent(BaseModel, Generic[Data]):
    """CloudEvents 1.0, in structured JSON."""

    model_config = Record.model_config

    specversion: Literal["1.0"] = "1.0"
    id: str
    """The same each time that this event is delivered."""
    source: str
    """The same for every event of one database."""
    type: str
    subject: str
    """The message's key: the shipment's id, or the rejection's where it names no shipment."""
    time: datetime
    sequence: str = Field(pattern=r"^[0-9]{10}$")
    """Rises with each event of a shipment, across topics and with gaps. It is all zeros on a rejection."""
    datacontenttype: Literal["application/json"] = "application/json"
    data: Data


def json_schemas() -> dict[str, dict[str, object]]:
    """By `type`."""
    return {record.type: _schema(record) for record in RECORDS}


def _schema(record: type[Record]) -> dict[str, object]:
    schema = CloudEvent[record].model_json_schema(mode="serialization")  # type: ignore[valid-type]
    schema["properties"]["type"]["const"] = schema["title"] = record.type
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
