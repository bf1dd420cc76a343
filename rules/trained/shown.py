"""What the trained readers are shown of a text, whatever kind of text it is."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rules.trained.meanings import Floats

FLAGGED = 2  # in a word's vector, beside its meaning

_LONGEST_SPELLING = 24


class Shown(NamedTuple):
    group: int  # which of the circumstances it was written in
    words: tuple[str, ...]  # the first and last are only marks, so that each of the others has two neighbours
    features: set[str]  # of the whole text


class Traits(NamedTuple):
    """What is known of a word, in one kind of text."""

    features: Callable[[str], Iterable[str]]
    vector: Callable[[str], Floats]
    groups: int


def runs_of_letters(word: str, sizes: Iterable[int], mark: str = "") -> Iterator[str]:
    """They carry over to typos and new words."""
    padded = f"<{word[:_LONGEST_SPELLING]}>"
    for size in sizes:
        yield from (f"#{mark}{padded[at : at + size]}" for at in range(len(padded) - size + 1))
