"""A lesson's stream: an operator proposes it, and an admin confirms or revokes it."""

from dataclasses import dataclass
from datetime import datetime

from playbook.hints import did_you_mean
from playbook.schema import Policy
from rules import events as e
from rules.commands import RefusedError, StaleError
from rules.frozen import Frozen
from rules.lessons.lesson import Lesson
from rules.streams import StreamCommand


class Taught(Frozen):
    lesson: Lesson
    by: str
    at: datetime
    confirmed_by: str | None = None


class LessonState(Frozen):
    """A proposal changes nothing until it is confirmed, even where it would replace a lesson that stands."""

    standing: Taught | None = None
    proposed: Taught | None = None


@dataclass(slots=True)
class LessonCommand(StreamCommand):
    lesson_id: str
    by: str

    @property
    def stream_id(self) -> str:
        return self.lesson_id


@dataclass(slots=True)
class ProposeLesson(LessonCommand):
    lesson: Lesson


@dataclass(slots=True)
class ConfirmLesson(LessonCommand):
    reason: str | None = None  # as it was shown, where it must not have changed since


@dataclass(slots=True)
class RevokeLesson(LessonCommand):
    """Turns down the proposal if there is one, and else revokes what stands."""


def decide(state: LessonState, command: LessonCommand, now: datetime, policy: Policy) -> list[e.Event]:
    if isinstance(command, ProposeLesson):
        check_reason(command.lesson.reason, policy)
        return [e.LessonProposed(at=now, lesson=command.lesson, by=command.by)]
    if isinstance(command, ConfirmLesson):
        if state.proposed is None or command.reason not in (None, state.proposed.lesson.reason):
            raise StaleError("That lesson no longer waits to be confirmed as it was shown.")
        return [e.LessonConfirmed(at=now, by=command.by)]
    if isinstance(command, RevokeLesson):
        if state == LessonState():
            raise StaleError("There is no such lesson.")
        return [e.LessonRevoked(at=now, by=command.by)]
    raise TypeError(f"A lesson takes no {type(command).__name__}.")


def evolve(state: LessonState, event: e.Event) -> LessonState:
    if isinstance(event, e.LessonProposed):
        return state.but(proposed=Taught(lesson=event.lesson, by=event.by, at=event.at))
    if isinstance(event, e.LessonConfirmed):
        assert state.proposed
        return LessonState(standing=state.proposed.but(confirmed_by=event.by))
    if isinstance(event, e.LessonRevoked):
        return state.but(proposed=None) if state.proposed else LessonState()
    raise TypeError(f"A lesson has no event {event.name}.")


def teachable_reasons(policy: Policy) -> list[str]:
    return [name for name, reason in policy.reasons.items() if reason.in_notes]


def check_reason(reason: str, policy: Policy) -> None:
    if reason not in teachable_reasons(policy):
        hint = did_you_mean(reason[:48], teachable_reasons(policy))
        raise RefusedError(f"{reason[:48]!r} is not a reason in the policy{hint}.")
