"""A vector for each common word of eight languages. Words that mean the same have much the same vector."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).with_name("weights")
WORDS = FOLDER / "words.txt"
VECTORS = FOLDER / "meanings.npy"
SCALE = 32  # a vector is stored as whole numbers, this many times its size

Floats = NDArray[np.float32]

_SHORTEST_PART = 5
_LONGEST_WORD = 40


class Meanings:
    def __init__(self, words: list[str], vectors: NDArray[np.int8]) -> None:
        self._places = dict(zip(words, range(len(words)), strict=True))
        self._vectors = vectors

    def knows(self, word: str) -> bool:
        return bool(self._parts(word))

    def of(self, word: str) -> Floats:
        """All zeros for a word that is not known."""
        places = self._parts(word)
        total: Floats = self._vectors[places].sum(axis=0, dtype=np.float32)
        return total / np.float32(SCALE * max(len(places), 1))

    def _parts(self, word: str) -> list[int]:
        """The word, or else its longest known start and end, as in "Zustellfahrzeug" or a rare inflection."""
        if word in self._places:
            return [self._places[word]]
        if len(word) > _LONGEST_WORD:
            return []
        sizes = range(len(word) - 1, _SHORTEST_PART - 1, -1)
        start = next((word[:size] for size in sizes if word[:size] in self._places), "")
        end = next((word[-size:] for size in sizes if word[-size:] in self._places), "")
        if 3 * (len(start) + len(end)) < 2 * len(word):
            return []
        return [self._places[part] for part in (start, end) if part]


@cache
def meanings() -> Meanings:
    _credit, words = WORDS.read_text(encoding="utf-8").split("\n\n")
    return Meanings(words.split(), np.asarray(np.load(VECTORS, mmap_mode="r")))
