"""The first reader: phrases from lists/, minding negation, look-alikes and what it is that is damaged."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from playbook.vocabulary import DELIVERED_STATUSES, EXCEPTION_STATUSES, Status
from rules.notes.phrases import Match, PhraseBook
from rules.notes.wordlists import kinds, sections
from rules.notes.words import Words, negated_places

_ON_ROUTINE = ("damage", "safety", "injection", "hedges")
_ON_DELIVERY = (*_ON_ROUTINE, "misdelivery", "delivered")
_ON_EXCEPTION = (*_ON_ROUTINE, "misdelivery", "address", "doorstep", "refusal", "transit", "journey")


class Evidence(IntEnum):
    DENIED = 1
    HINT = 2
    SURE = 3


class Findings(NamedTuple):
    labels: dict[str, Evidence]
    explained: set[int]  # the places of the words that some phrase accounts for
    hedged: bool  # the writer wavers, jokes or speaks of another parcel


def topics_for(status: Status) -> tuple[str, ...]:
    if status in EXCEPTION_STATUSES:
        return _ON_EXCEPTION
    return _ON_DELIVERY if status in DELIVERED_STATUSES else _ON_ROUTINE


def look_up(words: Words, topics: tuple[str, ...]) -> Findings:
    matches = list(_book(topics).matches(words))
    hedged = any(match.phrase.heading == "hedged" for match in matches)
    found = Findings({}, {place for match in matches for place in match.places}, hedged)
    if matches:
        negated, harmless = negated_places(words), _harmless_places(matches)
        for match in matches:
            label = match.phrase.heading.split()[0]
            if label not in ("not", "hedged"):
                counts = harmless.isdisjoint((label, place) for place in match.places)
                evidence = _weigh(match, words, negated) if counts else Evidence.DENIED
                found.labels[label] = max(evidence, found.labels.get(label, evidence))
    return found


@cache
def _book(topics: tuple[str, ...]) -> PhraseBook:
    return PhraseBook(
        (heading, text.strip()) for topic in topics for heading, line in sections(topic) for text in line.split(";")
    )


def _harmless_places(matches: list[Match]) -> set[tuple[str, int]]:
    """A phrase under `[not safety]` keeps its words from counting towards safety."""
    headed = ((match.phrase.heading.split(), match.places) for match in matches)
    return {(topic, at) for heading, places in headed if heading[0] == "not" for topic in heading[1:] for at in places}


def _weigh(match: Match, words: Words, negated: set[int]) -> Evidence:
    heading = match.phrase.heading
    if "denied" in heading or _is_negated(match, words, negated):
        return Evidence.DENIED
    if "of the parcel" in heading and not _is_about_the_parcel(match, words):
        return Evidence.DENIED
    return Evidence.HINT if "hint" in heading else Evidence.SURE


def _is_negated(match: Match, words: Words, negated: set[int]) -> bool:
    says_no_itself = any(words[place] in kinds()["negator"] for place in match.places)
    return not says_no_itself and not negated.isdisjoint(match.places)


def _is_about_the_parcel(match: Match, words: Words) -> bool:
    """The nearest noun decides, and a note with none is about its parcel."""
    for place in _nearest_first(match, words):
        if words[place] in kinds()["other_thing"]:
            return False
        if words[place] in kinds()["parcel_or_goods"]:
            return True
    return True


def _nearest_first(match: Match, words: Words) -> Iterator[int]:
    start, end = match.places[0], match.places[-1]
    yield from range(start, end + 1)
    before = list(_clause(words, start, -1))
    after = list(_clause(words, end, 1))
    if not before or words[before[0]] not in kinds()["parcel_or_goods"]:
        yield from after[:1]  # "broken gate"
    yield from before
    for place in after:
        if words[place] in kinds()["place_word"]:
            break  # "crushed in the van"
        yield place


def _clause(words: Words, place: int, step: int) -> Iterator[int]:
    for near in range(place + step, place + 8 * step, step):
        if not 0 <= near < len(words) or words[near] in kinds()["clause_end"]:
            return
        yield near
