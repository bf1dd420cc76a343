"""The reader of wording: a linear model on words, word pairs, runs of letters and what a list of phrases found."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rules.trained.meanings import Floats
from rules.trained.shown import Shown, Traits

SCALE = 40  # a weight is stored as a whole number, this many times its size

_USUAL_LENGTH = 10
_LONG = 40


class Classifier:
    def __init__(self, features: list[str], weights: NDArray[np.int8], traits: Traits) -> None:
        """`weights` has a row for each feature and a column for each label."""
        self.features = features
        self._places = dict(zip(features, range(len(features)), strict=True))
        self.weights = weights
        self._traits = traits
        self._word_places = lru_cache(maxsize=16_384)(self._places_for_word)

    def scores(self, text: Shown) -> Floats:
        places = self._places_of(text.features)
        for word in set(text.words):
            places += self._word_places(word)
        total: Floats = self.weights.take(places, axis=0).sum(axis=0, dtype=np.float32)
        return total * np.float32(loudness(text) / SCALE)

    def knows(self, word: str) -> bool:
        return word in self._places

    def _places_for_word(self, word: str) -> list[int]:
        return self._places_of(self._traits.features(word))

    def _places_of(self, features: Iterable[str]) -> list[int]:
        return [self._places[feature] for feature in features if feature in self._places]


def loudness(text: Shown) -> float:
    """Each word of a short text counts for more."""
    return math.sqrt(_USUAL_LENGTH / min(len(text.words), _LONG))
