"""Which role the exam supports. Each setup is compared with the readers note by note, so luck in the notes cancels."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

from agents.roles import Role
from evaluation.exam.marking import Marked, Setup
from evaluation.scoring.grading import Grade
from rules.frozen import Frozen

MOST_FALLBACKS = 0.1
MOST_DEFERRALS_FOR_A_CATCH = 5
_BY_CHANCE = 0.05


class Recommendation(Frozen):
    role: Role
    because: str


class _Change(NamedTuple):
    """Notes that have a grade under a setup and not under the readers alone, and the reverse."""

    more: int
    fewer: int

    @property
    def is_surely_a_fall(self) -> bool:
        """By a one-sided sign test."""
        changed = self.more + self.fewer
        ways = sum(comb(changed, count) for count in range(self.more + 1))
        return bool(ways / 2**changed < _BY_CHANCE)


def recommend(marks: Sequence[Marked]) -> Recommendation:
    fallbacks = sum(each.attempts[Setup.SETTLE].fell_back for each in marks)
    if fallbacks > MOST_FALLBACKS * len(marks):
        because = f"It gave no usable answer on {fallbacks} of {len(marks)} notes. Run `parceldesk doctor`."
        return Recommendation(role=Role.SHADOW, because=because)

    silent = _change(marks, Setup.SETTLE, Grade.SILENT)
    deferred = _change(marks, Setup.SETTLE, Grade.DEFERRED)
    settling = f"Settling, it {_in_words(silent, deferred)}."
    if silent.more <= silent.fewer and deferred.is_surely_a_fall:
        return Recommendation(role=Role.SETTLE, because=settling)

    silent = _change(marks, Setup.DOUBT, Grade.SILENT)
    deferred = _change(marks, Setup.DOUBT, Grade.DEFERRED)
    doubting = f"{settling} Only raising doubt, it {_in_words(silent, deferred)}."
    if silent.is_surely_a_fall and deferred.more <= MOST_DEFERRALS_FOR_A_CATCH * silent.fewer:
        return Recommendation(role=Role.DOUBT, because=doubting)
    return Recommendation(role=Role.SHADOW, because=f"{doubting} Neither is a clear gain on the readers alone.")


def _change(marks: Sequence[Marked], setup: Setup, grade: Grade) -> _Change:
    before = {place for place, each in enumerate(marks) if each.grade(Setup.READERS) is grade}
    after = {place for place, each in enumerate(marks) if each.grade(setup) is grade}
    return _Change(more=len(after - before), fewer=len(before - after))


def _in_words(silent: _Change, deferred: _Change) -> str:
    return (
        f"removed {silent.fewer} of the readers' silent errors and added {silent.more}, "
        f"and removed {deferred.fewer} of their deferrals and added {deferred.more}"
    )
