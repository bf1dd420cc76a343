"""Everything about a person. These rows can be deleted, and the log replays without them."""

from datetime import datetime

from sqlalchemy import BigInteger, Column
from sqlmodel import Field, SQLModel

from ledger.tables.columns import CLUSTERED, Serial, moment, table_of


class TextsRow(SQLModel, table=True):
    """The `texts` of one event of a shipment: a note, an address, a message, a reply, a model's reasoning."""

    __tablename__ = "texts"
    __table_args__ = CLUSTERED

    # The time leads, so that a batch appends. Keyed by shipment, each scan would rewrite a page of its own.
    recorded_at: datetime = moment(primary_key=True)
    shipment_id: str = Field(primary_key=True)
    version: int = Field(primary_key=True)
    data: str


class ScanTextsRow(SQLModel, table=True):
    """The same for a row of `scans`."""

    __tablename__ = "scan_texts"
    __table_args__ = CLUSTERED

    recorded: int = Field(primary_key=True, sa_type=BigInteger)
    shipment_id: str = Field(primary_key=True)
    version: int = Field(primary_key=True)
    note: str | None
    address: str | None
    pickup_point: str | None


class AccessDetailsRow(SQLModel, table=True):
    __tablename__ = "access_details"

    customer_id: str = Field(primary_key=True)
    address_digest: str = Field(primary_key=True)
    details: str
    noted_at: datetime = moment()


class ContactRow(SQLModel, table=True):
    __tablename__ = "contacts"

    customer_id: str = Field(primary_key=True)
    name: str | None
    phone: str | None
    email: str | None
    imported_at: datetime = moment()  # when an import last listed the customer, changed or not


class SearchEntryRow(SQLModel, table=True):
    """The words that find one shipment. Migration 0002 gives each database's own full-text index to them."""

    __tablename__ = "search_entries"

    entry_id: int | None = Field(default=None, sa_column=Column(Serial, primary_key=True))  # the latest is highest
    shipment_id: str
    words: str  # each between spaces


class RejectionRow(SQLModel, table=True):
    __tablename__ = "rejections"

    rejection_id: str = Field(primary_key=True)  # a digest of its place and content, so a rerun adds nothing
    kind: str  # scans, customers, lockers or shipments
    source: str  # a file's name, a topic, or "api"
    place: str  # a line, or a partition and offset
    cause: str
    content: str
    shipment_id: str | None
    customer_id: str | None
    recorded_at: datetime = moment(index=True)


texts = table_of(TextsRow)
scan_texts = table_of(ScanTextsRow)
access_details = table_of(AccessDetailsRow)
contacts = table_of(ContactRow)
rejections = table_of(RejectionRow)
search_entries = table_of(SearchEntryRow)
