"""The files in lists/, which hold every word that the readers know. docs/notes.md gives their syntax."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("lists")


def sections(name: str) -> Iterator[tuple[str, str]]:
    """Each line of a file, with the `[heading]` that it stands under."""
    heading = ""
    for line in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            yield heading, line


@cache
def kinds() -> dict[str, frozenset[str]]:
    """Words that play the same part in a note, such as every name for a parcel, or share a field of meaning."""
    found: dict[str, frozenset[str]] = {}
    for kind, line in (*sections("kinds"), *sections("fields")):
        found[kind] = found.get(kind, frozenset()).union(*(forms(entry, found) for entry in line.split()))
    return found


def kinds_of(word: str) -> list[str]:
    return _kinds_by_word().get(word, [])


@cache
def _kinds_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for kind, words in kinds().items():
        for word in words:
            found.setdefault(word, []).append(kind)
    return found


def forms(entry: str, known: dict[str, frozenset[str]]) -> frozenset[str]:
    if entry.startswith("@"):
        return known[entry[1:]]
    return frozenset(_inflected(entry[:-1]) if entry.endswith("+") else [entry])


def _inflected(word: str) -> list[str]:
    """English endings, with the dropped g of speech, or Spanish gender and number. Non-words do no harm."""
    if word.endswith("o"):
        return [word, word + "s", word[:-1] + "a", word[:-1] + "as"]
    stem = word.removesuffix("e")
    doubled = len(word) > 2 and word[-1] in "bgmnpt" and word[-2] in "aeiou" and word[-3] not in "aeiou"
    stems = [stem] if not doubled else [word + word[-1]] if len(word) < 5 else [stem, word + word[-1]]
    plural = word + ("es" if word.endswith(("s", "sh", "ch", "x", "z")) else "s")
    irregular = [word[:-1] + "ied", word[:-1] + "ies"] if word.endswith("y") else []
    return [word, plural, *irregular, *(stem + ending for stem in stems for ending in ("ed", "ing", "in"))]
