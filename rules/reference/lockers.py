"""A locker's stream: each import that changed it."""

from dataclasses import dataclass

from rules.commands import Context
from rules.events import Event, LockerImported
from rules.inputs import Locker
from rules.reference.updates import updated
from rules.streams import StreamCommand


@dataclass(slots=True)
class ImportLocker(StreamCommand):
    update: Locker

    @property
    def stream_id(self) -> str:
        return self.update.locker_id


def decide(before: Locker | None, command: ImportLocker, context: Context) -> list[Event]:
    after = updated(before, command.update) if before else command.update
    if after == before:
        return []
    return [LockerImported(at=context.now, locker=after)]


def evolve(event: Event) -> Locker:
    """Each event holds the whole locker."""
    assert isinstance(event, LockerImported)
    return event.locker
