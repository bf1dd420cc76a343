"""An incident, with its one work order."""

from collections.abc import Sequence

from ledger.core.bulk import Row
from ledger.core.kind import Change, StreamKind
from ledger.core.writes import Writes
from ledger.projections.work_orders import order_row
from ledger.tables.log import Stream
from ledger.tables.projections import incidents, work_orders
from playbook.schema import Policy
from rules.cases.react import Job, react
from rules.commands import Context
from rules.events import Event
from rules.incidents.commands import IncidentCommand
from rules.incidents.decide import decide
from rules.incidents.state import Incident, evolve, is_incident_id
from rules.notices.decide import NoticeCommand
from rules.notices.state import Notice
from rules.streams import StreamCommand

Asked = IncidentCommand | NoticeCommand


class Incidents(StreamKind[Incident, Asked]):
    name = Stream.INCIDENT
    heads = incidents
    projections = (work_orders,)

    def takes(self, command: StreamCommand) -> bool:
        return isinstance(command, Asked) and is_incident_id(command.stream_id)

    def initial(self, stream_id: str) -> Incident:
        return Incident(Notice(stream_id))

    def decide(self, state: Incident, command: Asked, context: Context, policy: Policy) -> Sequence[Event]:
        return decide(state, command, context.now, policy)

    def evolve(self, state: Incident, event: Event) -> Incident:
        return evolve(state, event)

    def react(self, event: Event) -> Sequence[Job]:
        return react(event)

    def head_row(self, stream_id: str, version: int, state: Incident) -> Row:
        latest = state.latest
        assert latest
        return {
            "stream_id": stream_id,
            "version": version,
            "incident_id": state.incident_id,
            "stage": latest.stage,
            "reason": latest.reason,
            "scope": latest.scope.model_dump_json(exclude_defaults=True),
            "until": latest.until.isoformat(),
            "declared_by": latest.by,
            "opened_at": state.opened_at,
            "changed_at": latest.at,
        }

    def project(self, writes: Writes, change: Change[Incident]) -> None:
        notice = change.after.notice
        if notice.order and notice.order is not change.before.notice.order:
            writes.put(work_orders, order_row(change.stream_id, change.version, notice.revision, notice.order))
