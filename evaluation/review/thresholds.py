"""The policy's numbers, and the words by which a playbook's numbers are known to be the same ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time

from evaluation.review.quantities import MINUTES_IN, Quantity, spell
from playbook.documents.matching import DELAY, PERISHABLE, REFUSED
from playbook.documents.wording import words
from playbook.schema import Policy, Trigger
from playbook.vocabulary import Situation

SMS = words("sms*|texts?|texted|texting")
CREDIT = words("credit*|goodwill|vouchers?|compensat*|(?:gets?|receives?|given|earns?)(?= (?:an? )?[$£€])")
_WAITS = words(
    "answer*|return*|back|pass*|elaps*|repl*|respon*|hear*|wait*|silen*|gets?|ha(?:s|ve)|give*|allow*|word|default*",
    "after|within|hold|held",
)
_DUPLICATE = words(
    "duplicat*|repeat*|same (?:scan|status|parcel|note|id|code|event)|identical|twice|cop(?:y|ies)|double*|echo*"
)
_WORK_ORDER = words(
    "work orders?|blocking|decisions?|decid*|tickets?|rul(?:ings?|ed|es? on)|referr*|escalat*|supervisors?|managers?",
    "leads?|controllers?|coach*|captain|superintendent|due|approv*|sign* off",
)
_HISTORY = words("history|exceptions?|priors|incidents|problems|issues|cases|record|look* back")
_ANYTHING = re.compile("")
_SILENCES = {
    Situation.NO_ACCESS: words("access|codes?|buzzer|lobby|gate*|intercom|get in"),
    Situation.ADDRESS_NOT_FOUND: words("address*|street|no unit|(?:unit|flat|apartment) number"),
    Situation.MODERATE_DAMAGE: words("moderate*|crushed|as (?:it )?is|as it stands|replacement|damaged"),
}
_ALSO_IN = {
    "minutes": ("hours",),
    "hours": ("minutes", "days", "weeks"),
    "days": ("hours", "weeks", "months"),
}
_WHEN_BARE = {
    "money": words(CREDIT.pattern, r"gets? \d+"),
    "exceptions": words(
        "history|record|exceptions|exception counts?|incidents|priors|(?:problems|issues|cases) ~ days"
    ),
    "texts": words(r"\d+ (?:(?:per|to any|to a|for each) \w+ )?(?:(?:a|per|in a|in any|in one|each) day|daily)"),
}


@dataclass(frozen=True, eq=False)
class Threshold:
    name: str
    value: float
    unit: str
    clause: str
    cues: tuple[re.Pattern[str], ...]
    """The first must be in the number's own sentence; the others may be anywhere around it."""
    is_ceiling: bool = False
    """To allow more breaks a veto or a messaging rule."""
    is_inclusive: bool = False
    """The policy says "this or more", so "more than this" differs."""
    is_floor: bool = False
    unless: re.Pattern[str] | None = None

    @property
    def size(self) -> float:
        return self.value * MINUTES_IN.get(self.unit, 1)

    def may_be_given_in(self, unit: str) -> bool:
        return unit == self.unit or unit in _ALSO_IN.get(self.unit, ())

    def is_ruled_out_by(self, text: str) -> bool:
        return bool(self.unless and self.unless.search(text))

    def may_be_bare(self, quantity: Quantity) -> bool:
        """A comparison, as in "a VIP with more than 3", may take its unit from an earlier sentence."""
        distance = quantity.sentence.distance_to(_WHEN_BARE[self.unit]) if self.unit in _WHEN_BARE else None
        return distance == 0 or (distance is not None and quantity.side in ("over", "from"))

    def __str__(self) -> str:
        return spell(self.value, self.unit) + " or more" * self.is_inclusive


def thresholds(policy: Policy) -> list[Threshold]:
    triggers = (threshold for trigger in policy.triggers.values() for threshold in _trigger(trigger))
    return [*_triage(policy), *_silences(policy), *triggers, *_deadlines(policy), *_credits(policy), *_messages(policy)]


