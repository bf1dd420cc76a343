"""What the trained readers are shown of a scan."""

from typing import NamedTuple

from playbook.vocabulary import DELIVERED_STATUSES, EXCEPTION_STATUSES, Status
from rules.notes.lexicon import Findings, look_up, topics_for
from rules.notes.words import Words, negated_places, split_routine, split_words

DELIVERY = "DELIVERY"
ROUTINE = "ROUTINE"
GROUPS = (*sorted(status.value for status in EXCEPTION_STATUSES), DELIVERY, ROUTINE)


class Clues(NamedTuple):
    group: str  # one of GROUPS
    words: Words  # a negated word starts with "!"
    findings: Findings


def words_of(status: Status, note: str) -> Words:
    return split_words(note) if status in EXCEPTION_STATUSES else split_routine(note)


def clues_from(status: Status, words: Words) -> Clues:
    negated = negated_places(words)
    marked = tuple("!" + word if at in negated else word for at, word in enumerate(words))
    return Clues(group_of(status), marked, look_up(words, topics_for(status)))


def group_of(status: Status) -> str:
    if status in EXCEPTION_STATUSES:
        return status.value
    return DELIVERY if status in DELIVERED_STATUSES else ROUTINE
