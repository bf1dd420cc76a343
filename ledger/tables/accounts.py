"""Who may use the inbox. None of it is in the log, and no secret is kept in the clear."""

from datetime import datetime

from sqlalchemy import Column
from sqlmodel import Field, SQLModel

from ledger.tables.columns import Serial, moment, table_of


class UserRow(SQLModel, table=True):
    __tablename__ = "users"

    name: str = Field(primary_key=True)
    role: str
    password_hash: str | None  # None for someone who can come in only by a link
    created_at: datetime = moment()


class PassRow(SQLModel, table=True):
    """A browser's session, or a login link that has not been used yet."""

    __tablename__ = "passes"

    token_digest: str = Field(primary_key=True)
    kind: str
    name: str
    expires_at: datetime = moment()


class LoginTryRow(SQLModel, table=True):
    """A try that has not succeeded. The name is a digest, since people type their password there by mistake."""

    __tablename__ = "login_tries"

    try_id: int | None = Field(default=None, sa_column=Column(Serial, primary_key=True))
    name_digest: str
    address_digest: str
    tried_at: datetime = moment(index=True)


users = table_of(UserRow)
passes = table_of(PassRow)
login_tries = table_of(LoginTryRow)
