"""What went to a provider, and what customers sent back."""

from datetime import datetime

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from ledger.tables.columns import moment, table_of


class SendRow(SQLModel, table=True):
    """One attempt at a message, written before the call. The send rate and the daily limit are counted here."""

    __tablename__ = "sends"
    __table_args__ = (Index("sends_by_customer", "customer_id", "started_at"),)

    message_id: str = Field(primary_key=True)
    attempt: int = Field(primary_key=True)
    shipment_id: str
    customer_id: str | None
    channel: str
    started_at: datetime = moment(index=True)
    provider_id: str | None = Field(index=True)
    failed: bool
    answers: bool  # the customer's own text, so it is outside the daily limit
    led_by: str | None  # the attempt that it went in, where one message was about several parcels


class InboundTextRow(SQLModel, table=True):
    """Personal data. Once a text is read its number and words are blanked, and the rest stays to tell a replay."""

    __tablename__ = "inbound_texts"

    reply_id: str = Field(primary_key=True)
    phone_digest: str = Field(index=True)
    recorded_at: datetime = moment(index=True)
    phone: str | None
    text: str | None
    asked_which: str | None  # the shipments that its sender was asked to choose from, as a JSON list
    merchants: str | None  # whose parcels it can be about, as JSON; null for anyone's


sends = table_of(SendRow)
inbound_texts = table_of(InboundTextRow)
