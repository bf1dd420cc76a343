"""A depot's stream: each import that changed it."""

from dataclasses import dataclass

from rules.commands import Context
from rules.events import DepotImported, Event
from rules.inputs import Depot
from rules.reference.updates import updated
from rules.streams import StreamCommand


@dataclass(slots=True)
class ImportDepot(StreamCommand):
    update: Depot

    @property
    def stream_id(self) -> str:
        return self.update.depot_id


def decide(before: Depot | None, command: ImportDepot, context: Context) -> list[Event]:
    after = updated(before, command.update) if before else command.update
    if after == before:
        return []
    return [DepotImported(at=context.now, depot=after)]


def evolve(event: Event) -> Depot:
    """Each event holds the whole depot."""
    assert isinstance(event, DepotImported)
    return event.depot
