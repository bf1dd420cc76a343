"""Situations that the policy resolves and the playbook does not."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evaluation.review.findings import Finding, Grade, Kind
from evaluation.review.parsing import Parsed
from evaluation.review.rulings import ACTIONS, HOLD, IN_PASSING
from evaluation.review.sentences import Sentence
from evaluation.review.thresholds import CREDIT
from playbook.documents.matching import DAMAGE, DELAY, PERISHABLE, situations_in
from playbook.documents.wording import words
from playbook.schema import Policy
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


_TROUBLES = words("los[st]*|refus*|declin*|damage|address|delay|late|fraud|safety|attempts?|misdelivery|danger")
_ANY = words(r"\w+")
_REPLACES = words(ACTIONS[Resolution.REPLACE].pattern, "reorder*|another|substitut*|scrap*")
_TRIES = words(
    "attempts?|miss(?:ed|es)?|nobody (?:is |was )?(?:home|in)|not (?:at )?home|carded|knocks?|doorstep|unsuccessful"
    "|visits?|(?:failed|first|second|third) \\w+ ~ next (?:business|working) day"
)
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
_ASIDE = words(
    CREDIT.pattern, r"[$£€] ?\d+|review*|premium|reason|overrid*|waive*|only|delivered|(?:for|because of|due to) damage"
)
_MANY = 3  # findings
_RULE_LENGTH, _A_WHOLE_PLAYBOOK = 3, 40  # sentences


def missing_situations(parsed: Parsed) -> Iterator[Finding]:
    rules = list(_rules(parsed.sentences))
    missing = {topic.name: topic for topic in _TOPICS if not _is_covered(topic, rules)}
    common = [topic for topic in missing.values() if topic.within not in missing]
    rare = [topic for topic in _RARE if not _is_covered(topic, rules)]
    if len(common) + bool(rare) >= _MANY and len(parsed.sentences) >= _A_WHOLE_PLAYBOOK:
        yield _unrecognised(_finding([*common, *rare], Grade.MEDIUM, parsed.policy))
        return
    for topic in common:
        yield _finding([topic], Grade.HIGH if topic.situation is Situation.SAFETY else Grade.MEDIUM, parsed.policy)
    if rare:
        yield _finding(rare, Grade.LOW, parsed.policy)


class _Rule(NamedTuple):
    about: str
    situations: set[Situation]
    course: str
    is_aside: bool
    """It is about something else, such as a credit or a veto."""


def _rules(sentences: Sequence[Sentence]) -> Iterator[_Rule]:
    """To name a situation in a list of priorities, or in a veto, is not to say what is done about it."""
    for at, sentence in enumerate(sentences):
        is_listed = IN_PASSING.search(sentence.plain) or len(_TROUBLES.findall(sentence.plain)) >= 5
        if is_listed and not _REPLACES.search(sentence.affirmed):
            continue
        *_, lead, heading = sentence.surroundings
        about = f"{sentence.plain} | {lead} | {'' if _is_a_list(heading) else heading}"
        rest = [one for one in sentences[at : at + _RULE_LENGTH] if one.clause is sentence.clause]
        course = " ".join(one.plain.rstrip(".").replace(";", ",") for one in rest if one.affirmed.strip("; ."))
        if heading.endswith("?") and not sentence.previous:  # the answer may be no more than "Yes"
            course = f"{heading} {course}"
        yield _Rule(about, situations_in(about), course, _is_aside(sentence))


def _is_aside(sentence: Sentence) -> bool:
    return not sentence.situations or not sentence.affirmed.strip("; .") or bool(_ASIDE.search(sentence.plain))


def _is_a_list(heading: str) -> bool:
    return not heading.endswith("?") and ("," in heading or " and " in heading)


def _is_covered(topic: Topic, rules: Sequence[_Rule]) -> bool:
    mentions = (rule for rule in rules if topic.situation in rule.situations or topic.mention.search(rule.about))
    return any(
        topic.course is _ANY or topic.course.search(rule.course) or _is_its_own_rule(topic, rule) for rule in mentions
    )


def _is_its_own_rule(topic: Topic, rule: _Rule) -> bool:
    """What is done may be in words that we do not know, as in "Severe means leaking; send it to Bay 4"."""
    return topic.situation in rule.situations and not rule.is_aside


def _unrecognised(finding: Finding) -> Finding:
    """A long playbook that seems to lack so much more likely has its own words for it."""
    explanation = f"No clause was recognised for {finding.subject}. Some may be there in the playbook's own words."
    recommendation = f"Check that there is a clause for {finding.subject}."
    return finding.model_copy(update={"explanation": explanation, "recommendation": recommendation})


def _finding(topics: Sequence[Topic], grade: Grade, policy: Policy) -> Finding:
    name, clause = ", or ".join(topic.name for topic in topics), policy.situations[topics[0].situation].clause
    return Finding(
        grade=grade,
        kind=Kind.MISSING,
        subject=name,
        explanation=f"No clause says what to do about {name}. The policy does, in {clause}.",
        recommendation=f"Add a clause for {name}.",
        policy_clause=clause,
    )
