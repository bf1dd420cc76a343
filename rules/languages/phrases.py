"""Load a language's phrases.

A phrase is a regular expression over plain words, with three conveniences: `{name}` stands for any phrase in the list
of that name, accents are optional, and brackets never capture.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from rules.languages.words import without_accents

_FOLDER = files("rules.languages")
_UMLAUTS = str.maketrans({"ä": "(ae?)", "ö": "(oe?)", "ü": "(ue?)", "ß": "ss"})
_NOTHING = "(?!)"


@cache
def languages() -> tuple[str, ...]:
    """English first, since it is tried first where nobody has said which language a text is in."""
    found = [entry.name for entry in _FOLDER.iterdir() if entry.joinpath("days.toml").is_file()]
    return tuple(sorted(found, key=lambda language: (language != "en", language)))


class Phrases:
    """One data file of one language, with the lists that `any.toml` shares among all of them."""

    def __init__(self, language: str, topic: str) -> None:
        self._shared = _read("any.toml")[topic]
        self.data = _read(language, f"{topic}.toml")
        self._compiled: dict[str, re.Pattern[str]] = {}

    def listed(self, name: str) -> list[str]:
        return [*self.data.get(name, ()), *self._shared.get(name, ())]

    def pattern(self, name: str) -> re.Pattern[str]:
        """Matches any phrase in the list, as whole words."""
        if name not in self._compiled:
            self._compiled[name] = self.compile(self._any_of(name))
        return self._compiled[name]

    def any_in(self, names: Iterable[str]) -> re.Pattern[str]:
        """Matches any phrase in any of these lists. It captures nothing, so they may use the same names for groups."""
        phrase = self._expand("|".join(map(self._any_of, names)))
        return self.compile(re.sub(r"\(\?P<\w+>", "(", phrase))

    def compile(self, phrase: str) -> re.Pattern[str]:
        expanded = without_accents(self._expand(phrase).translate(_UMLAUTS))
        uncaptured = re.sub(r"(?<!\\)\((?!\?)", "(?:", expanded)
        return re.compile(rf"(?<!\S)(?:{uncaptured})(?!\S)")

    def _any_of(self, name: str) -> str:
        return "|".join(self.listed(name)) or _NOTHING

    def _expand(self, phrase: str) -> str:
        return re.sub(r"\{([a-z_]+)\}", lambda name: f"({self._expand(self._known(name[1]))})", phrase)

    def _known(self, name: str) -> str:
        if name not in self.data and name not in self._shared:
            raise KeyError(f"no list of phrases is called {name}")
        return self._any_of(name)


@cache
def phrases(language: str, topic: str) -> Phrases:
    return Phrases(language, topic)


def _read(*path: str) -> dict[str, Any]:
    return tomllib.loads(_FOLDER.joinpath(*path).read_text(encoding="utf-8"))
