"""One incident, as its events leave it."""

from datetime import datetime
from typing import NamedTuple

from rules import events as e
from rules.notices import state as notices
from rules.notices.state import Notice
from rules.terms import DESK, Stage

STREAM_PREFIX = f"{DESK}incident:"


class Incident(NamedTuple):
    notice: Notice  # its work order, under the id of its stream
    latest: e.IncidentChanged | None = None
    opened_at: datetime | None = None

    @property
    def incident_id(self) -> str:
        return self.notice.notice_id.removeprefix(STREAM_PREFIX)

    @property
    def stage(self) -> Stage | None:
        return self.latest.stage if self.latest else None


def stream_of(incident_id: str) -> str:
    return STREAM_PREFIX + incident_id


def is_incident_id(stream_id: str) -> bool:
    return stream_id.startswith(STREAM_PREFIX)


def evolve(incident: Incident, event: e.Event) -> Incident:
    notice = notices.evolve(incident.notice, event)
    if isinstance(event, e.IncidentChanged):
        return Incident(notice, event, incident.opened_at or event.at)
    return incident._replace(notice=notice)
