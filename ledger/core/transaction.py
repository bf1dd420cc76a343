"""The one write path: lock, load, decide, append, project, enqueue. No network call happens inside it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ledger.core import metadata
from ledger.core.bulk import Row, locked
from ledger.core.jobs import enqueue, job_row
from ledger.core.kind import Change, Head, Scope, StreamKind, Surroundings
from ledger.core.writes import Writes
from rules.cases.react import REHEARSED
from rules.events import Event
from rules.streams import StreamCommand

AnyKind = StreamKind[Any, Any]


class Applied(NamedTuple):
    """What one command did. One that failed changed nothing, and the rest of its batch went on."""

    stream_id: str
    summary: object  # of the state that it left; its kind says what that holds
    events: Sequence[Event] = ()
    error: Exception | None = None


class Transaction:
    def __init__(self, scope: Scope, kinds: Sequence[AnyKind], writer: int) -> None:
        self.connection, self.now, self.policy, self.digest = scope
        self._scope, self._kinds, self._writer = scope, kinds, writer
        self._batches: list[_Batch] = []

    def apply(self, commands: Sequence[StreamCommand]) -> list[Applied]:
        """A result for each command. Streams are locked kind by kind, each in key order.

        Kinds are taken in the order of `ledger.kinds.KINDS`. To rule out deadlock, a second call in one transaction
        may name only kinds that come after those of the first.
        """
        results: dict[int, Applied] = {}
        for kind, places in self._by_kind(commands).items():
            applied = self._apply_to(kind, [commands[place] for place in places])
            results.update(zip(places, applied, strict=True))
        return [results[place] for place in range(len(commands))]

    def execute(self, command: StreamCommand) -> Applied:
        """One command, whose refusal is raised."""
        (applied,) = self.apply([command])
        if applied.error:
            raise applied.error
        return applied

    def note_committed(self) -> None:
        for batch in self._batches:
            batch.kind.remember(batch.changed.values())

    def _by_kind(self, commands: Sequence[StreamCommand]) -> dict[AnyKind, list[int]]:
        places: dict[AnyKind, list[int]] = {}
        left: Sequence[int] = range(len(commands))
        for kind in self._kinds:
            if its_own := [place for place in left if kind.takes(commands[place])]:
                places[kind] = its_own
                left = sorted(set(left).difference(its_own)) if len(its_own) < len(left) else ()
        if left:
            raise TypeError(f"No kind of stream takes {type(commands[left[0]]).__name__}. Add one to ledger.kinds.")
        return places

    def _apply_to(self, kind: AnyKind, commands: Sequence[StreamCommand]) -> list[Applied]:
        scope = self._scope
        ids = {command.stream_id for command in commands}
        with locked(self.connection, kind.heads, ids) as unwritten:
            heads = kind.load(self.connection, ids)
            with kind.batch(scope, commands, heads) as surroundings:
                batch = _Batch(kind, scope, heads, surroundings)
                results = [batch.decide(command) for command in commands]
                batch.write(self._writer)
            unwritten.difference_update(batch.changed)
        self._batches.append(batch)
        return results


class _Batch:
    """The commands of one kind."""

    def __init__(
        self, kind: AnyKind, scope: Scope, heads: dict[str, Head[Any]], surroundings: Surroundings[Any, Any]
    ) -> None:
        self.kind = kind
        self.changed: dict[str, Head[Any]] = {}
        self._scope = scope
        self._heads = heads
        self._surroundings = surroundings
        self._writes = Writes(scope.policy.calendar.timezone)
        self._jobs: list[Row] = []

    def decide(self, command: StreamCommand) -> Applied:
        kind, stream_id = self.kind, command.stream_id
        version, state = self._heads[stream_id]
        try:
            context = self._surroundings.context_for(state, command)
            new_events = kind.decide(state, command, context, self._scope.policy)
        except Exception as error:  # a fault in the rules must cost one command, not the batch
            return Applied(stream_id, kind.summary(state), error=error)
        for event in new_events:
            version += 1
            state = self._append(stream_id, version, state, event)
        if new_events:
            self._heads[stream_id] = self.changed[stream_id] = Head(version, state)
        return Applied(stream_id, kind.summary(state), new_events)

    def write(self, writer: int) -> None:
        connection = self._scope.connection
        for stream_id, (version, state) in self.changed.items():
            self._writes.put(self.kind.heads, self.kind.head_row(stream_id, version, state))
        self._writes.flush(connection, writer)
        if self._jobs and metadata.mode_of(connection) is metadata.Mode.REHEARSAL:
            self._jobs = [job for job in self._jobs if job["kind"] in REHEARSED]
        enqueue(connection, self._jobs, self._scope.now)

    def _append(self, stream_id: str, version: int, before: Any, event: Event) -> Any:
        kind, now = self.kind, self._scope.now
        after = kind.evolve(before, event)
        change = Change(stream_id, version, now, before, event, after)
        kind.store(self._writes, change)
        kind.project(self._writes, change)
        for job in kind.react(event):
            self._jobs.append(job_row(job, stream_id, version, now))
        self._surroundings.note(before, event)
        return after
