"""Phrases of word choices and short gaps, matched against a note without backtracking."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from rules.notes.wordlists import forms, kinds
from rules.notes.words import BREAK, Words


class Slot(NamedTuple):
    choices: frozenset[str]
    gap: int  # how many other words may come before it
    crosses_clauses: bool


class Phrase(NamedTuple):
    heading: str
    text: str
    slots: tuple[Slot, ...]


class Match(NamedTuple):
    phrase: Phrase
    places: tuple[int, ...]


class PhraseBook:
    """Each phrase is filed under the words of one slot, so a note costs only as much as the words it has."""

    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        by_slot: dict[frozenset[str], list[Phrase]] = defaultdict(list)
        for heading, text in entries:
            phrase = Phrase(heading, text, tuple(_slots(text)))
            by_slot[min((slot.choices for slot in phrase.slots), key=_commonness)].append(phrase)
        self._by_word: dict[str, list[Phrase]] = defaultdict(list)
        for choices, phrases in by_slot.items():
            for word in choices:
                self._by_word[word] += phrases

    def matches(self, words: Words) -> Iterator[Match]:
        present = set(words)
        for phrase in {id(phrase): phrase for word in words for phrase in self._by_word.get(word, ())}.values():
            for slot in phrase.slots:
                if present.isdisjoint(slot.choices):
                    break
            else:
                yield from _matches(phrase, words)


def _matches(phrase: Phrase, words: Words) -> Iterator[Match]:
    # One path is kept for each place that the phrase has reached, which bounds the work by the note's length.
    first, *rest = phrase.slots
    paths: dict[int, tuple[int, ...]] = {at: (at,) for at, word in enumerate(words) if word in first.choices}
    for slot in rest:
        paths = {at: (*path, at) for last, path in paths.items() for at in _next_places(slot, words, last)}
    return (Match(phrase, path) for path in paths.values())


def _next_places(slot: Slot, words: Words, last: int) -> Iterator[int]:
    for at, word in enumerate(words[last + 1 : last + 2 + slot.gap], last + 1):
        if word in slot.choices:
            yield at
        if word == BREAK and not slot.crosses_clauses:
            return


def _slots(text: str) -> Iterator[Slot]:
    gap = "~0"
    for part in text.split():
        if part.startswith("~"):
            gap = part
        else:
            yield Slot(_choices(part), int(gap.lstrip("~")), gap.startswith("~~"))
            gap = "~0"


@cache
def _choices(part: str) -> frozenset[str]:
    return frozenset().union(*(forms(entry, kinds()) for entry in part.split("|")))


@cache
def _commonness(choices: frozenset[str]) -> tuple[bool, bool, int]:
    return BREAK in choices, not choices.isdisjoint(kinds()["common"]), len(choices)