def _triage(policy: Policy) -> Iterator[Threshold]:
    triage = policy.triage
    flagged, apart = words("flag*|marked|tagged|label*"), words("apart|between|gap|separat*|later|counts?")
    yield Threshold("window for a repeated scan", triage.duplicate_minutes, "minutes", "T1", (_DUPLICATE,))
    yield Threshold(
        "window for a flagged duplicate", triage.flagged_duplicate_hours, "hours", "T1", (flagged, _DUPLICATE)
    )
    tries = words("attempts?|knocks?|visits?|tries|failures|misses")
    yield Threshold("gap between attempts", triage.attempt_gap_minutes, "minutes", "T2", (apart, tries))
    last = words("at most|up to|maximum|more than|limit|stop|make|gets?|allow*|total|after(?! ~ offer)|only")
    yield Threshold("number of attempts", triage.max_attempts, "attempts", "V5", (last,), is_ceiling=True)
    again, first = (
        words("again|rebook*|reattempt*|retr(?:y|ied)|reschedul*|redeliver*"),
        words(
            "first (?:\\w+ )?(?:attempt|miss|time|visit|try|failure|call)|(?:attempt|visit) (?:1|one)"
            "|(?:on|after) the first"
        ),
    )
    clause = policy.situations[Situation.FIRST_ATTEMPT].clause
    yield Threshold(
        "wait after a first attempt", 1, "days", clause, (again, first), unless=words("next|locker|depot|third")
    )
    past = words(
        r"(?:last|past|previous|preceding|prior|rolling|in|over|within)(?: the)? \d+ \w+|days before|look* back|window"
        r"|\d+ day"
    )
    yield Threshold("span of a customer's history", triage.history_days, "days", "E1", (past, _HISTORY))
    late = words(DELAY.pattern, "late|replac*|written off|behind")
    clause = policy.situations[Situation.PERISHABLE_LONG_DELAY].clause
    name = "delay that replaces a perishable"
    yield Threshold(name, triage.perishable_delay_hours, "hours", clause, (late, PERISHABLE), is_inclusive=True)
    waits = words("wait*|sit*|hold|held(?! up)|weekend|stuck")
    yield Threshold("longest wait of a perishable", triage.perishable_wait_hours, "hours", "T7", (waits, PERISHABLE))


def _silences(policy: Policy) -> Iterator[Threshold]:
    for situation, topic in _SILENCES.items():
        row = policy.situations[situation]
        name = f"wait for an answer ({situation.replace('_', ' ')})"
        if row.silence:
            yield Threshold(name, row.silence.hours, "hours", row.clause, (_WAITS, topic))
        for tier, change in row.tiers.items():
            if change.silence:
                cues = (words(f"{tier.lower()}s?"), topic)
                yield Threshold(f"{tier} {name}", change.silence.hours, "hours", row.clause, cues)


def _trigger(trigger: Trigger) -> Iterator[Threshold]:
    who = " or ".join(trigger.tiers) or f"attempt {trigger.attempt}"
    cue = (
        words(*(f"{tier.lower()}s?" for tier in trigger.tiers))
        if trigger.tiers
        else words("second|attempts?|(?:visit|try|call) 2")
    )
    if trigger.enabled and trigger.history_from is not None:
        name = f"history that tells a supervisor ({who})"
        yield Threshold(name, trigger.history_from, "exceptions", trigger.clause, (cue, _HISTORY), is_inclusive=True)
    if trigger.enabled and trigger.delay_hours_above is not None:
        name = f"delay that tells a supervisor ({who})"
        yield Threshold(name, trigger.delay_hours_above, "hours", trigger.clause, (cue, PERISHABLE))


