"""Propose, confirm and revoke lessons, and apply one to what is waiting."""

import json
from typing import Any, NamedTuple

from ledger.core.intake import Intake
from ledger.core.rejections import StoredRejection, stored_rejections
from ledger.core.retrying import Fate, retry_in_batches
from ledger.core.store import Ledger
from ledger.queries.lessons import Reach, all_lessons, reach_of
from playbook.carriers import Meaning
from playbook.reasons import INFORMATIONAL
from playbook.vocabulary import EXCEPTION_STATUSES
from rules.cases.giving_reasons import unread_exception
from rules.commands import GiveReason, RefusedError
from rules.lessons.keys import is_a_code, lesson_digest
from rules.lessons.lesson import Lesson, fingerprint_of, key_of_code
from rules.lessons.stream import ConfirmLesson, LessonState, ProposeLesson, RevokeLesson
from rules.normalise import UnreadableError

_BATCH = 100


class Unread(NamedTuple):
    """What a lesson could be taught about."""

    carrier: str | None
    code: str | None
    note: str = ""
    example: tuple[str, int] | None = None

    def by_code(self, meaning: Meaning) -> Lesson:
        if not is_a_code(self.code):
            raise RefusedError("There is no carrier's code here to remember.")
        reason = meaning.reason or INFORMATIONAL
        return Lesson(reason=reason, carrier=self.carrier, code=self.code, status=meaning.status, example=self.example)

    def by_text(self, reason: str) -> Lesson:
        fingerprint = fingerprint_of(self.note)
        if fingerprint is None:
            raise RefusedError("There is no text here to remember.")
        return Lesson(reason=reason, fingerprint=fingerprint, example=self.example)


class Effect(NamedTuple):
    cases: int = 0
    rows: int = 0  # rejected ones, now taken


def unread_scan(ledger: Ledger, shipment_id: str) -> Unread | None:
    dossier = ledger.dossiers([shipment_id])[shipment_id]
    exception = unread_exception(dossier.state)
    if exception is None:
        return None
    note, example = dossier.note_of(exception.scan_version), (shipment_id, exception.scan_version)
    return Unread(dossier.state.parcel.carrier, exception.code, note, example)


def unread_row(intake: Intake, rejected: StoredRejection) -> Unread | None:
    """A rejected scan whose code is not known."""
    if rejected.kind != "scans" or not rejected.cause.startswith("status_code") or "is not known" not in rejected.cause:
        return None
    try:
        carrier, code = intake.normaliser.code_in(json.loads(rejected.content))
    except (ValueError, TypeError, UnreadableError):
        return None
    return Unread(carrier, code) if is_a_code(code) else None


def reach(ledger: Ledger, lesson: Lesson) -> Reach:
    with ledger.reading() as connection:
        return reach_of(connection, lesson, ledger.digest)


def rejected_rows(intake: Intake, lesson: Lesson) -> list[str]:
    """The ids of those that this lesson would let in, oldest first."""
    if lesson.code is None:
        return []
    with intake.ledger.reading() as connection:
        stored = stored_rejections(connection)
    unread = {each.rejection_id: unread_row(intake, each) for each in reversed(stored)}
    return [key for key, row in unread.items() if row and key_of_code(row.carrier, row.code or "") == lesson.key]


def lessons(ledger: Ledger) -> dict[str, LessonState]:
    with ledger.reading() as connection:
        return all_lessons(connection)


def propose(ledger: Ledger, lesson: Lesson, by: str) -> None:
    ledger.execute(ProposeLesson(lesson.lesson_id, by, lesson))


def confirm(intake: Intake, lesson_id: str, by: str, apply: bool, reason: str | None = None) -> Effect:
    """Its rejected rows are always retried. Waiting cases are settled only if `apply` says so."""
    ledger = intake.ledger
    ledger.execute(ConfirmLesson(lesson_id, by, reason))
    standing = lessons(ledger)[lesson_id].standing
    assert standing
    rows = rejected_rows(intake, standing.lesson)
    intake.lessons.refresh()
    taken = sum(each.fate is Fate.TAKEN for each in retry_in_batches(intake, rows).values())
    return Effect(_settle_waiting(ledger, standing.lesson, by) if apply else 0, taken)


def revoke(intake: Intake, lesson_id: str, by: str) -> None:
    intake.ledger.execute(RevokeLesson(lesson_id, by))
    intake.lessons.refresh()


def as_policy(ledger: Ledger) -> dict[str, Any]:
    """The keys of a policy file that would read scans as the standing lessons do."""
    keys: dict[str, Any] = {}
    for state in lessons(ledger).values():
        if state.standing is None:
            continue
        lesson = state.standing.lesson
        # A routine status already says that nothing is wrong, and must go on moving the parcel.
        says_it_all = lesson.reason == INFORMATIONAL and lesson.status not in EXCEPTION_STATUSES
        meaning = str(Meaning(status=lesson.status, reason=None if says_it_all else lesson.reason))
        if lesson.fingerprint:
            keys.setdefault("known_texts", {})[lesson.fingerprint] = lesson.reason
        elif lesson.carrier:
            keys.setdefault("carriers", {}).setdefault(lesson.carrier, {"codes": {}})["codes"][lesson.code] = meaning
        else:
            keys.setdefault("known_codes", {})[lesson.code] = meaning
    return keys


def _settle_waiting(ledger: Ledger, lesson: Lesson, by: str) -> int:
    waiting, settled = reach(ledger, lesson).waiting, 0
    wanted = lesson_digest(lesson.key, ledger.digest)
    for start in range(0, len(waiting), _BATCH):
        dossiers = ledger.dossiers(waiting[start : start + _BATCH], with_texts=False)
        unread = {key: unread_exception(dossier.state) for key, dossier in dossiers.items()}
        theirs = [key for key, each in unread.items() if each and wanted in (each.code_digest, each.text_digest)]
        for applied in ledger.apply([GiveReason(key, by, lesson.reason, lesson.lesson_id) for key in theirs]):
            if applied.error and not isinstance(applied.error, RefusedError):
                raise applied.error
            settled += bool(applied.events)
    return settled
