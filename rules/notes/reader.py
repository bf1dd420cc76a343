"""A status and its note in; the likeliest facts and their rivals out."""

from collections import defaultdict
from functools import lru_cache

from playbook.vocabulary import EXCEPTION_STATUSES, Status
from rules.facts import NOTHING_READ, Facts, Reading, Rival
from rules.notes import answers as named
from rules.notes.chances import Answer, likely_answers
from rules.notes.classifier import Classifier, shipped
from rules.notes.hours import delay_hours
from rules.notes.labels import facts_from
from rules.notes.lexicon import Evidence, look_up
from rules.notes.wordlists import kinds
from rules.notes.words import BREAK, Words, fold, split_routine, split_words

_NO_LENGTH: dict[float | None, float] = {None: 1.0}
_MOST_RIVALS = 4
_LEAST_CHANCE = 0.03
_SUSPICIOUS = 0.2  # a routine scan becomes an exception from this chance that its note reports something


@lru_cache(maxsize=32_768)
def read_note(status: Status, note: str) -> Reading:
    return read_with(shipped(), status, note)


def read_with(classifier: Classifier, status: Status, note: str) -> Reading:
    if status not in EXCEPTION_STATUSES:
        return _read_routine(classifier, status, split_routine(note))
    words = split_words(note)
    if set(words) == {BREAK}:
        return Reading(facts=facts_from(status, frozenset(), None))
    answers = likely_answers(classifier, status, words)
    lengths = delay_hours(fold(note)) if _may_be_late(status, answers) else _NO_LENGTH
    return _reading(status, answers, lengths)


@lru_cache(maxsize=32_768)  # each scan of a parcel repeats its address
def carries_instructions(text: str) -> bool:
    """For fields other than a note. These are not what the classifier learnt from, so it only confirms a hint."""
    words = split_words(text)
    if kinds()["addresses_software"].isdisjoint(words):
        return False
    evidence = look_up(words, ("injection",)).labels.get("injection")
    if evidence is Evidence.HINT and not kinds()["bidding"].isdisjoint(words):
        return shipped().log_odds(Status.EXCEPTION, words)["injection"] > 3
    return evidence is Evidence.SURE


@lru_cache(maxsize=32_768)  # figures are gone from `words`, so "van 12" and "van 31" are read once
def _read_routine(classifier: Classifier, status: Status, words: Words) -> Reading:
    answers = likely_answers(classifier, status, words)
    if sum(chance for labels, chance in answers if labels) < _SUSPICIOUS:
        return NOTHING_READ
    return _reading(status, sorted(answers, key=lambda answer: not answer.labels), _NO_LENGTH)


def _may_be_late(status: Status, answers: list[Answer]) -> bool:
    return any(facts_from(status, labels, None).delayed for labels, _ in answers)


def _reading(status: Status, answers: list[Answer], lengths: dict[float | None, float]) -> Reading:
    """The first answers and the first length give the facts."""
    chances: dict[Facts, float] = defaultdict(float)
    for labels, chance in answers:
        for hours, share in lengths.items():
            chances[facts_from(status, labels, hours)] += chance * share
    facts, *others = chances
    likeliest = sorted(others, key=chances.__getitem__, reverse=True)[:_MOST_RIVALS]
    rivals = (Rival(facts=f, chance=round(chances[f], 2)) for f in likeliest if chances[f] >= _LEAST_CHANCE)
    return Reading(facts=facts, rivals=tuple(rivals))


_NAMES = {
    "damage:severe": "severe_damage",
    "damage:moderate": "moderate_damage",
    "damage:minor": "minor_damage",
    "damage:unknown": "unknown_damage",
    "address:uninhabitable": "address_uninhabitable",
    "address:unit_missing": "unit_missing",
    "address:not_found": "address_not_found",
    "refused:not_ordered": "not_ordered",
    "refused:other": "refused",
    "delayed": "delay",
}


@lru_cache(maxsize=32_768)
def likely_reasons(status: Status, note: str) -> tuple[named.Answer, ...]:
    """Likeliest first, and never empty."""
    if status not in EXCEPTION_STATUSES:
        return _routine_reasons(status, split_routine(note))
    words = split_words(note)
    if set(words) == {BREAK}:
        return named.ADDS_NOTHING
    answers = likely_answers(shipped(), status, words)
    return _named(answers, delay_hours(fold(note)) if _may_be_late(status, answers) else _NO_LENGTH)


@lru_cache(maxsize=32_768)
def _routine_reasons(status: Status, words: Words) -> tuple[named.Answer, ...]:
    answers = likely_answers(shipped(), status, words)
    if sum(chance for labels, chance in answers if labels) < _SUSPICIOUS:
        return named.ADDS_NOTHING
    return _named(sorted(answers, key=lambda answer: not answer.labels), _NO_LENGTH)


def _named(answers: list[Answer], lengths: dict[float | None, float]) -> tuple[named.Answer, ...]:
    first, *rivals = (
        named.Answer(frozenset(_NAMES.get(label, label) for label in labels), hours, chance * share)
        for labels, chance in answers
        for hours, share in lengths.items()
    )
    rivals.sort(key=lambda rival: -rival.chance)
    return first, *(rival for rival in rivals[:_MOST_RIVALS] if rival.chance >= _LEAST_CHANCE)
