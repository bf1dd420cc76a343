"""What the write path needs to know of a kind of stream. docs/recipes.md says how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import ClassVar, Generic, NamedTuple, TypeVar

from sqlalchemy import Connection, Table

from ledger.core.bulk import Row
from ledger.core.log import Stored, event_row, stored_events, stream_ids, texts_row
from ledger.core.writes import Writes
from ledger.tables.log import Stream, events
from ledger.tables.personal import texts
from playbook.schema import Policy
from rules.cases.react import Job
from rules.commands import Context, Digest
from rules.events import Event
from rules.streams import StreamCommand

STREAMS_IN_A_PAGE = 2_000

State = TypeVar("State")
Asked = TypeVar("Asked", bound=StreamCommand)


class Scope(NamedTuple):
    """What one transaction works with."""

    connection: Connection
    now: datetime
    policy: Policy
    digest: Digest


class Head(NamedTuple, Generic[State]):
    """A stream as its latest event leaves it."""

    version: int
    state: State


class Change(NamedTuple, Generic[State]):
    """One event, with the state of its stream on either side."""

    stream_id: str
    version: int
    recorded_at: datetime
    before: State
    event: Event
    after: State


class StreamKind(ABC, Generic[State, Asked]):
    """A kind supplies the abstract methods. The others serve most kinds as they are."""

    name: ClassVar[Stream]
    commands: ClassVar[type[StreamCommand]]  # the class that its commands derive from, unless `takes` says otherwise
    heads: ClassVar[Table]  # a row for each stream, with its id as the key and a `version`; it is the stream's lock
    projections: ClassVar[tuple[Table, ...]] = ()  # any further tables that `project` fills

    @abstractmethod
    def initial(self, stream_id: str) -> State:
        """The state of a stream with no events."""

    @abstractmethod
    def decide(self, state: State, command: Asked, context: Context, policy: Policy) -> Sequence[Event]: ...

    @abstractmethod
    def evolve(self, state: State, event: Event) -> State: ...

    @abstractmethod
    def head_row(self, stream_id: str, version: int, state: State) -> Row:
        """Its row of `heads`."""

    def takes(self, command: StreamCommand) -> bool:
        return isinstance(command, self.commands)

    def react(self, event: Event) -> Sequence[Job]:
        return ()

    def project(self, writes: Writes, change: Change[State]) -> None:
        """Add rows to `projections`. `rebuild` comes through here too, with no texts."""

    def load(self, connection: Connection, ids: Collection[str]) -> dict[str, Head[State]]:
        """An unknown id gives version 0 and the initial state."""
        heads = {stream_id: Head(0, self.initial(stream_id)) for stream_id in ids}
        for stream_id, version, _, event in stored_events(connection, self.name, ids):
            heads[stream_id] = Head(version, self.evolve(heads[stream_id].state, event))
        return heads

    def pages(self, connection: Connection) -> Iterator[Iterable[Stored]]:
        """Every event of this kind, a page of whole streams at a time."""
        after = ""
        while ids := stream_ids(connection, self.name, after, STREAMS_IN_A_PAGE):
            yield stored_events(connection, self.name, ids)
            after = ids[-1]

    @contextmanager
    def batch(
        self, scope: Scope, commands: Sequence[Asked], heads: Mapping[str, Head[State]]
    ) -> Iterator["Surroundings[State, Asked]"]:
        """Entered once the streams are locked and loaded. Lock and read here whatever else deciding needs."""
        context = Context(scope.now, scope.digest)
        yield Surroundings(lambda _state, _command: context)

    def store(self, writes: Writes, change: Change[State]) -> None:
        """The event goes to the log, and its texts to a table that can be erased."""
        stream_id, version, recorded_at, _, event, _ = change
        writes.add(events, event_row(self.name, stream_id, version, event, recorded_at))
        if event.texts:
            writes.add(texts, texts_row(stream_id, version, event.texts, recorded_at))

    def remember(self, heads: Iterable[Head[State]]) -> None:
        """These have been committed, so `load` may use them again. Each ledger has its own instance of a kind."""

    def summary(self, state: State) -> object:
        """What the caller of a command is told of the state. A batch keeps one for each command, so keep it small."""
        return None


class Surroundings(NamedTuple, Generic[State, Asked]):
    """What lies beyond the streams of one batch."""

    context_for: Callable[[State, Asked], Context]
    note: Callable[[State, Event], None] = lambda _state, _event: None  # keeps later contexts true as events are added
