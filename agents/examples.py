"""Labelled notes that are like a given one, which a model is shown beside it. `make train` draws them."""

import csv
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from functools import cache
from itertools import islice
from math import log
from pathlib import Path

import numpy as np

from rules.notes.words import split_words
from rules.trained.meanings import Floats, meanings
from rules.trained.network import times

FILE = Path(__file__).with_name("examples.tsv")
SHOWN = 3


class Examples:
    """Notes are alike by the rare words that they share and by what their words mean, in equal parts."""

    def __init__(self, reasons_by_note: dict[str, str]) -> None:
        self._labelled = list(reasons_by_note.items())
        notes = [sorted(set(split_words(note))) for note in reasons_by_note]
        self._counts = Counter(word for words in notes for word in words)
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, words in enumerate(notes):
            for word in words:
                self._places[word].append(place)
        self._lengths = np.array([self._length(words) for words in notes])
        self._meanings = np.array([self._meaning(words) for words in notes]).T

    def like(self, note: str, reasons: Container[str]) -> dict[str, str]:
        """Each one's reason, likest last. Only those with one of `reasons` are given."""
        words = sorted(set(split_words(note)))
        if not any(word in self._places or meanings().knows(word) for word in words if word.isalpha()):
            return {}
        shared = np.zeros(len(self._labelled))
        for word in words:
            shared[self._places.get(word, [])] += self._rarity(word) ** 2
        likeness = shared / (self._lengths * self._length(words)) + times(self._meaning(words), self._meanings)
        ranked = (self._labelled[place] for place in np.argsort(-likeness, kind="stable"))
        likest = list(islice(((text, reason) for text, reason in ranked if reason in reasons), SHOWN))
        return dict(reversed(likest))

    def _rarity(self, word: str) -> float:
        return log((1 + len(self._labelled)) / (1 + self._counts[word]))

    def _length(self, words: Sequence[str]) -> float:
        return float(np.linalg.norm([self._rarity(word) for word in words])) or 1

    def _meaning(self, words: Sequence[str]) -> Floats:
        total: Floats = np.sum([self._rarity(word) * meanings().of(word) for word in words], axis=0)
        return total / (np.linalg.norm(total) or np.float32(1))


@cache
def examples() -> Examples:
    with FILE.open(encoding="utf-8", newline="") as file:
        return Examples({row["note"]: row["reason"] for row in csv.DictReader(file, dialect="excel-tab")})
