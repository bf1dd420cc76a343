"""A notice: a work order about something other than a shipment."""

from collections.abc import Sequence

from ledger.core.bulk import Row
from ledger.core.kind import Change, StreamKind
from ledger.core.writes import Writes
from ledger.projections.work_orders import order_row
from ledger.tables.log import Stream
from ledger.tables.projections import notices, work_orders
from playbook.schema import Policy
from rules.cases.react import Job, react
from rules.commands import Context
from rules.events import Event
from rules.notices.decide import NoticeCommand, decide
from rules.notices.state import Notice, evolve, is_notice_id
from rules.streams import StreamCommand


class Notices(StreamKind[Notice, NoticeCommand]):
    name = Stream.NOTICE
    heads = notices
    projections = (work_orders,)

    def takes(self, command: StreamCommand) -> bool:
        return isinstance(command, NoticeCommand) and is_notice_id(command.stream_id)

    def initial(self, stream_id: str) -> Notice:
        return Notice(stream_id)

    def decide(self, state: Notice, command: NoticeCommand, context: Context, policy: Policy) -> Sequence[Event]:
        return decide(state, command, context.now, policy)

    def evolve(self, state: Notice, event: Event) -> Notice:
        return evolve(state, event)

    def react(self, event: Event) -> Sequence[Job]:
        """A work order is published, timed and alerted alike, whatever it is about."""
        return react(event)

    def head_row(self, stream_id: str, version: int, state: Notice) -> Row:
        return {"notice_id": stream_id, "version": version}

    def project(self, writes: Writes, change: Change[Notice]) -> None:
        notice = change.after
        if notice.order and notice.order is not change.before.order:
            writes.put(work_orders, order_row(change.stream_id, change.version, notice.revision, notice.order))
