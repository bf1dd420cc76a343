"""A text as plain words, each of which remembers where it was typed."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

LONGEST_TEXT = 1_600  # the most that a phone can send

_UNSEEN = re.compile("[\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\u20e3\U0001f3fb-\U0001f3ff]")
_APOSTROPHE = "['‘’`´]"
_WORD = re.compile(
    rf"""
    \d+(?:[./:-]\d+)+(?:[ap]m\b)?               # 10:30 and 03/06 stay whole, so that no part is taken for a choice
    | ^-\d+
    | [:;]-?\)                                  # a smile
    | \b(?:[cdjlmnst]|qu|jusqu){_APOSTROPHE}(?=[^\W\d])   # the l' of l'adresse
    | [^\W_]+(?:{_APOSTROPHE}[^\W\d_]+)*
    | [^\s"“”„«»¡_*'‘’`´] | \*
    | \n
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ALIKE = {"\n": ".", "!": ".", ";": ".", "–": "-", "—": "-", "(": ",", ")": ","}


class Word(NamedTuple):
    text: str  # in lower case, with no accents or apostrophes
    start: int
    end: int
    day: date | None = None


def as_typed(text: str) -> str:
    """The text that a word's `start` and `end` refer to."""
    return unicodedata.normalize("NFKC", _UNSEEN.sub("", text[:LONGEST_TEXT]).replace("´", "'"))[:LONGEST_TEXT]


def without_accents(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def split_words(text: str) -> list[Word]:
    """A sign, such as a comma or a thumbs-down, is a word of its own."""
    return [Word(_plain(found[0]), found.start(), found.end()) for found in _WORD.finditer(as_typed(text))]


def joined(words: Sequence[Word]) -> str:
    """What phrases are matched against."""
    return " ".join(word.text for word in words)


def words_in(found: re.Match[str]) -> slice:
    """Which words a match in their joined text covers."""
    first = found.string.count(" ", 0, found.start())
    return slice(first, first + found[0].count(" ") + 1)


def _plain(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word.lower()
    if word in _ALIKE:
        return _ALIKE[word]
    folded = without_accents(re.sub(_APOSTROPHE, "", word)).casefold()
    if folded == "wed" and not word.isalpha():
        return "we'd"  # not Wednesday
    return folded.replace(" ", "") or "\ufffd"
