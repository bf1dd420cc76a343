"""What the trained readers are shown of a reply, and the weights that they have learnt for replies.

One model says what a reply asks for. Another is asked about each day that it mentions.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rules.days.mentions import DAY
from rules.languages.words import Word
from rules.messages.script import Choice, Promise
from rules.replies.by_phrases import Reply
from rules.replies.days import day_expected
from rules.replies.offer import Offer
from rules.replies.parts import Role
from rules.trained.meanings import FOLDER, Floats, meanings
from rules.trained.model import Model, load
from rules.trained.shown import FLAGGED, Shown, Traits, runs_of_letters

REQUEST_WEIGHTS = FOLDER / "replies.npz"
DAY_WEIGHTS = FOLDER / "days.npz"

# The labels of a day that is mentioned. One that is mentioned for any other reason has none.
WANTED = "wanted"
NEXT_IS_WANTED = "next_is_wanted"  # "after Monday", "not tomorrow"

_QUESTIONS = (Promise.ASK_ACCESS, Promise.ASK_ADDRESS, Promise.ASK_DAMAGE)
_GROUPS = (*(each.name for each in _QUESTIONS), "LOCKER_OFFERED", "LOCKER_BOOKED", "OTHER")

_COURTESY = "courtesy"
_EDGE = "<edge>"
_THE_DAY_EXPECTED, _NO_DAY_TO_COME = "<expected>", "<past>"
_DOUBT = "doubt"
_ASKED_ABOUT, _JUST_BEFORE, _JUST_AFTER, _BEFORE, _AFTER = _PLACES = ("this", "-1", "+1", "-2", "+2")
_FLAGS = (*Role, _COURTESY, _EDGE, DAY, _THE_DAY_EXPECTED, _NO_DAY_TO_COME, _DOUBT, *_PLACES)
_ENDS_A_CLAUSE = (Role.BREAK, Role.QUESTION_MARK)
_NEAR = 6  # words


class _Tagged(NamedTuple):
    text: str
    role: str  # that the first reader gave it
    doubt: str = ""
    place: str = ""  # beside the day that is asked about

    def __str__(self) -> str:
        return " ".join(self)


def shown(reply: Reply) -> Shown:
    return _shown(_tagged(reply), reply.offer)


def shown_about(day: Word, reply: Reply) -> Shown:
    words, at = _tagged(reply), reply.words.index(day)
    placed = [word._replace(place=_place_of(place, at, words)) for place, word in enumerate(words)]
    return _shown(placed, reply.offer)


def _tagged(reply: Reply) -> list[_Tagged]:
    roles = {word: reply.as_offered(part).value for part in reply.parts for word in part.words}
    return [
        _Tagged(_text_of(word, reply.offer), roles.get(word, _COURTESY), _DOUBT if word in reply.doubts else "")
        for word in reply.words
    ]


def _text_of(word: Word, offer: Offer) -> str:
    """Which day it is does not matter, and neither does which number."""
    if word.text != DAY:
        return re.sub(r"\d", "0", word.text)
    if word.day is None or word.day <= offer.today:
        return _NO_DAY_TO_COME
    return _THE_DAY_EXPECTED if word.day == day_expected(offer) else DAY


def _place_of(place: int, asked_about: int, words: Sequence[_Tagged]) -> str:
    if place == asked_about:
        return _ASKED_ABOUT
    between = words[min(place, asked_about) + 1 : max(place, asked_about)]
    is_near = len(between) < _NEAR and not any(word.role in _ENDS_A_CLAUSE for word in between)
    if place < asked_about:
        return _JUST_BEFORE if is_near else _BEFORE
    return _JUST_AFTER if is_near else _AFTER


def _shown(said: Sequence[_Tagged], offer: Offer) -> Shown:
    group = _group_of(offer)
    words = [_Tagged(_EDGE, _EDGE), *said, _Tagged(_EDGE, _EDGE)]
    features = {"ALWAYS", group}
    for one, other in pairwise(words):
        features.add(f"{one.place}{one.text} {other.place}{other.text}")
        features.add(f"@{one.place}{one.role} {other.place}{other.role}")
        features.add(f"@{group} {one.place}{one.role}")
    return Shown(_GROUPS.index(group), tuple(map(str, words)), features)


def _group_of(offer: Offer) -> str:
    """By what our last message asked or offered."""
    if offer.promise in _QUESTIONS:
        return offer.promise.name
    if offer.promise is Promise.LOCKER:
        return "LOCKER_BOOKED"
    return "LOCKER_OFFERED" if Choice.LOCKER in offer.choices else "OTHER"


def _features_of(word: str) -> Iterator[str]:
    text, role, doubt, place = word.split(" ")
    yield f"{place}{text}"
    yield f"@{place}{role}"
    if doubt:
        yield from (f"={doubt}", f"={doubt} {text}")
    if place not in (_BEFORE, _AFTER):
        yield from runs_of_letters(text, (4,) if place else (3, 4, 5))


def _vector_of(word: str) -> Floats:
    text, *tags = word.split(" ")
    if text.startswith("<"):
        tags.append(text)
    flags = np.array([FLAGGED * (flag in tags) for flag in _FLAGS], np.float32)
    return np.concatenate([meanings().of(text), flags])


TRAITS = Traits(_features_of, _vector_of, len(_GROUPS))


class ReplyModels(NamedTuple):
    requests: Model
    days: Model


@cache
def shipped() -> ReplyModels:
    return ReplyModels(load(REQUEST_WEIGHTS, TRAITS), load(DAY_WEIGHTS, TRAITS))
