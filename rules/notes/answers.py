"""One way to read a note."""

from typing import NamedTuple


class Answer(NamedTuple):
    reasons: frozenset[str]  # empty when the note adds nothing to its status
    hours: float | None  # the length of a delay
    chance: float


ADDS_NOTHING = (Answer(frozenset(), None, 1.0),)
