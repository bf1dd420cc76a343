"""Single facts about one database."""

import secrets
from datetime import datetime
from enum import StrEnum
from hashlib import blake2b

from sqlalchemy import Connection, bindparam, select

from ledger.core.bulk import IfPresent, write
from ledger.core.database import StoreError
from ledger.tables.operations import desk
from rules.commands import Digest

_VALUE = select(desk.c.value).where(desk.c.name == bindparam("name"))


class Mode(StrEnum):
    REHEARSAL = "rehearsal"
    LIVE = "live"


class ModeError(StoreError):
    """Rehearsal and live would be mixed."""


class Noted(StrEnum):
    LAST_SCAN = "last_scan_at"
    LAST_ERASURE = "last_erasure_at"
    NEXT_ALERT = "next_alert_at"
    CATCHING_UP_UNTIL = "catching_up_until"


def recall(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(_VALUE, {"name": name})
    return value


def settle(connection: Connection, name: str, value: str) -> str:
    """The first value ever offered is the one that stays."""
    write(connection, desk, [{"name": name, "value": value}], IfPresent.KEEP)
    return recall(connection, name) or value


def secret(connection: Connection, name: str) -> str:
    return settle(connection, name, secrets.token_hex(32))


def keyed_digest(key: str) -> Digest:
    keyed = blake2b(key=bytes.fromhex(key), digest_size=12)

    def digest(text: str) -> str:
        running = keyed.copy()
        running.update(text.encode())
        return running.hexdigest()

    return digest


def note_time(connection: Connection, what: Noted, moment: datetime) -> None:
    write(connection, desk, [{"name": what, "value": moment.isoformat()}], IfPresent.REPLACE)


def time_of(connection: Connection, what: Noted) -> datetime | None:
    return datetime.fromisoformat(value) if (value := recall(connection, what)) else None


def note_scans(connection: Connection, writer: int, moment: datetime) -> None:
    write(connection, desk, [{"name": f"{Noted.LAST_SCAN}:{writer}", "value": moment.isoformat()}], IfPresent.REPLACE)


def last_scan_at(connection: Connection) -> datetime | None:
    noted = connection.scalars(select(desk.c.value).where(desk.c.name.startswith(Noted.LAST_SCAN)))
    return max(map(datetime.fromisoformat, noted), default=None)


def mode_of(connection: Connection) -> Mode | None:
    """None until the database takes its first scans."""
    return Mode(value) if (value := recall(connection, "mode")) else None


def check_mode(stamped: Mode | None, wanted: Mode) -> None:
    if stamped is Mode.REHEARSAL and wanted is Mode.LIVE:
        raise ModeError("This database is a rehearsal and cannot go live. Use a new one, or stay in rehearsal.")
    if stamped is Mode.LIVE and wanted is Mode.REHEARSAL:
        raise ModeError("This database is live and cannot hold a rehearsal. Use a new one, or run live.")
