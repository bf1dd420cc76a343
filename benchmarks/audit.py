"""What a chaos run left behind. Each check returns its breaches, and counts it as one if there was nothing to check."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from email.message import Message
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import Select, func, select

from benchmarks.rig import Rig
from ledger.core import jobs
from ledger.core.database import Database
from ledger.core.store import wall_clock
from ledger.projections.comparing import projected_rows
from ledger.tables.log import Stream, events, scans
from ledger.tables.personal import rejections
from ledger.tables.projections import actions, cases, messages, shipments
from rules import events as e
from rules.cases.react import JobKind, react
from rules.terms import ActionStatus


class Audit:
    def __init__(self, rig: Rig, database: Database) -> None:
        self._rig, self._database = rig, database

    def jobs_due(self) -> int:
        with self._database.reading() as connection:
            return sum(depth.due for depth in jobs.depths(connection, wall_clock()))

    def summary(self) -> str:
        made = Counter(type(event) for _, _, event in self._log)
        kinds = {"cases": e.CaseOpened, "decisions": e.Decided, "actions": e.ActionRequested}
        kinds |= {"messages": e.MessageDrafted, "reservations": e.SlotReserved}
        repeats = len(self._published) - len({record["id"] for _, record in self._published})
        counts = ", ".join(f"{made[kind]:,} {name}" for name, kind in kinds.items())
        return f"{counts}; {len(self._published):,} records published, of which {repeats:,} repeats."

    def differences_from_run(self, file: Path) -> list[str]:
        """In each shipment's number of scans, status and attempts."""
        path = file.with_suffix(".db")
        self._rig.run("run", file, "--db", path)
        with closing(Database(str(path))) as rehearsal:
            expected = standings(rehearsal)
        if not expected:
            return ["`run` stored no scan"]
        differing = expected ^ standings(self._database)
        return [*map(str, sorted(differing)), *(cause for (cause,) in self._rows(select(rejections.c.cause)))]

    def undecided(self) -> list[str]:
        query = select(cases.c.shipment_id).where(cases.c.situation.is_(None), cases.c.closed_at.is_(None))
        return [shipment_id for (shipment_id,) in self._rows(query)]

    def made_twice(self) -> list[str]:
        """The feed gives a shipment one exception at most, so a second of anything is one too many."""
        return [
            *_repeated("case", self._rows(select(cases.c.shipment_id))),
            *_repeated("action", self._rows(select(actions.c.shipment_id, actions.c.kind))),
            *_repeated("message", self._rows(select(messages.c.shipment_id))),
        ]

    def emailed_twice(self, emails: Iterable[Message]) -> list[str]:
        return _repeated("email", [email["Message-ID"] for email in emails])

    def not_dispatched(self, keys: Iterable[str]) -> list[str]:
        live = select(actions.c.action_id).where(actions.c.status != ActionStatus.WITHDRAWN)
        wanted = {action_id for (action_id,) in self._rows(live)}
        return sorted(wanted - set(keys)) if wanted else ["no action was made"]

    def overbooked(self, slots: int) -> list[str]:
        """At any moment. A slot can be taken only after its release has committed, so the log's order will do."""
        held: Counter[str] = Counter()
        peaks: Counter[str] = Counter()
        for _, _, event in self._log:
            if isinstance(event, e.SlotReserved | e.SlotReleased):
                held[event.locker_id] += 1 if isinstance(event, e.SlotReserved) else -1
                peaks |= held
        over = [f"{locker_id} held {peak}" for locker_id, peak in peaks.items() if peak > slots]
        return over if slots in peaks.values() else [*over, "no locker was filled exactly"]

    def mispublished(self) -> list[str]:
        """A repeat may come at any time. First deliveries are in order, and a repeat says the same."""
        firsts: dict[str, dict[str, Any]] = {}
        sequences: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        breaches = []
        for topic, record in self._published:
            if record["id"] not in firsts:
                sequences[topic, record["subject"]].append(record["sequence"])
            if firsts.setdefault(record["id"], record) != record:
                breaches.append(f"{record['id']} changed")
        owed = {f"{shipment_id}/{version}" for shipment_id, version, event in self._log if _is_published(event)}
        breaches += [f"{each} is missing or made up" for each in owed ^ firsts.keys()]
        return breaches + [f"{key} is out of order" for key, seen in sequences.items() if seen != sorted(seen)]

    def changed_by_rebuild(self) -> list[str]:
        with self._database.reading() as connection:
            before = projected_rows(connection)
        self._rig.run("rebuild")
        with self._database.reading() as connection:
            return [table for table, rows in projected_rows(connection).items() if rows != before[table]]

    @cached_property
    def _log(self) -> list[tuple[str, int, e.Event]]:
        query = select(events.c.stream_id, events.c.version, events.c.name, events.c.schema_version, events.c.data)
        query = query.where(events.c.stream_kind == Stream.SHIPMENT, events.c.name != e.ScanRecorded.name)
        rows = self._rows(query.order_by(events.c.position))
        return [(shipment_id, version, e.revive(*stored)) for shipment_id, version, *stored in rows]

    @cached_property
    def _published(self) -> list[tuple[str, dict[str, Any]]]:
        topics = ("decisions", "work-orders", "actions")
        return [(topic, json.loads(message.value())) for topic in topics for message in self._rig.read(topic)]

    def _rows(self, query: Select[Any]) -> list[tuple[Any, ...]]:
        with self._database.reading() as connection:
            return [tuple(row) for row in connection.execute(query)]


def standings(database: Database) -> set[tuple[Any, ...]]:
    """Each shipment's id, status, attempts and number of scans."""
    standing = (shipments.c.shipment_id, shipments.c.status, shipments.c.attempts)
    query = select(*standing, func.count()).join_from(shipments, scans, scans.c.shipment_id == shipments.c.shipment_id)
    with database.reading() as connection:
        return set(map(tuple, connection.execute(query.group_by(*standing))))


def _is_published(event: e.Event) -> bool:
    return any(job.kind is JobKind.PUBLISH for job in react(event))


def _repeated(what: str, keys: list[Any]) -> list[str]:
    return [f"{what} {key}" for key, count in Counter(keys).items() if count > 1] if keys else [f"no {what} was made"]
