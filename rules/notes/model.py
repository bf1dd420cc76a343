"""What the trained readers make of a note's words, and the weights that they have learnt for notes."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from rules.notes.clues import GROUPS, Clues
from rules.notes.wordlists import kinds, kinds_of
from rules.notes.words import BREAK, NAME, NUMBER
from rules.trained.meanings import FOLDER, Floats, meanings
from rules.trained.model import Model, load
from rules.trained.shown import FLAGGED, Shown, Traits, runs_of_letters

WEIGHTS = FOLDER / "notes.npz"

Reasons = frozenset[str]

_MARKS = (BREAK, NUMBER, NAME)


def shown(clues: Clues) -> Shown:
    found = (f"={reason}:{evidence.name}" for reason, evidence in clues.findings.labels.items())
    features = {"ALWAYS", clues.group, *found, *map(" ".join, pairwise(clues.words))}
    return Shown(GROUPS.index(clues.group), clues.words, features)


def _features_of(word: str) -> Iterator[str]:
    """The word, the kinds that it belongs to, and its runs of letters."""
    yield word
    bare = word.removeprefix("!")
    negation = word.removesuffix(bare)
    yield from (f"@{negation}{kind}" for kind in kinds_of(bare))
    yield from runs_of_letters(bare, (4,) if negation else (3, 4, 5), negation)


def _vector_of(word: str) -> Floats:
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
        vector[len(meaning) + _flag_places()[flag]] = FLAGGED
    return vector


@cache
def _flag_places() -> dict[str, int]:
    flags = ["negated", "unknown", *_MARKS, *(f"@{kind}" for kind in kinds())]
    return {flag: place for place, flag in enumerate(flags)}


TRAITS = Traits(_features_of, _vector_of, len(GROUPS))


@cache
def shipped() -> Model:
    return load(WEIGHTS, TRAITS)


def on_any_scan(model: Model) -> Reasons:
    """The reasons that could spoil a routine scan, in the policy that it was trained with."""
    return frozenset(model.about["on_any_scan"])
