"""Tables that hold nothing but what the log says. `rebuild` empties and refills them."""

from datetime import datetime

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from ledger.tables.columns import CLUSTERED, CompactMoment, moment, table_of


class ShipmentRow(SQLModel, table=True):
    """Written for every scan, so it has no index but its key. Its row is also the shipment's lock."""

    # Not clustered: in order of arrival, the shipments still on their way share a few pages.
    __tablename__ = "shipments"

    shipment_id: str = Field(primary_key=True)
    version: int
    status: str | None
    attempts: int | None
    customer_id: str | None
    last_scan_at: datetime | None = Field(sa_type=CompactMoment)
    quiet_since: datetime | None = Field(sa_type=CompactMoment)  # None unless it should be moving
    zip_code: str | None
    carrier: str | None
    merchant_id: str | None
    order_id: str | None
    depot_id: str | None  # as a scan or the list gave it; one that is known only by the zip is not here
    driver_id: str | None
    promised_by: str | None


class CaseRow(SQLModel, table=True):
    __tablename__ = "cases"
    __table_args__ = (
        Index("cases_by_customer", "customer_id", "opened_at"),
        Index("cases_by_time", "opened_at", "situation", "carrier", "ending"),
        Index("cases_by_day", "opened_on"),
    )

    case_id: str = Field(primary_key=True)
    shipment_id: str
    customer_id: str | None
    carrier: str | None
    situation: str | None
    opened_at: datetime = moment()
    closed_at: datetime | None = moment()
    ending: str | None
    zip_code: str | None
    reason: str | None
    merchant_id: str | None
    order_id: str | None
    depot_id: str | None
    driver_id: str | None
    phase: str | None
    incident_id: str | None
    resolution: str | None  # of the decision in force, as is the day
    due_day: str | None
    perishable: bool | None
    write_off: str | None
    opened_on: str | None  # the day in the policy's zone
    seconds_open: float | None  # None until it has ended
    credited: float | None
    promises_kept: int | None
    promises_missed: int | None
    promise_due: str | None  # a promised day that is neither kept nor missed yet


class DecisionRow(SQLModel, table=True):
    __tablename__ = "decisions"
    __table_args__ = (
        Index("decisions_by_time", "occurred_at", "decision_id", "seconds_taken"),
        Index("decisions_by_case", "case_id"),
    )

    decision_id: str = Field(primary_key=True)
    shipment_id: str
    version: int
    case_id: str
    occurred_at: datetime = moment()
    recorded_at: datetime = moment()
    seconds_taken: float | None  # from taking the scan to deciding; None where no scan led to it
    priority: str
    situation: str
    resolution: str
    person: str
    decided_by: str
    customer_id: str | None
    carrier: str | None
    zip_code: str | None
    reason: str | None
    merchant_id: str | None
    order_id: str | None
    depot_id: str | None
    driver_id: str | None
    code_digest: str | None  # what a lesson is matched by
    text_digest: str | None


class ModelCallRow(SQLModel, table=True):
    __tablename__ = "model_calls"
    # The dashboard sums every call of a period from this index alone.
    __table_args__ = (
        Index("model_calls_by_step", "step", "recorded_at", "verdict", "shared", "first_answer", "tokens", "cost"),
    )

    shipment_id: str = Field(primary_key=True)
    version: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    recorded_at: datetime = moment(index=True)
    step: str
    model: str
    verdict: str
    resolution: str | None  # the one that its answer named
    tokens: int
    cost: float
    seconds: float
    shared: bool
    first_answer: bool  # of this step, in this decision


class WorkOrderRow(SQLModel, table=True):
    __tablename__ = "work_orders"
    __table_args__ = (
        Index("work_orders_queue", "closed_at", "blocking", "priority", "due_at"),
        Index("work_orders_precedents", "situation", "blocking", "closed_at"),
    )

    order_id: str = Field(primary_key=True)
    shipment_id: str = Field(index=True)
    case_id: str | None
    customer_id: str | None
    revision: int  # what a ruling must quote
    blocking: bool
    priority: str
    triggers: str  # each between spaces, as in " doubt safety "
    situation: str | None
    recommended: str | None
    tier: str | None
    zip_code: str | None
    carrier: str | None
    opened_at: datetime = moment()
    due_at: datetime = moment()
    assignee: str | None
    snoozed_until: datetime | None = moment()
    verdict: str | None
    ruled: str | None
    closed_by: str | None
    closed_at: datetime | None = moment()
    version: int  # of its latest event; once it is closed, where the reason is
    seconds_open: float | None  # None until it is closed
    reason: str | None
    merchant_id: str | None
    depot_id: str | None
    parcel_order_id: str | None  # the merchant's order, and not the work order
    snoozed_by: str | None
    recommends_hold: bool | None  # a hold's resolution is RESCHEDULE, as a redelivery's is
    ruled_hold: bool | None


