"""A status and its note in; the likeliest reasons and their rivals out."""

from collections import defaultdict
from functools import lru_cache

from playbook.reasons import RETURNING, UNEXPLAINED
from playbook.vocabulary import DELIVERED_STATUSES, EXCEPTION_STATUSES, Status
from rules.notes.answers import ADDS_NOTHING, Answer
from rules.notes.caution import Chances, chance_of, with_alarms, with_hedging, with_hint_of_danger, with_strangeness
from rules.notes.clues import clues_from, words_of
from rules.notes.hours import delay_hours
from rules.notes.lexicon import Evidence, look_up
from rules.notes.markup import without_markup
from rules.notes.model import on_any_scan, shipped, shown
from rules.notes.wordlists import kinds
from rules.notes.words import BREAK, NAME, NUMBER, Words, fold, split_words
from rules.trained.model import Model

MOST_RIVALS = 6

_NO_WORDS = frozenset({BREAK, NUMBER, NAME})
_LEAST_CHANCE = 0.02
_SUSPICIOUS = 0.5  # a routine scan is raised from this chance that its note reports something
_SURELY_AN_ORDER = 0.95


def likely_reasons(status: Status, note: str) -> tuple[Answer, ...]:
    """Never empty. The first answer is the one to act on, and its rivals follow, likeliest first."""
    return read_with(shipped(), status, note)


def read_with(model: Model, status: Status, note: str) -> tuple[Answer, ...]:
    words = words_of(status, note)
    if _NO_WORDS.issuperset(words):
        return ADDS_NOTHING
    if status not in EXCEPTION_STATUSES:
        return _read_routine(model, status, words)
    lengths = delay_hours(fold(without_markup(note)))
    return _answers(_read_exception(model, status, words), lengths)


@lru_cache(maxsize=16_384)  # each scan of a parcel repeats its address
def carries_instructions(text: str) -> bool:
    """For fields other than a note. These are not what the readers learnt from, so they only confirm a hint."""
    words = split_words(text)
    if kinds()["addresses_software"].isdisjoint(words):
        return False
    evidence = look_up(words, ("injection",)).labels.get("injection")
    if evidence is Evidence.HINT and not kinds()["bidding"].isdisjoint(words):
        chances = shipped().chances(shown(clues_from(Status.EXCEPTION, words)))
        return chance_of("injection", chances) > _SURELY_AN_ORDER
    return evidence is Evidence.SURE


@lru_cache(maxsize=8_192)  # figures are gone from `words`, so "3 hours late" and "4 hours late" are read once
def _read_exception(model: Model, status: Status, words: Words) -> Chances:
    clues = clues_from(status, words)
    chances = with_strangeness(model.chances(shown(clues)), words, model)
    chances = with_alarms(with_hedging(chances, clues.findings), clues.findings)
    return with_hint_of_danger(chances)


@lru_cache(maxsize=8_192)
def _read_routine(model: Model, status: Status, words: Words) -> tuple[Answer, ...]:
    clues = clues_from(status, words)
    can_be_raised = on_any_scan(model) - {"misdelivered"}
    if status in DELIVERED_STATUSES:
        can_be_raised = on_any_scan(model) | {RETURNING}
    chances: Chances = defaultdict(float)
    for reasons, chance in model.chances(shown(clues)).items():
        chances[reasons & can_be_raised] += chance
    chances = with_alarms(with_hedging(chances, clues.findings), clues.findings)

    raised = {reasons: chance for reasons, chance in chances.items() if reasons}
    if not next(iter(chances)) and sum(raised.values()) < _SUSPICIOUS:
        return ADDS_NOTHING
    answers = [Answer(reasons, None, chance) for reasons, chance in raised.items()]
    answers.insert(1, Answer(frozenset(), None, chances.get(frozenset(), 0)))
    return _shortlist(answers)


def _answers(chances: Chances, lengths: dict[float | None, float]) -> tuple[Answer, ...]:
    answers = [
        Answer(reasons, hours, chance * share)
        for reasons, chance in chances.items()
        for hours, share in lengths.items()
    ]
    kept = _shortlist(answers)
    # Many faint rivals are doubt too, so together they stand as not knowing.
    rest = sum(answer.chance for answer in answers) - sum(answer.chance for answer in kept)
    return _shortlist([*kept, Answer(frozenset({UNEXPLAINED}), None, rest)], MOST_RIVALS + 1)


def _shortlist(answers: list[Answer], most: int = MOST_RIVALS) -> tuple[Answer, ...]:
    first, *rivals = answers
    rivals.sort(key=lambda rival: -rival.chance)
    return first, *(rival for rival in rivals[:most] if rival.chance >= _LEAST_CHANCE)
