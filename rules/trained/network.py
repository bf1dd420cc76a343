"""The reader of meaning: a small network that looks at each word's meaning beside those of its neighbours."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rules.trained.meanings import Floats
from rules.trained.shown import Shown, Traits


class Layers(NamedTuple):
    blend: Floats  # from all that is known of a word to a shorter vector
    detectors: Floats  # from three such vectors in a row to how strongly each pattern is there
    thresholds: Floats  # for each group and each pattern
    votes: Floats  # from the strongest match of each pattern to a score for each label
    leanings: Floats  # for each group and each label


class Network:
    def __init__(self, layers: Layers, traits: Traits) -> None:
        self.layers = layers
        self._traits = traits
        self._by_place = np.hstack(np.split(layers.detectors, 3))
        self._matches = lru_cache(maxsize=2_048)(self._match)

    def scores(self, text: Shown) -> Floats:
        words = np.array([self._matches(word) for word in text.words])
        strongest = (words[:-2, 0] + words[1:-1, 1] + words[2:, 2]).max(axis=0)
        found = np.maximum(strongest + self.layers.thresholds[text.group], 0)
        scores: Floats = times(found, self.layers.votes) + self.layers.leanings[text.group]
        return scores

    def _match(self, word: str) -> Floats:
        """What the word adds to each pattern as the first, second and third of three."""
        return times(times(self._traits.vector(word), self.layers.blend), self._by_place).reshape(3, -1)


def times(vector: Floats, matrix: Floats) -> Floats:
    """`@` would wake a thread on every core, which costs several times more than a product this small."""
    product: Floats = np.einsum("i,ij", vector, matrix)
    return product
