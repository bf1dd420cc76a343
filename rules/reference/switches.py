"""A switch's stream: each time that it was turned on or off."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.commands import Context
from rules.events import Event, SwitchSet
from rules.streams import StreamCommand


class Switch(NamedTuple):
    is_on: bool = False
    reason: str = ""


@dataclass(slots=True)
class SetSwitch(StreamCommand):
    name: str
    on: bool
    reason: str

    @property
    def stream_id(self) -> str:
        return self.name


def decide(switch: Switch, command: SetSwitch, context: Context) -> list[Event]:
    if command.on == switch.is_on:
        return []
    return [SwitchSet(at=context.now, on=command.on, reason=command.reason)]


def evolve(event: Event) -> Switch:
    assert isinstance(event, SwitchSet)
    return Switch(event.on, event.reason)
