"""The log. Triggers in the database refuse to change or delete a row of it."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Column, Index
from sqlmodel import Field, SQLModel

from ledger.tables.columns import Serial, moment, table_of


class Stream(StrEnum):
    SHIPMENT = "shipment"
    CUSTOMER = "customer"
    LOCKER = "locker"
    SWITCH = "switch"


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


events = table_of(EventRow)
