"""The code tables that ship, and the carriers' stock phrases. docs/feeds.md describes the files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from playbook.carriers.entries import Meaning, code_key
from playbook.carriers.names import bundled


class Entry(NamedTuple):
    meaning: Meaning
    vague: bool  # a detail or the text may say more


@dataclass(frozen=True)
class CodeTable:
    entries: Mapping[str, Entry]  # by `code_key`, of a code or of `code/detail`
    details: Mapping[str, Entry]  # for a detail that comes without its code
    digits: int  # a number shorter than this has lost its leading zeros

    def key(self, code: str) -> str:
        key = code_key(code)
        return key.zfill(self.digits) if key.isdigit() else key


class Phrase(NamedTuple):
    pattern: re.Pattern[str]
    meaning: Meaning


@cache
def code_table(name: str) -> CodeTable:
    content = bundled("tables", f"{name.lower().replace(' ', '_')}.yaml")
    entries = dict(_entries(content))
    details: dict[str, Entry] = {}
    for group in content.get("details", ()):
        for detail, entry in _entries(group):
            entries |= {f"{code_key(code)}/{detail}": entry for code in group["under"].split()}
            first = details.setdefault(detail, entry)
            if first.meaning != entry.meaning:
                details[detail] = first._replace(vague=True)
    return CodeTable(entries, details, int(content.get("digits", 0)))


def _entries(group: Mapping[str, Any]) -> Iterator[tuple[str, Entry]]:
    for section in ("codes", "vague"):
        for words, codes in group.get(section, {}).items():
            entry = Entry(Meaning.model_validate(words), vague=section == "vague")
            for code in codes.split():
                yield code_key(code), entry


@cache
def phrases() -> dict[str, list[Phrase]]:
    """By section, in the order in which they are tried."""
    return {section: list(map(_phrase, rows)) for section, rows in bundled("phrases.yaml").items()}


def _phrase(row: Mapping[str, list[str]]) -> Phrase:
    [(words, patterns)] = row.items()
    either = "|".join(f"(?:{pattern})" for pattern in patterns)
    return Phrase(re.compile(rf"\b(?:{either})", re.MULTILINE), Meaning.model_validate(words))
