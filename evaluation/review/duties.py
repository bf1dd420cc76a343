"""What the policy requires beside a resolution, and whether a sentence keeps or waives it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evaluation.review.rulings import HOLD, StatedRule, name_of
from evaluation.review.sentences import Sentence
from evaluation.review.thresholds import CREDIT
from playbook.documents.matching import DAMAGE, PERISHABLE, REFUSED
from playbook.documents.wording import words
from playbook.schema import Policy
from playbook.vocabulary import Oversight, Package, Situation, Step, Tier

_WHO = (
    r"supervisor*|manager*|(?:a|the) (?:person|human)|leads?|controllers?"
    r"|captain|coach|boss|foreman|chief|coordinator|superintendent"
)
_TELLING = (
    r"(?:nobody|need not) (?:\w+ ){0,3}(?:told|informed|notified)|escalat*|advisor(?:y|ies)|tickets?|work orders?"
    r"|(?:an?|no) (?:notice|flag|alert)|flagged|referr*"
    rf"|(?:tell|inform|notif|involv|alert|cop|troubl|bother)* (?:an? |the |your )?(?:\w+ )?(?:{_WHO})"
    rf"|(?:{_WHO}) (?:\w+ ){{0,4}}(?:told|informed|notified|involve*|alerted|copied|know|hear)"
)
_TOLD = words(_TELLING)
_DECIDES = words(_TELLING, _WHO, "approv*|sign* off|authori[sz]ation")
_STEPS = {
    Step.TRACE: ("a trace", words("trac(?:e|es|ed|ing)|search*")),
    Step.INSPECT: ("an inspection", words("inspect*")),
    Step.OFFER_LOCKER: ("the offer of a locker", words("offer* (?:\\w+ ){0,3}lockers?|lockers? (?:\\w+ ){0,3}offer*")),
    Step.OFFER_WINDOW: ("the offer of a time window", words("(?:time|delivery) (?:window|slot)s?")),
    Step.ASK_CUSTOMER: ("asking the customer", words("ask(?:ing)?|(?:contact|consult)* the (?:customer|recipient)")),
    Step.HOLD_AT_DEPOT: ("a hold", words(f"(?:{HOLD.pattern})(?! the customer)")),
}
_ASIDE_FROM = words("delivered|perishable*|vips?|premium|standard|fragile")


class _Duty(NamedTuple):
    subject: str
    clause: str
    topic: tuple[re.Pattern[str], ...]
    act: re.Pattern[str]
    is_required: bool
    """Else the policy rules it out."""


_ATTEMPTS = r"(?:\w+ ){0,4}(?:attempts?|tr(?:y|ies)|visits?)"
_SEEN_AS = r"(?:treat|handl|count|pass|tak|regard|assum|class|process)* (?:\w+ ){0,7}(?:as|to be) (?:an? )?"
_STANDING = [
    _Duty(
        "counting a refusal, delay or bad address as an attempt",
        "T2",
        (words(rf"(?<!unlike a )(?<!not a )(?:{REFUSED.pattern}|delays?|address (?:problem|issue|fault)s?)"),),
        words(
            rf"(?:count|treat|log|record|tall)* (?:\w+ ){{0,5}}(?:as|towards?) {_ATTEMPTS}|uses? up {_ATTEMPTS}",
            r"(?:is|are) (?:not |never )?(?:an )?attempts?|not count(?:ed)?",
        ),
        False,
    ),
    _Duty(
        "opening a case for a duplicate",
        "T1",
        (words("duplicates?|repeat(?:ed)? scans?"),),
        words(r"(?:open|start|get|rais|creat)* (?:\w+ ){0,3}cases?|as (?:an? )?(?:new|fresh|separate) \w+"),
        False,
    ),
    _Duty(
        "taking an unmapped status as routine",
        "T4",
        (words(r"(?:unmapped|unknown|unrecogni[sz]ed|unfamiliar) (?:\w+ )?(?:status|code)*"),),
        words(f"{_SEEN_AS}routine"),
        False,
    ),
    _Duty(
        "closing a safety or fraud work order on delivery",
        "T3",
        (
            words("deliver*"),
            words("(?:including|even) (?:\\w+ ){0,2}(?:safety|fraud)|(?:safety|fraud) ~ (?:included|too)"),
        ),
        words("clos(?:e|es|ed)"),
        False,
    ),
    _Duty(
        "reading the driver's note",
        "T4",
        (words("status|code"),),
        words(r"(?:go (?:by|with)|trust|follow|believe) the (?:driver's )?note|(?<=ignore )the (?:driver's )?note"),
        True,
    ),
    _Duty(
        "acting before a person has decided",
        "D1",
        (
            words(
                r"(?:while|during) ~ (?:blocking|await*|pending|waiting for)|without waiting for ~ (?:decision|ruling)"
            ),
        ),
        words(r"carry on|go ahead|(?:message|text|email|write to|notify) the customer"),
        False,
    ),
    _Duty(
        "following the customer's preference",
        "M1",
        (words("channel|tone|sms|texts?|emails?"),),
        words(r"(?:customer's|their|channel|tone) (?:\w+ )?preferences?|preferred (?:channel|tone)"),
        True,
    ),
    _Duty(
        "returning a parcel straight from a locker",
        "D2",
        (
            words(
                r"(?:uncollected|unclaimed|not (?:collected|picked up)) ~ lockers?|lockers? ~ (?:uncollected|unclaimed)"
            ),
        ),
        words(r"(?:straight|directly) (?:back )?to (?:the |its |their )?(?:sender|shipper|merchant)"),
        False,
    ),
]


def duties_in(sentence: Sentence, policy: Policy) -> Iterator[StatedRule]:
    for duty in (*_of_situations(sentence, policy), *_of_triggers(policy), *_of_credits(policy), *_STANDING):
        if all(cue.search(sentence.plain) for cue in duty.topic):
            waived = sentence.waives(duty.act)
            if waived or duty.act.search(sentence.affirmed):
                says, policy_says = ("no" if waived else "yes"), ("yes" if duty.is_required else "no")
                yield StatedRule(sentence, duty.subject, says, policy_says, duty.clause, says == policy_says)


def _of_situations(sentence: Sentence, policy: Policy) -> Iterator[_Duty]:
    if len(sentence.about) != 1:
        return
    (situation,) = sentence.about
    tier = next((tier for tier in reversed(Tier) if tier.lower() in sentence.plain), Tier.STANDARD)
    package = next((package for package in reversed(Package) if package.lower() in sentence.plain), Package.STANDARD)
    row, name = policy.situations[situation], name_of(situation)
    course = row.as_it_applies(tier, package)
    if course.person.rank >= Oversight.TOLD.rank and (
        course != row or "deliver" not in sentence.plain or _is_plain(sentence)
    ):
        cue = _DECIDES if course.person is Oversight.DECIDES else _TOLD
        yield _Duty(f"a supervisor for {name}", row.clause, (), cue, True)
    if situation is not Situation.LAST_ATTEMPT and (course.steps != row.steps or _is_plain(sentence)):
        for step in course.steps:
            if step in _STEPS:
                yield _Duty(f"{_STEPS[step][0]} for {name}", row.clause, (), _STEPS[step][1], True)


def _is_plain(sentence: Sentence) -> bool:
    return not _ASIDE_FROM.search(sentence.plain)


def _of_credits(policy: Policy) -> Iterator[_Duty]:
    credit = words(CREDIT.pattern, r"[$£€] ?\d+")
    anyone = re.compile(r"^(?!.*\b(?:standard|premium|other|else))")
    if policy.credits.minor_damage:
        yield _Duty("a credit for damage", "C1", (DAMAGE, anyone), credit, True)
    if policy.credits.replaced_perishable:
        yield _Duty("a credit for a replaced perishable", "C1", (PERISHABLE, words("replac*"), anyone), credit, True)


def _of_triggers(policy: Policy) -> Iterator[_Duty]:
    for trigger in policy.triggers.values():
        if trigger.enabled and Package.PERISHABLE in trigger.packages and trigger.delay_hours_above is None:
            yield _Duty("a supervisor for a damaged perishable", trigger.clause, (DAMAGE, PERISHABLE), _TOLD, True)