class MessageRow(SQLModel, table=True):
    __tablename__ = "messages"
    __table_args__ = (Index("messages_by_customer", "customer_id", "moved_at"),)

    message_id: str = Field(primary_key=True)
    shipment_id: str
    version: int  # where its texts are
    decision_id: str = Field(index=True)
    customer_id: str | None
    channel: str
    tone: str
    status: str
    attempt: int
    reason: str | None
    provider_id: str | None = Field(index=True)
    moved_at: datetime = moment()
    group_key: str | None


class ActionRow(SQLModel, table=True):
    __tablename__ = "actions"

    action_id: str = Field(primary_key=True)
    shipment_id: str
    version: int
    case_id: str | None
    kind: str
    locker_id: str | None
    amount: float
    status: str
    requested_at: datetime = moment()


class ReservationRow(SQLModel, table=True):
    __tablename__ = "reservations"

    shipment_id: str = Field(primary_key=True)
    locker_id: str | None = Field(index=True)  # None once released
    filled_at: datetime | None = moment()  # when the parcel arrived


class TallyRow(SQLModel, table=True):
    """Scans by outcome and local day, so that no page has to count the log."""

    __tablename__ = "tallies"

    day: str = Field(primary_key=True)
    outcome: str = Field(primary_key=True)
    writer: int = Field(primary_key=True)  # add them up
    scans: int


class ParcelTallyRow(SQLModel, table=True):
    """Parcels by local day, so that no report has to count `shipments`. An id that is not known is empty."""

    __tablename__ = "parcel_tallies"
    __table_args__ = CLUSTERED

    day: str = Field(primary_key=True)
    merchant_id: str = Field(primary_key=True)
    depot_id: str = Field(primary_key=True)
    carrier: str = Field(primary_key=True)
    driver_id: str = Field(primary_key=True)
    writer: int = Field(primary_key=True)  # add them up
    parcels: int
    first_trips: int
    first_trips_delivered: int
    dated_deliveries: int  # of parcels with a `promised_by`
    dated_deliveries_on_time: int


class CustomerRow(SQLModel, table=True):
    __tablename__ = "customers"

    customer_id: str = Field(primary_key=True)
    version: int
    profile: str | None
    phone_digest: str | None = Field(index=True)
    erased_at: datetime | None = moment()


class LockerRow(SQLModel, table=True):
    __tablename__ = "lockers"

    locker_id: str = Field(primary_key=True)
    version: int
    data: str | None


class LockerZipRow(SQLModel, table=True):
    """Every zip that a locker has ever served. The locker itself says which it serves now."""

    __tablename__ = "locker_zips"

    zip_code: str = Field(primary_key=True)
    locker_id: str = Field(primary_key=True)


class DepotRow(SQLModel, table=True):
    __tablename__ = "depots"

    depot_id: str = Field(primary_key=True)
    version: int
    data: str | None


class DepotZipRow(SQLModel, table=True):
    """Every zip that a depot has ever served. The depot itself says which it serves now."""

    __tablename__ = "depot_zips"

    zip_code: str = Field(primary_key=True)
    depot_id: str = Field(primary_key=True)


class NoticeRow(SQLModel, table=True):
    __tablename__ = "notices"

    notice_id: str = Field(primary_key=True)
    version: int


class IncidentRow(SQLModel, table=True):
    __tablename__ = "incidents"

    stream_id: str = Field(primary_key=True)
    version: int
    incident_id: str | None
    stage: str | None
    reason: str | None
    scope: str | None
    until: str | None
    declared_by: str | None
    opened_at: datetime | None = moment()
    changed_at: datetime | None = moment()


class LessonRow(SQLModel, table=True):
    __tablename__ = "lessons"

    lesson_id: str = Field(primary_key=True)
    version: int
    data: str | None


class SwitchRow(SQLModel, table=True):
    __tablename__ = "switches"

    name: str = Field(primary_key=True)
    version: int
    is_on: bool | None
    reason: str | None


shipments = table_of(ShipmentRow)
cases = table_of(CaseRow)
decisions = table_of(DecisionRow)
model_calls = table_of(ModelCallRow)
work_orders = table_of(WorkOrderRow)
messages = table_of(MessageRow)
actions = table_of(ActionRow)
reservations = table_of(ReservationRow)
tallies = table_of(TallyRow)
parcel_tallies = table_of(ParcelTallyRow)
customers = table_of(CustomerRow)
lockers = table_of(LockerRow)
locker_zips = table_of(LockerZipRow)
depots = table_of(DepotRow)
depot_zips = table_of(DepotZipRow)
notices = table_of(NoticeRow)
incidents = table_of(IncidentRow)
lessons = table_of(LessonRow)
switches = table_of(SwitchRow)
