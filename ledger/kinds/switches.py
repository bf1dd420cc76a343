"""A switch: a phone's STOP, a paused channel, or the stop on all sending."""

from collections.abc import Sequence

from ledger.core.bulk import Row
from ledger.core.kind import StreamKind
from ledger.tables.log import Stream
from ledger.tables.projections import switches
from playbook.schema import Policy
from rules.commands import Context
from rules.events import Event
from rules.reference.switches import SetSwitch, Switch, decide, evolve


class Switches(StreamKind[Switch, SetSwitch]):
    name = Stream.SWITCH
    commands = SetSwitch
    heads = switches

    def initial(self, stream_id: str) -> Switch:
        return Switch()

    def decide(self, state: Switch, command: SetSwitch, context: Context, policy: Policy) -> Sequence[Event]:
        return decide(state, command, context)

    def evolve(self, state: Switch, event: Event) -> Switch:
        return evolve(event)

    def head_row(self, stream_id: str, version: int, state: Switch) -> Row:
        return {"name": stream_id, "version": version, "is_on": state.is_on, "reason": state.reason}
