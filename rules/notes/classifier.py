"""The second reader: logistic regression on words, word pairs and letter n-grams, one score for each label."""

import gzip
import json
import struct
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from playbook.vocabulary import DELIVERED_STATUSES, EXCEPTION_STATUSES, Status
from rules.notes.labels import LABELS
from rules.notes.wordlists import kinds
from rules.notes.words import Words, negated_places

WEIGHTS = Path(__file__).with_name("weights.gz")
SCALE = 100  # weights are stored as whole hundredths

# A row of weights is held as one long integer with a 32-bit lane for each label, so that adding rows is a plain
# `sum`. That is faster than numpy at this size and saves importing it. The offset keeps every lane positive.
_LANES = struct.Struct(f"<{len(LABELS)}I")
_HALF = 1 << 31
_OFFSET = int.from_bytes(_LANES.pack(*[_HALF] * len(LABELS)), "little")
_STORED = struct.Struct(f"<{len(LABELS)}h")


class Classifier:
    def __init__(self, saved: bytes) -> None:
        """`saved` is a line of JSON, a line of feature names, then a row of 16-bit weights for each."""
        header, names, self._table = gzip.decompress(saved).split(b"\n", 2)
        self.trained_on: str = json.loads(header)["trained_on"]
        self._places = {name: place for place, name in enumerate(names.decode().split("\t"))}
        self._row = cache(self._unpack)
        self._word_row = lru_cache(maxsize=65_536)(self._add_up)

    def log_odds(self, status: Status, words: Words) -> dict[str, float]:
        marked = mark_negation(words)
        whole = self._places.keys() & note_features(status, marked)
        total = _OFFSET + sum(map(self._word_row, set(marked))) + sum(map(self._row, whole))
        lanes = _LANES.unpack(total.to_bytes(_LANES.size, "little"))
        return {label: (lane - _HALF) / SCALE for label, lane in zip(LABELS, lanes, strict=True)}

    def knows(self, word: str) -> bool:
        return word in self._places

    def _add_up(self, word: str) -> int:
        return sum(self._row(feature) for feature in word_features(word) if feature in self._places)

    def _unpack(self, feature: str) -> int:
        weights = _STORED.unpack_from(self._table, self._places[feature] * _STORED.size)
        return sum(weight << 32 * lane for lane, weight in enumerate(weights) if weight)


@cache
def shipped() -> Classifier:
    return Classifier(WEIGHTS.read_bytes())


def pack(trained_on: str, rows: dict[str, list[int]]) -> bytes:
    lines = [json.dumps({"trained_on": trained_on}).encode(), "\t".join(rows).encode()]
    return gzip.compress(b"\n".join([*lines, b"".join(_STORED.pack(*row) for row in rows.values())]), mtime=0)


def mark_negation(words: Words) -> Words:
    negated = negated_places(words)
    return tuple("!" + word if at in negated else word for at, word in enumerate(words)) if negated else words


def note_features(status: Status, marked: Words) -> list[str]:
    group = status if status in EXCEPTION_STATUSES else "DELIVERED" if status in DELIVERED_STATUSES else "ROUTINE"
    return ["ALWAYS", str(group), *map(" ".join, pairwise(marked))]


def word_features(word: str) -> Iterator[str]:
    """The word, the kinds that it belongs to, and its runs of letters, which carry over to typos and new words."""
    yield word
    bare = word.removeprefix("!")
    negation = word.removesuffix(bare)
    yield from (f"@{negation}{kind}" for kind in _kinds_by_word().get(bare, ()))
    padded = f"<{bare[:20]}>"
    for size in (3, 4, 5) if not negation else (4,):
        yield from (f"#{negation}{padded[at : at + size]}" for at in range(len(padded) - size + 1))


@cache
def _kinds_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for kind, words in kinds().items():
        for word in words:
            found.setdefault(word, []).append(kind)
    return found
