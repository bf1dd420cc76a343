"""Read lessons, and the decisions that one would bear on."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from ledger.tables.projections import decisions, lessons, work_orders
from rules.commands import Digest
from rules.lessons.keys import lesson_digest
from rules.lessons.lesson import Lesson
from rules.lessons.stream import LessonState


class Reach(NamedTuple):
    """The cases that a lesson would change."""

    waiting: list[str]  # their shipments
    past: int


def all_lessons(connection: Connection) -> dict[str, LessonState]:
    """By id, without those that have been revoked."""
    rows = connection.execute(select(lessons).where(lessons.c.version > 0).order_by(lessons.c.lesson_id))
    states = {row.lesson_id: LessonState.model_validate_json(row.data) for row in rows}
    return {lesson_id: state for lesson_id, state in states.items() if state.standing or state.proposed}


def lessons_version(connection: Connection) -> int:
    """It rises with every change to any lesson."""
    return connection.scalar(select(func.sum(lessons.c.version))) or 0


def reach_of(connection: Connection, lesson: Lesson, digest: Digest) -> Reach:
    decision, order = decisions.c, work_orders.c
    column = decision.text_digest if lesson.fingerprint else decision.code_digest
    matches: ColumnElement[bool] = column == lesson_digest(lesson.key, digest)
    would_change = (decision.reason != lesson.reason) | (decision.person == "decides")
    cases = select(decision.case_id).where(matches, would_change)

    is_waiting = (order.closed_at.is_(None), order.blocking, order.case_id.in_(cases))
    waiting = sorted(connection.scalars(select(order.shipment_id).where(*is_waiting)))
    total = connection.scalar(select(func.count()).select_from(cases.distinct().subquery())) or 0
    return Reach(waiting, total - len(waiting))