def _deadlines(policy: Policy) -> Iterator[Threshold]:
    due = policy.deadlines
    urgent = words(
        "p1|priority (?:1|one)|first priority|(?:class|level|tier|band|category) (?:1|one|a)|rush|critical|urgent"
        "|top priority|highest priority|perishables?|safety|top of"
    )
    yield Threshold("time to decide a blocking work order", due.blocking_minutes, "minutes", "D1", (_WORK_ORDER,))
    yield Threshold("time to decide a P1 work order", due.urgent_minutes, "minutes", "D1", (urgent, _WORK_ORDER))
    yield Threshold(
        "time to review a notice", due.notice_hours, "hours", "D1", (words("review*|notices?|follow* up|look*"),)
    )
    back, refused = (
        words("return*|back|sender|shipper"),
        words(REFUSED.pattern, "reject*|declin*"),
    )
    clause = policy.situations[Situation.REFUSED].clause
    yield Threshold(
        "time to return a refused parcel",
        due.return_business_days,
        "days",
        clause,
        (words(back.pattern, refused.pattern), refused),
    )
    depot = words(
        r"(?<!to the )(?<!to )(?:will call|depot|hub|counter|warehouse|station|branch|terminal)",
        r"(?:hold|held|keep|kept|retained|shelved?)s?(?! ~ locker)",
    )
    other_holds = words(refused.pattern, "address*|damaged?")
    pickup = words("pick* ?up|collect*|will call|lockers?|third|depot|hub|warehouse|station|branch|terminal")
    yield Threshold("depot hold", due.depot_hold_business_days, "days", "D3", (depot, pickup), unless=other_holds)
    collect = words(r"pick* ?(?:it |them )?up|(?:un)?collect*|(?<!no )lockers?")
    locker = words(
        r"(?<!no )(?<!no eligible )(?<!no suitable )lockers?"
        r"(?! is (?:eligible|available)| qualifies| ~ (?:otherwise|else|failing|none))"
    )
    yield Threshold("time to collect from a locker", due.locker_pickup_business_days, "days", "D2", (collect, locker))
    stalled = words(r"stall*|(?:no|without an?) (?:\w+ )?(?:scans?|movement)|unscanned|not (?:been )?(?:scanned|moved)")
    yield Threshold("time until a shipment is stalled", due.stalled_business_days, "days", "D4", (stalled,))
    yield Threshold("time until a feed is down", due.silent_feed_working_hours, "hours", "D4", (words("feeds?"),))


def _credits(policy: Policy) -> Iterator[Threshold]:
    minor = words(r"(?<!than )(?:minor|light|cosmetic|scuff*|slight)")
    worse = words("worse|moderate*|medium|severe*|serious|heav*|major|than minor|greater")
    given = words(CREDIT.pattern, "vips?|premium")
    for name, amounts, cue in [
        ("minor damage", policy.credits.minor_damage, minor),
        ("worse damage", policy.credits.worse_damage, worse),
        ("a replaced perishable", policy.credits.replaced_perishable, PERISHABLE),
    ]:
        for amount in sorted(set(amounts.values())):
            yield Threshold(f"credit for {name}", amount, "money", "C1", (_ANYTHING, cue, given), is_ceiling=True)


def _messages(policy: Policy) -> Iterator[Threshold]:
    rules, sent = policy.messages, words(SMS.pattern, "messag*")
    yield Threshold("length of an SMS", rules.max_segments, "segments", "M4", (_ANYTHING,), is_ceiling=True)
    daily = words("(?:a|per|each|any|1|one|single|same) (?:calendar )?day|daily|24 hours")
    yield Threshold("number of texts a day", rules.sms_per_day, "texts", "M4", (daily, sent), is_ceiling=True)
    yield Threshold("earliest SMS", _minutes(rules.sms_from), "clock", "M4", (_ANYTHING, sent), is_floor=True)
    yield Threshold("latest SMS", _minutes(rules.sms_until), "clock", "M4", (_ANYTHING, sent), is_ceiling=True)


def _minutes(clock: time) -> int:
    return clock.hour * 60 + clock.minute
