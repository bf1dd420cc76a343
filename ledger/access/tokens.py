"""API tokens. Only a hash of each is kept."""

import secrets
from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, select

from ledger.core.bulk import IfPresent, write
from ledger.tables.tokens import tokens

_PREFIX = "pd_"  # so that a secret scanner can know one


class Token(NamedTuple):
    name: str
    scopes: tuple[str, ...]
    created_at: datetime


def create_token(connection: Connection, name: str, scopes: Iterable[str], now: datetime) -> str | None:
    """The secret, which cannot be had again. None if the name is taken."""
    secret = _PREFIX + secrets.token_urlsafe(32)
    row = {"name": name, "digest": _hashed(secret), "scopes": " ".join(sorted(set(scopes))), "created_at": now}
    write(connection, tokens, [row], IfPresent.KEEP)
    return secret if token_for(connection, secret) else None


def token_for(connection: Connection, secret: str) -> Token | None:
    row = connection.execute(select(tokens).where(tokens.c.digest == _hashed(secret))).first()
    return _token(row) if row else None


def all_tokens(connection: Connection) -> list[Token]:
    return [_token(row) for row in connection.execute(select(tokens).order_by(tokens.c.name))]


def revoke_token(connection: Connection, name: str) -> bool:
    return bool(connection.execute(delete(tokens).where(tokens.c.name == name)).rowcount)


def _hashed(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow hash would only slow every request.
    return sha256(secret.encode()).hexdigest()


def _token(row: Row[*tuple[Any, ...]]) -> Token:
    return Token(row.name, tuple(row.scopes.split()), row.created_at)
