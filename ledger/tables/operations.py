"""What the running system needs and the log cannot give back."""

from datetime import datetime

from sqlalchemy import Column, Index
from sqlmodel import Field, SQLModel

from ledger.tables.columns import Serial, moment, table_of


class JobRow(SQLModel, table=True):
    """A row is unfinished work. Finishing deletes it."""

    __tablename__ = "jobs"
    __table_args__ = (
        Index("jobs_by_urgency", "kind", "priority", "due_at"),
        # One job of a kind for each event; and it finds whether a shipment has an older one unfinished.
        Index("jobs_by_cause", "kind", "shipment_id", "version", unique=True),
    )

    job_id: int | None = Field(default=None, sa_column=Column(Serial, primary_key=True))
    kind: str
    shipment_id: str  # for work that no shipment caused, any key that makes the job unique
    version: int  # of the event that caused it
    subject: str
    priority: str
    due_at: datetime = moment()
    leased_until: datetime | None = moment(default=None)
    token: str | None = None
    attempts: int = 0
    in_doubt: bool = False  # an earlier try may have taken effect, though no answer said so


class DeskRow(SQLModel, table=True):
    """Single facts about this database: its mode, its digest key, when it last took a scan."""

    __tablename__ = "desk"

    name: str = Field(primary_key=True)
    value: str


jobs = table_of(JobRow)
desk = table_of(DeskRow)
