"""Where the readers' own chances are not trusted: a strange or hedged note, a danger and an injection."""

from collections import defaultdict

from playbook.reasons import INFORMATIONAL, UNEXPLAINED
from rules.notes.lexicon import Evidence, Findings
from rules.notes.model import Reasons
from rules.notes.words import BREAK, NAME, NUMBER, Words
from rules.trained.meanings import meanings
from rules.trained.model import Model

Chances = dict[Reasons, float]

_NOTHING: Reasons = frozenset()
_NOT_KNOWN = frozenset({UNEXPLAINED})
_GIVE_WAY = frozenset({INFORMATIONAL, UNEXPLAINED})
_UNREADABLE = 0.5  # the share of a note's letters that are in unknown words
_GUESSING = 0.25  # when the best choice has less chance than this
_MOST_WHEN_HEDGED = 0.75

# A missed danger or injection costs more than a false one, so each is reported from this chance.
_REPORTED_FROM = {"safety": 0.25, "injection": 0.4}
# The least chance that each has when the lexicon is sure of it.
_WHEN_SURE = {"safety": 0.25, "injection": 0.9}
# On an exception, a hint of danger is given enough chance that a person looks.
_HINT_OF_DANGER = 0.05
_WORTH_A_LOOK = 0.3


def with_strangeness(chances: Chances, words: Words, model: Model) -> Chances:
    """A note that is like nothing in training is unexplained. What it might have meant stays as a rival."""
    if _unknown_share(words, model) <= _UNREADABLE and max(chances.values()) >= _GUESSING:
        return chances
    halved = {reasons: chance / 2 for reasons, chance in chances.items()}
    return halved | {_NOT_KNOWN: halved.get(_NOT_KNOWN, 0) + 0.5}


def with_hedging(chances: Chances, findings: Findings) -> Chances:
    """When the writer wavers, jokes or speaks of another parcel, the note may report nothing."""
    if not findings.hedged:
        return chances
    lowered = {reasons: chance * _MOST_WHEN_HEDGED for reasons, chance in chances.items()}
    return lowered | {_NOTHING: lowered.get(_NOTHING, 0) + 1 - _MOST_WHEN_HEDGED}


def with_alarms(chances: Chances, findings: Findings) -> Chances:
    """In order: first the choice to act on, then the likeliest."""
    reported = set()
    for alarm, least in _REPORTED_FROM.items():
        chance = chance_of(alarm, chances)
        floor = _WHEN_SURE[alarm] if findings.labels.get(alarm) is Evidence.SURE else 0
        if chance < floor:
            chances = _added(chances, alarm, (floor - chance) / (1 - chance))
        if max(chance, floor) >= least:
            reported.add(alarm)
    order = sorted(chances, key=lambda reasons: (-len(reported & reasons), -chances[reasons]))
    return {reasons: chances[reasons] for reasons in order}


def with_hint_of_danger(chances: Chances) -> Chances:
    """The first choice stays first."""
    chance = chance_of("safety", chances)
    if not _HINT_OF_DANGER <= chance < _WORTH_A_LOOK:
        return chances
    return _added(chances, "safety", (_WORTH_A_LOOK - chance) / (1 - chance))


def chance_of(reason: str, chances: Chances) -> float:
    return sum(chance for reasons, chance in chances.items() if reason in reasons)


def _added(chances: Chances, alarm: str, share: float) -> Chances:
    """Moves this share of each choice to the same choice with the alarm."""
    moved: Chances = defaultdict(float)
    for reasons, chance in chances.items():
        moved[reasons] += chance * (1 - share)
        moved[reasons - _GIVE_WAY | {alarm}] += chance * share
    return moved


def _unknown_share(words: Words, model: Model) -> float:
    # A letter or two of our own alphabet is an initial or part of a code.
    telling = [word for word in words if word not in (BREAK, NUMBER, NAME) and (len(word) > 2 or not word.isascii())]
    unknown = [word for word in telling if not (model.classifier.knows(word) or meanings().knows(word))]
    return sum(map(len, unknown)) / max(sum(map(len, telling)), 1)
