"""Cut a reply into the phrases that a language knows, and say what part each one plays."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from difflib import get_close_matches
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from rules.languages.phrases import Phrases, phrases
from rules.languages.words import Word, joined, words_in

_SHORTEST_RESPELT = 5


class Role(StrEnum):
    """Each is a list in a language's replies.toml. Of two phrases that are equally long, the earlier role wins."""

    OPTION_ONE = "option_one"
    OPTION_TWO = "option_two"

    DAY_REFUSED = "day_refused"
    DAY_EXPECTED = "day_expected"  # "see you Monday"
    DAY_AFTER = "day_after"  # "after Monday"
    DAY_FROM = "day_from"  # "back on Monday"
    DAY_WANTED = "day_wanted"
    DAY = "day_alone"

    STREET_ADDRESS = "street_address"
    ELSEWHERE = "elsewhere"  # "I have moved", "to my office"
    LOCKER = "locker"
    COLLECT = "collect"
    HOLD = "hold"
    SEND_BACK = "send_back"
    AS_IT_IS = "as_it_is"
    REPLACE = "replace"
    REDELIVER = "redeliver"

    DETAILS = "details"
    NEIGHBOUR = "neighbour"
    WILL_TAKE_IT = "will_take_it"
    LEAVE = "leave"
    PLACE = "place"
    WHERE = "where"  # "behind", "under"
    DECLINED = "declined"  # "don't leave it outside"
    IF_OUT = "if_out"  # "if I'm not in"

    BUSY = "busy"  # what a phone says for someone who is driving
    ABSENT = "absent"  # "I'm at work", which beside a day may mean "not that day"
    ASIDE = "aside"  # anything else that asks for nothing
    CORRECTION = "correction"
    POLITE = "polite"  # makes a question a request
    FINE = "fine"
    NEGATION = "negation"
    QUESTION_MARK = "question_mark"
    BREAK = "break"
    LINK = "link"  # small words, and the verbs for delivering
    FILLER = "filler"  # harmless words that can also make a statement
    SCENE = "scene"  # words that describe a house and the way in
    NUMBER = "number"
    EVERYDAY = "everyday"  # words of small talk, none of which judges or reports anything

    # No list has these.
    OWN_NAME = "own_name"
    OWN_ADDRESS = "own_address"
    OWN_STREET = "own_street"  # another house in it
    UNKNOWN = "unknown"


class Part(NamedTuple):
    role: Role
    words: Sequence[Word]

    @property
    def days(self) -> list[date | None]:
        return [word.day for word in self.words if word.text == "<day>"]


def roles_in(parts: Sequence[Part]) -> set[Role]:
    return {part.role for part in parts}


def respelt(words: Sequence[Word], vocabulary: Phrases) -> list[Word]:
    return [word._replace(text=_respelt(word.text, vocabulary)) for word in words]


def _respelt(word: str, vocabulary: Phrases) -> str:
    """Only a long word can be mistyped without becoming another, and "Mondays" is not a slip for "Monday"."""
    known = " ".join(vocabulary.listed("often_mistyped")).split()
    alike = [each for each in known if each[0] == word[0]]
    if len(word) < _SHORTEST_RESPELT or not word.isalpha() or word.removesuffix("s") in alike:
        return word
    word = re.sub(r"(.)\1{2,}", r"\1", word)  # "pleaseee"
    swapped = [each for each in alike if sorted(each) == sorted(word)]  # "fridya"
    close = swapped or get_close_matches(word, alike, n=1, cutoff=0.85)
    return close[0] if close else word


def without_courtesies(words: Sequence[Word], vocabulary: Phrases) -> list[Word]:
    """Greetings, thanks and apologies go, and so does the full stop of an abbreviation."""
    text = joined(words)
    dropped = _covered(vocabulary.pattern("courtesy"), text)
    for found in vocabulary.pattern("abbreviated").finditer(text):
        dropped.add(words_in(found).stop - 1)
    return [word for place, word in enumerate(words) if place not in dropped]


def doubts_in(words: Sequence[Word], vocabulary: Phrases, name: str) -> list[Word]:
    """The words of a question, a condition, a complaint or a time of day, wherever it stands. `name` is their list."""
    text = joined(words)
    places = _covered(vocabulary.pattern(name), text) - _covered(vocabulary.pattern("harmless"), text)
    return [words[place] for place in sorted(places)]


def parts_of(words: Sequence[Word], language: str) -> Iterator[Part]:
    """From left to right, the longest phrase that fits."""
    text = joined(words)
    place = 0
    offset = 0
    while place < len(words):
        role, length = _longest_at(text, offset, language)
        part = Part(role, words[place : place + length])
        yield part
        place += length
        offset += len(joined(part.words)) + 1


def _longest_at(text: str, offset: int, language: str) -> tuple[Role, int]:
    longest = (Role.UNKNOWN, 1)
    end = offset
    for role, pattern in _patterns(language):
        found = pattern.match(text, offset)
        if found and found.end() > end:
            longest = (role, found[0].count(" ") + 1)
            end = found.end()
    return longest


@cache
def _patterns(language: str) -> list[tuple[Role, re.Pattern[str]]]:
    vocabulary = phrases(language, "replies")
    return [(role, vocabulary.compile(phrase)) for role in Role for phrase in vocabulary.listed(role)]


def _covered(pattern: re.Pattern[str], text: str) -> set[int]:
    spans = (words_in(found) for found in pattern.finditer(text))
    return {place for span in spans for place in range(span.start, span.stop)}
