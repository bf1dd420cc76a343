"""The reader of wording: a linear model on words, word pairs, runs of letters and what the lexicon found."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rules.notes.clues import Clues
from rules.notes.meanings import Floats
from rules.notes.wordlists import kinds_of

SCALE = 40  # a weight is stored as a whole number, this many times its size

_USUAL_LENGTH = 10
_LONG = 40


class Classifier:
    def __init__(self, features: list[str], weights: NDArray[np.int8]) -> None:
        """`weights` has a row for each feature and a column for each label."""
        self.features = features
        self._places = dict(zip(features, range(len(features)), strict=True))
        self.weights = weights
        self._word_places = lru_cache(maxsize=16_384)(self._places_for_word)

    def scores(self, clues: Clues) -> Floats:
        places = self._places_of(note_features(clues))
        for word in set(clues.words):
            places += self._word_places(word)
        total: Floats = self.weights.take(places, axis=0).sum(axis=0, dtype=np.float32)
        return total * np.float32(loudness(clues) / SCALE)

    def knows(self, word: str) -> bool:
        return word in self._places

    def _places_for_word(self, word: str) -> list[int]:
        return self._places_of(word_features(word))

    def _places_of(self, features: Iterable[str]) -> list[int]:
        return [self._places[feature] for feature in features if feature in self._places]


def loudness(clues: Clues) -> float:
    """Each word of a short note counts for more."""
    return math.sqrt(_USUAL_LENGTH / min(len(clues.words), _LONG))


def note_features(clues: Clues) -> set[str]:
    found = (f"={reason}:{evidence.name}" for reason, evidence in clues.findings.labels.items())
    return {"ALWAYS", clues.group, *found, *map(" ".join, pairwise(clues.words))}


def word_features(word: str) -> Iterator[str]:
    """The word, the kinds that it belongs to, and its runs of letters, which carry over to typos and new words."""
    yield word
    bare = word.removeprefix("!")
    negation = word.removesuffix(bare)
    yield from (f"@{negation}{kind}" for kind in kinds_of(bare))
    padded = f"<{bare[:24]}>"
    for size in (3, 4, 5) if not negation else (4,):
        yield from (f"#{negation}{padded[at : at + size]}" for at in range(len(padded) - size + 1))
