"""Columns whose value is one of a closed set of words."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Generic, TypeVar

from playbook.schema import Policy, status_key
from playbook.vocabulary import Capacity, Channel, Size, Status, Tone
from rules.normalise.errors import unreadable
from rules.normalise.text import digits

T = TypeVar("T")
Word = TypeVar("Word", bound=StrEnum)


class Choice(Generic[T]):
    """Reads a word in any case or spacing. It never picks the nearest: a word is known or refused."""

    def __init__(self, meanings: Mapping[str, T], fix: str) -> None:
        self._meanings = meanings
        self._fix = fix

    def __call__(self, column: str, value: object) -> T | None:
        if not (text := digits(column, value)):
            return None
        meaning = self.find(text)
        if meaning is None:
            raise unreadable(column, text, f"is not known; {self._fix}")
        return meaning

    def find(self, text: str) -> T | None:
        for key in (status_key(text), status_key(text.replace(".", ""))):
            if key in self._meanings:
                return self._meanings[key]
        return None


def _one_of(kind: type[Word], otherwise: str = "", /, **also: Word) -> Choice[Word]:
    *others, last = kind
    return Choice({member.value: member for member in kind} | also, f"use {', '.join(others)} or {last}{otherwise}")


def with_codes(kind: type[Word], codes: Mapping[str, Word], key: str) -> Choice[Word]:
    """A carrier's own words, from that key of the policy, beside ours."""
    theirs = {status_key(code): word for code, word in codes.items()}
    return _one_of(kind, f", or map it under {key} in the playbook", **theirs)


def statuses(policy: Policy) -> Choice[Status]:
    run_together = {key.replace("_", ""): status for key, status in policy.statuses.items()}
    return Choice(run_together | policy.statuses, "map it to a status under status_codes in the playbook")


size = _one_of(Size, S=Size.SMALL, M=Size.MEDIUM, MED=Size.MEDIUM, L=Size.LARGE)
capacity = _one_of(Capacity)
channel = _one_of(Channel, TEXT=Channel.SMS, E_MAIL=Channel.EMAIL)
tone = _one_of(Tone)
yes_or_no = Choice(
    dict.fromkeys(("TRUE", "T", "YES", "Y", "1", "ON", "✓", "✔"), True)
    | dict.fromkeys(("FALSE", "F", "NO", "N", "0", "OFF"), False),
    "use yes or no",
)
