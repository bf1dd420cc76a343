"""A lesson."""

from collections.abc import Sequence

from ledger.core.bulk import Row
from ledger.core.kind import StreamKind
from ledger.tables.log import Stream
from ledger.tables.projections import lessons
from playbook.schema import Policy
from rules.commands import Context
from rules.events import Event
from rules.lessons.stream import LessonCommand, LessonState, decide, evolve


class Lessons(StreamKind[LessonState, LessonCommand]):
    name = Stream.LESSON
    commands = LessonCommand
    heads = lessons

    def initial(self, stream_id: str) -> LessonState:
        return LessonState()

    def decide(self, state: LessonState, command: LessonCommand, context: Context, policy: Policy) -> Sequence[Event]:
        return decide(state, command, context.now, policy)

    def evolve(self, state: LessonState, event: Event) -> LessonState:
        return evolve(state, event)

    def head_row(self, stream_id: str, version: int, state: LessonState) -> Row:
        return {"lesson_id": stream_id, "version": version, "data": state.model_dump_json(exclude_defaults=True)}
