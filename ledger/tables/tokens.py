"""Who may use the API."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from ledger.tables.columns import moment, table_of


class TokenRow(SQLModel, table=True):
    __tablename__ = "tokens"

    name: str = Field(primary_key=True)
    digest: str = Field(index=True, unique=True)
    scopes: str  # separated by spaces
    created_at: datetime = moment()


tokens = table_of(TokenRow)
