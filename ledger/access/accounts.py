"""The desk's people, their sessions and their failed logins."""

import secrets
from datetime import datetime
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, delete, func, insert, select, update

from ledger.core.bulk import IfPresent, write
from ledger.tables.accounts import login_tries, passes, users


class Role(StrEnum):
    OPERATOR = "operator"
    ADMIN = "admin"


class Pass(StrEnum):
    SESSION = "session"
    LINK = "link"


class User(NamedTuple):
    name: str
    role: Role

    @property
    def is_admin(self) -> bool:
        return self.role is Role.ADMIN


class Visitor(NamedTuple):
    """Someone trying to log in."""

    name_digest: str
    address_digest: str


class Tries(NamedTuple):
    by_visitor: int
    on_name: int
    from_address: int


def all_users(connection: Connection) -> list[User]:
    rows = connection.execute(select(users.c.name, users.c.role).order_by(users.c.name))
    return [User(name, Role(role)) for name, role in rows]


def add_user(connection: Connection, user: User, password_hash: str | None, now: datetime) -> None:
    """Someone who already has that name is left as they are."""
    write(connection, users, [{**user._asdict(), "password_hash": password_hash, "created_at": now}], IfPresent.KEEP)


def password_hash_of(connection: Connection, name: str) -> str | None:
    stored: str | None = connection.scalar(select(users.c.password_hash).where(users.c.name == name))
    return stored


def set_password(connection: Connection, name: str, password_hash: str) -> None:
    """Whoever knew the old one is logged out."""
    connection.execute(update(users).where(users.c.name == name).values(password_hash=password_hash))
    connection.execute(delete(passes).where(passes.c.name == name))


def set_role(connection: Connection, name: str, role: Role) -> None:
    connection.execute(update(users).where(users.c.name == name).values(role=role))


def remove_user(connection: Connection, name: str) -> None:
    connection.execute(delete(users).where(users.c.name == name))
    connection.execute(delete(passes).where(passes.c.name == name))


def new_token() -> str:
    return secrets.token_urlsafe(32)


def issue_pass(connection: Connection, kind: Pass, name: str, now: datetime, until: datetime) -> str:
    token = new_token()
    connection.execute(delete(passes).where(passes.c.expires_at <= now))
    connection.execute(insert(passes).values(token_digest=_digest(token), kind=kind, name=name, expires_at=until))
    return token


def holder_of(connection: Connection, session: str, now: datetime) -> User | None:
    query = select(users.c.name, users.c.role).join(passes, passes.c.name == users.c.name)
    row = connection.execute(query.where(_is_valid(Pass.SESSION, session, now))).first()
    return User(row.name, Role(row.role)) if row else None


def give_up_pass(connection: Connection, kind: Pass, token: str, now: datetime) -> str | None:
    """Returns its holder's name, to the first caller only."""
    name: str | None = connection.scalar(delete(passes).where(_is_valid(kind, token, now)).returning(passes.c.name))
    return name


def tries_since(connection: Connection, visitor: Visitor, since: datetime) -> Tries:
    same_name, same_address = _likenesses(visitor)
    counts = (func.count().filter(each) for each in (same_name & same_address, same_name, same_address))
    return Tries._make(connection.execute(select(*counts).where(login_tries.c.tried_at > since)).one())


def note_try(connection: Connection, visitor: Visitor, now: datetime, forget_before: datetime) -> None:
    connection.execute(delete(login_tries).where(login_tries.c.tried_at <= forget_before))
    connection.execute(insert(login_tries).values(**visitor._asdict(), tried_at=now))


def forgive_tries(connection: Connection, visitor: Visitor) -> None:
    connection.execute(delete(login_tries).where(*_likenesses(visitor)))


def _likenesses(visitor: Visitor) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    return login_tries.c.name_digest == visitor.name_digest, login_tries.c.address_digest == visitor.address_digest


def _is_valid(kind: Pass, token: str, now: datetime) -> ColumnElement[bool]:
    return and_(passes.c.token_digest == _digest(token), passes.c.kind == kind, passes.c.expires_at > now)


def _digest(token: str) -> str:
    return sha256(token.encode()).hexdigest()
