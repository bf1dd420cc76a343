"""Weighs the two readers against each other, giving a chance to each way of answering the status's questions."""

from math import exp
from operator import itemgetter
from typing import NamedTuple

from playbook.vocabulary import EXCEPTION_STATUSES, Status
from rules.notes.classifier import Classifier
from rules.notes.labels import DAMAGE, questions
from rules.notes.lexicon import Evidence, Findings, look_up, topics_for
from rules.notes.wordlists import kinds
from rules.notes.words import Words

# Log-odds. They began as a logistic fit on notes that neither reader had seen, and were adjusted from there.
_CLASSIFIER = 0.9
_SURE = 3.5
_WEAKER: dict[Evidence | None, float] = {Evidence.HINT: 0.4, Evidence.DENIED: -0.8}
_CROWDED_OUT = -0.7  # most notes report one thing, so each unit of evidence for one question counts against the others
_RARE = -1.0  # for a danger or an injection on an exception
_EXPECTED: dict[Status, dict[str, float]] = {
    Status.DAMAGED: {**dict.fromkeys(DAMAGE, 0.8), "lost": -1.5, "safety": -0.5},
    Status.REFUSED: {**dict.fromkeys(DAMAGE, 0.5), "misdelivered": -1.5},
    Status.ADDRESS_ISSUE: {**dict.fromkeys((*DAMAGE, "misdelivered", "lost"), -1.5), "address:uninhabitable": 0.8},
    Status.EXCEPTION: dict.fromkeys(("delayed", "nobody_home", "no_access"), 0.5),
    Status.DELIVERED: {"misdelivered": 0.7},
}

# Limits, as odds against all the other answers. What the lexicon is sure of is at least a strong rival. What only the
# classifier finds always has one, as does all in a hedged note. Either reader makes a danger or an injection a fact.
_DISPUTED = 0.6
_UNSUPPORTED = 3.0
_RAISED = 1.1
_EITHER_READER_RAISES = frozenset({"safety", "injection"})

_NEGLIGIBLE = 0.01
_HOPELESS = -7.0  # log-odds that stay negligible whatever the status expects
_MOST_KEPT = 12


class Answer(NamedTuple):
    labels: frozenset[str]
    chance: float  # that the note reports these and no others


def likely_answers(classifier: Classifier, status: Status, words: Words) -> list[Answer]:
    """Likeliest first."""
    findings = look_up(words, topics_for(status))
    log_odds = classifier.log_odds(status, words)
    exception = status in EXCEPTION_STATUSES
    unease = _unexplained(classifier, words, findings) if exception else _unusual(words)
    expected = _EXPECTED.get(status, {})
    joint = [Answer(frozenset(), 1.0)]
    asked = questions(status)
    strongest = [max(map(log_odds.__getitem__, question)) for question in asked]
    second, first = sorted(strongest)[-2:]
    for question, own in zip(asked, strongest, strict=True):
        raisable = question[0] in _EITHER_READER_RAISES
        elsewhere = second if own == first else first
        start = unease + _CROWDED_OUT * min(max(elsewhere, 0), 3) + _RARE * (raisable and exception)
        if start + _CLASSIFIER * own < _HOPELESS and findings.labels.keys().isdisjoint(question):
            continue
        scores = {label: start + expected.get(label, 0) + _CLASSIFIER * log_odds[label] for label in question}
        odds = _with_lexicon(scores, findings, trusts_hints=exception)
        if raisable:
            _raise_on_either(odds, question[0], findings, log_odds)
        if answers := _answers(odds):
            joint = [Answer(labels | more, chance * share) for labels, chance in joint for more, share in answers]
            joint = sorted(joint, key=itemgetter(1), reverse=True)[:_MOST_KEPT]
    return joint


def _unexplained(classifier: Classifier, words: Words, findings: Findings) -> float:
    """On an exception, words that neither reader can account for probably say something."""
    common = kinds()["common"]
    left = [word for at, word in enumerate(words) if at not in findings.explained and word not in common]
    unfamiliar = sum(not classifier.knows(word) for word in left)
    return 0.25 * (min(len(left), 5) + min(unfamiliar, 3)) - 0.1


def _unusual(words: Words) -> float:
    """A routine note is the likelier to report something the further it strays from carriers' boilerplate."""
    return 0.6 * min(len(set(words) - kinds()["boilerplate"]), 5) - 2.9


def _with_lexicon(scores: dict[str, float], findings: Findings, trusts_hints: bool) -> dict[str, float]:
    """The odds of each label against none of them."""
    # Only the first sure label gains: a scuff counts for nothing once a leak is found.
    found = findings.labels
    sure = next((label for label in scores if found.get(label) is Evidence.SURE), None)
    odds = {}
    for label, score in scores.items():
        gain = _SURE if label == sure else _WEAKER.get(found.get(label), 0)
        odds[label] = exp(min(score + gain, 50))
        supported = label == sure or (trusts_hints and gain > 0)
        if findings.hedged or not supported:
            odds[label] = min(odds[label], _UNSUPPORTED)
    if "refused:other" in odds and found.get("refused:other") is Evidence.DENIED:
        # The classifier expects a refusal on every REFUSED scan, even when it was the guard who refused.
        odds["refused:other"] = min(odds["refused:other"], _DISPUTED)
    if sure:
        odds[sure] = max(odds[sure], _DISPUTED * (1 + sum(odds.values()) - odds[sure]))
    return odds


def _raise_on_either(odds: dict[str, float], label: str, findings: Findings, log_odds: dict[str, float]) -> None:
    if findings.labels.get(label) is Evidence.SURE or log_odds[label] > 1:
        odds[label] = max(odds[label], _RAISED)


def _answers(odds: dict[str, float]) -> list[Answer]:
    """Empty when the note plainly reports none of the labels."""
    total = 1 + sum(odds.values())
    if total < 1 + _NEGLIGIBLE:
        return []
    reported = [Answer(frozenset([label]), each / total) for label, each in odds.items() if each / total > _NEGLIGIBLE]
    return [*reported, Answer(frozenset(), 1 / total)]
