"""The log. Triggers in the database refuse to change or delete a row of it."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import BigInteger, Column, Index, SmallInteger
from sqlmodel import Field, SQLModel

from ledger.tables.columns import CLUSTERED, Serial, moment, table_of


class Stream(StrEnum):
    SHIPMENT = "shipment"
    CUSTOMER = "customer"
    LOCKER = "locker"
    DEPOT = "depot"
    SWITCH = "switch"
    NOTICE = "notice"
    INCIDENT = "incident"
    LESSON = "lesson"


class EventRow(SQLModel, table=True):
    __tablename__ = "events"
    # No stream has two events of one version, whatever the locks do.
    __table_args__ = (Index("events_by_stream", "stream_kind", "stream_id", "version", unique=True),)

    # Never follow the log by this: PostgreSQL commits it out of order.
    position: int | None = Field(default=None, sa_column=Column(Serial, primary_key=True))
    stream_kind: str
    stream_id: str
    version: int
    name: str
    schema_version: int
    occurred_at: datetime = moment()
    recorded_at: datetime = moment()
    data: str


class ScanRow(SQLModel, table=True):
    """A shipment's `scan_recorded` events. They share one run of versions with those in `events`."""

    __tablename__ = "scans"
    __table_args__ = CLUSTERED

    shipment_id: str = Field(primary_key=True)
    version: int = Field(primary_key=True)
    occurred: int = Field(sa_type=BigInteger)  # in microseconds, as `recorded` is
    recorded: int = Field(sa_type=BigInteger)
    digest: int = Field(sa_type=BigInteger)
    note_digest: int | None = Field(sa_type=BigInteger)
    event_digest: int | None = Field(sa_type=BigInteger)
    status: int = Field(sa_type=SmallInteger)
    outcome: int = Field(sa_type=SmallInteger)
    bearing: int = Field(sa_type=SmallInteger)
    attempt_number: int = Field(sa_type=SmallInteger)
    flagged: bool
    parcel: str | None  # only where the scan adds to what was known
    progress: str | None  # None where that is the scan's own status and no attempts


events = table_of(EventRow)
scans = table_of(ScanRow)
