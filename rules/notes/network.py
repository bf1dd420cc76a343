"""The reader of meaning: a small network that looks at each word's meaning beside those of its neighbours."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from rules.notes.clues import GROUPS, Clues
from rules.notes.meanings import Floats, meanings
from rules.notes.wordlists import kinds, kinds_of
from rules.notes.words import BREAK, NAME, NUMBER

_MARKS = (BREAK, NUMBER, NAME)
_FLAGGED = 2


class Layers(NamedTuple):
    blend: Floats  # from all that is known of a word to a shorter vector
    detectors: Floats  # from three such vectors in a row to how strongly each pattern is there
    thresholds: Floats  # for each group of statuses and each pattern
    votes: Floats  # from the strongest match of each pattern to a score for each label
    leanings: Floats  # for each group of statuses and each label


class Network:
    def __init__(self, layers: Layers) -> None:
        self.layers = layers
        self._by_place = np.hstack(np.split(layers.detectors, 3))
        self._matches = lru_cache(maxsize=2_048)(self._match)

    def scores(self, clues: Clues) -> Floats:
        group = GROUPS.index(clues.group)
        words = np.array([self._matches(word) for word in clues.words])
        # A note starts and ends with a break, so each of its words has two neighbours.
        strongest = (words[:-2, 0] + words[1:-1, 1] + words[2:, 2]).max(axis=0)
        found = np.maximum(strongest + self.layers.thresholds[group], 0)
        scores: Floats = times(found, self.layers.votes) + self.layers.leanings[group]
        return scores

    def _match(self, word: str) -> Floats:
        """What the word adds to each pattern as the first, second and third of three."""
        return times(times(word_vector(word), self.layers.blend), self._by_place).reshape(3, -1)


def times(vector: Floats, matrix: Floats) -> Floats:
    """`@` would wake a thread on every core, which costs several times more than a product this small."""
    product: Floats = np.einsum("i,ij", vector, matrix)
    return product


def word_vector(word: str) -> Floats:
    """Its meaning, the kinds that it belongs to, and whether it is negated, unknown or only a mark."""
    bare = word.removeprefix("!")
    meaning = meanings().of(bare)
    flags = [f"@{kind}" for kind in kinds_of(bare)]
    if bare != word:
        flags.append("negated")
    if bare in _MARKS:
        flags.append(bare)
    elif not meanings().knows(bare):
        flags.append("unknown")
    vector = np.zeros(len(meaning) + len(_flag_places()), np.float32)
    vector[: len(meaning)] = meaning
    for flag in flags:
        vector[len(meaning) + _flag_places()[flag]] = _FLAGGED
    return vector


@cache
def _flag_places() -> dict[str, int]:
    flags = ["negated", "unknown", *_MARKS, *(f"@{kind}" for kind in kinds())]
    return {flag: place for place, flag in enumerate(flags)}
