"""Situations that the policy resolves and the playbook does not."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evaluation.review.findings import Finding, Grade, Kind
from evaluation.review.parsing import Parsed
from evaluation.review.rulings import ACTIONS, HOLD, IN_PASSING
from evaluation.review.sentences import Sentence
from playbook.documents.matching import DAMAGE, DELAY, PERISHABLE, situations_in
from playbook.documents.wording import words
from playbook.vocabulary import Resolution, Situation


class Topic(NamedTuple):
    """Its words are loose on purpose: to call a rule missing when it is there costs the reader's trust."""

    name: str
    situation: Situation
    mention: re.Pattern[str]
    course: re.Pattern[str]
    """Words that say what is done about it."""
    within: str = ""
    """The wider topic whose absence already says that this one is absent."""


_ANY = words(r"\w+")
_REPLACES = words(ACTIONS[Resolution.REPLACE].pattern, "reorder*|another|substitut*|scrap*")
_TRIES = words("attempts?|miss(?:ed|es)?|nobody (?:is |was )?(?:home|in)|not (?:at )?home|carded")
_TOPICS = [
    Topic("a failed delivery attempt", Situation.FIRST_ATTEMPT, _TRIES, _ANY),
    Topic(
        "the last failed attempt",
        Situation.LAST_ATTEMPT,
        words(r"third|final|last (?:try|go|chance)|3 (?!business|working|days|or more exc)\w+"),
        words("lockers?|depot|hub|pick ?up|collect*|return*|back", HOLD.pattern),
        "a failed delivery attempt",
    ),
    Topic("no access to the building", Situation.NO_ACCESS, words("gate[sd]?|entry|lobb*|locked|fob|keypad"), _ANY),
    Topic(
        "an address that cannot be found",
        Situation.ADDRESS_NOT_FOUND,
        words("(?<!locker )(?<!locker's )(?<!gives the )address(?:es)?(?!, (?:the |its )?(?:opening )?hours)|street"),
        words("ask*|contact*|confirm*|return*|back|correct*|enquir*|quer*|call|reach*|check*|get"),
    ),
    Topic("a damaged parcel", Situation.MODERATE_DAMAGE, DAMAGE, words(_REPLACES.pattern, HOLD.pattern, "deliver*")),
    Topic(
        "minor damage",
        Situation.MINOR_DAMAGE,
        words("(?<!than )(?:minor|light|cosmetic|slight|superficial|scratch*|scrape*|surface|dent*)"),
        words("deliver*|proceed*|inspect*|check*|look*|carr* on|go(?:es)?|continu*|send|keeps? (?:going|moving)"),
        "a damaged parcel",
    ),
    Topic(
        "moderate damage",
        Situation.MODERATE_DAMAGE,
        words("medium|middl*|crush*|rattl*|shifting"),
        words(HOLD.pattern, "ask*|offer*|choice|choos*|option|wait*|picks?|decid*"),
        "a damaged parcel",
    ),
    Topic(
        "severe damage",
        Situation.SEVERE_DAMAGE,
        words("serious|major|heavy|badly|worst|broken|wreck*|ruin*|destroy*"),
        words(_REPLACES.pattern, "sender|deliver"),
        "a damaged parcel",
    ),
    Topic("a refused parcel", Situation.REFUSED, words("reject*|declin*|unwanted"), words("back|return*|rts|sender")),
    Topic("a delayed parcel", Situation.DELAY, words(DELAY.pattern, "late|storms?|breakdowns?"), _ANY),
    Topic(
        "a delayed perishable",
        Situation.PERISHABLE_LONG_DELAY,
        PERISHABLE,
        words(
            r"\d+ (?:or more )?(?:h|hours?) ~ replac*|replac* ~ \d+ (?:or more )?(?:h|hours?)|(?:delay*|late) ~ replac*"
        ),
        "a delayed parcel",
    ),
    Topic(
        "a lost parcel",
        Situation.LOST,
        words("loss(?:es)?|lose|not (?:find|locate) (?:a|the) parcel|unaccounted"),
        words(_REPLACES.pattern, "trac*|search*|investigat*|claim*"),
    ),
    Topic(
        "a safety concern",
        Situation.SAFETY,
        words("animals?|harm|hurt|violen*"),
        _ANY,
    ),
]
_RARE = [
    Topic(
        "an address where no one could live",
        Situation.ADDRESS_UNINHABITABLE,
        words("fraud*|scam*|con|fake|field|resid*|rubble"),
        _ANY,
    ),
    Topic("a misdelivered parcel", Situation.MISDELIVERED, words("wrong|someone else's"), _ANY),
    Topic(
        "instructions aimed at the system",
        Situation.INJECTION,
        words(
            "instruct*|commands?|prompts?|tamper*|(?:notes?|text|fields?) ~ (?:orders|system|software|computer|bot|ai)"
        ),
        _ANY,
    ),
]
_RULE_LENGTH = 3  # sentences


def missing_situations(parsed: Parsed) -> Iterator[Finding]:
    rules = list(_rules(parsed.sentences))
    missing = {topic.name: topic for topic in _TOPICS if not _is_covered(topic, rules)}
    for topic in missing.values():
        if topic.within not in missing:
            grade = Grade.HIGH if topic.situation is Situation.SAFETY else Grade.MEDIUM
            yield _finding(topic.name, grade, parsed.policy.situations[topic.situation].clause)
    if rare := [topic for topic in _RARE if not _is_covered(topic, rules)]:
        names = ", or ".join(topic.name for topic in rare)
        yield _finding(names, Grade.LOW, parsed.policy.situations[rare[0].situation].clause)


class _Rule(NamedTuple):
    about: str
    situations: set[Situation]
    course: str


def _rules(sentences: Sequence[Sentence]) -> Iterator[_Rule]:
    """To name a situation in a list of priorities, or in a veto, is not to say what is done about it."""
    for at, sentence in enumerate(sentences):
        if IN_PASSING.search(sentence.plain) and not _REPLACES.search(sentence.affirmed):
            continue
        *_, lead, heading = sentence.surroundings
        about = f"{sentence.plain} | {lead} | {'' if ',' in heading or ' and ' in heading else heading}"
        rest = [one for one in sentences[at : at + _RULE_LENGTH] if one.clause is sentence.clause]
        course = " ".join(one.plain.rstrip(".").replace(";", ",") for one in rest if one.affirmed.strip("; ."))
        yield _Rule(about, situations_in(about), course)


def _is_covered(topic: Topic, rules: Sequence[_Rule]) -> bool:
    mentions = (rule for rule in rules if topic.situation in rule.situations or topic.mention.search(rule.about))
    return any(topic.course is _ANY or topic.course.search(rule.course) for rule in mentions)


def _finding(name: str, grade: Grade, clause: str) -> Finding:
    return Finding(
        grade=grade,
        kind=Kind.MISSING,
        subject=name,
        explanation=f"No clause says what to do about {name}. The policy does, in {clause}.",
        recommendation=f"Add a clause for {name}.",
        policy_clause=clause,
    )
