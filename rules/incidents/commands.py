"""What can be asked of an incident."""

from dataclasses import dataclass
from datetime import date

from rules.incidents.scope import Scope
from rules.incidents.state import stream_of
from rules.streams import StreamCommand


@dataclass(slots=True)
class IncidentCommand(StreamCommand):
    incident_id: str

    @property
    def stream_id(self) -> str:
        return stream_of(self.incident_id)


@dataclass(slots=True)
class ProposeIncident(IncidentCommand):
    reason: str
    scope: Scope
    until: date
    delays: int


@dataclass(slots=True)
class DeclareIncident(IncidentCommand):
    reason: str
    scope: Scope
    until: date
    by: str


@dataclass(slots=True)
class SetLastDay(IncidentCommand):
    """Confirms one that is proposed, or moves one that stands."""

    until: date
    by: str


@dataclass(slots=True)
class EndIncident(IncidentCommand):
    """Ends one that stands, or turns down one that is proposed."""

    by: str
