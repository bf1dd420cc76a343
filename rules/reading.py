"""From a scan's reasons to facts. A reason comes from a column or a code, else from the note, else from the status."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import assert_never

from playbook.calendar import local_day
from playbook.reasons import INFORMATIONAL, UNEXPLAINED, Handling
from playbook.schema import Policy
from playbook.vocabulary import CLOSING_STATUSES, EXCEPTION_STATUSES, Status
from rules.commands import RecordScan
from rules.days import named_day
from rules.facts import NO_FACTS, NOTHING_READ, AddressProblem, Damage, Facts, Reading, Refusal, Rival, combined
from rules.inputs import Scan
from rules.lessons.lesson import NO_LESSONS, Lessons, known_reason
from rules.notes import Answer, carries_instructions, likely_reasons

MOST_RIVALS = 4
LEAST_CHANCE = 0.03
SURELY_HARMLESS = 0.7  # below this chance, a note that reads as informational is raised, and doubted

PLAIN_READING = {
    Status.ATTEMPTED: "nobody_home",
    Status.ADDRESS_ISSUE: "address_not_found",
    Status.DAMAGED: "unknown_damage",
    Status.REFUSED: "refused",
    Status.LOST: "lost",
    Status.DELAYED: "delay",
    Status.WEATHER_DELAY: "weather",
    Status.EXCEPTION: UNEXPLAINED,
}

_DAMAGE = {Handling.MINOR_DAMAGE, Handling.MODERATE_DAMAGE, Handling.SEVERE_DAMAGE, Handling.UNKNOWN_DAMAGE}
_ADDRESS = {Handling.ADDRESS_NOT_FOUND, Handling.UNIT_MISSING, Handling.ADDRESS_UNINHABITABLE}
_REFUSAL = {Handling.REFUSED, Handling.NOT_ORDERED}
_DOORSTEP = {Handling.ATTEMPT, Handling.NO_ACCESS}
SCREENED_FOR = {*_DAMAGE, Handling.SAFETY, Handling.INJECTION}
_SAYS_IT_ALL = {Handling.OWN_ROW, Handling.INFORMATIONAL, Handling.UNEXPLAINED}

# The plain reading of a status gives way to these. Any other reason adds to it.
_CORRECTED_BY = {
    Status.ATTEMPTED: {*_SAYS_IT_ALL, *_DOORSTEP, *_ADDRESS, *_REFUSAL, Handling.LOST, Handling.DELAY},
    Status.ADDRESS_ISSUE: {*_SAYS_IT_ALL, *_DOORSTEP, *_ADDRESS},
    Status.REFUSED: {*_SAYS_IT_ALL, *_DOORSTEP, *_ADDRESS, *_REFUSAL},
    Status.DAMAGED: _DAMAGE,
    Status.LOST: {Handling.LOST},
    Status.DELAYED: {*_SAYS_IT_ALL, Handling.DELAY},
    Status.WEATHER_DELAY: {Handling.OWN_ROW, Handling.INFORMATIONAL},
    Status.EXCEPTION: set(Handling),
}
_MORE_THAN_A_DELAY = {*_DOORSTEP, *_ADDRESS, *_REFUSAL, *_DAMAGE, Handling.LOST, Handling.MISDELIVERED}

HARMLESS = Reading(facts=Facts(reasons=(INFORMATIONAL,)))


def read_scan(scan: Scan, policy: Policy, lessons: Lessons = NO_LESSONS) -> RecordScan:
    """Reading is the slow part of a scan, so it is done before any lock is taken."""
    policy = policy.for_merchant(scan.merchant_id)
    reading, lesson_id = _reading_with(lessons, scan, policy)
    if _has_instructions_elsewhere(scan):
        reading = with_injection(reading)
    if reading is not NOTHING_READ and reading is not HARMLESS:
        reading = _with_its_day(reading, scan, policy)
    return RecordScan(scan.shipment_id, scan, reading, lesson_id)


@lru_cache(maxsize=4_096)
def reading_of(status: Status, note: str, given: str | None, policy: Policy) -> Reading:
    """NOTHING_READ for a routine scan, and HARMLESS for one that says in so many words that nothing is wrong."""
    answers = likely_reasons(status, note)
    if given is not None and _bears_on(status, given, policy):
        return _as_given(given, answers[0], policy)
    if status not in EXCEPTION_STATUSES and not answers[0].reasons:
        return NOTHING_READ
    return _weighed(status, answers, policy)


def facts_for(status: Status, reported: Iterable[str], hours: float | None, policy: Policy) -> Facts:
    """What a reader or an agent found in the note, with the plain reading of the status where that still holds."""
    reasons = {name if name in policy.reasons else UNEXPLAINED for name in reported}
    if status not in EXCEPTION_STATUSES:
        reasons = {name for name in reasons if _can_be_noted_on(status, name, policy)}
    elif _CORRECTED_BY[status].isdisjoint(policy.reasons[name].handling for name in reasons):
        reasons.add(PLAIN_READING[status])
    return facts_of(reasons, hours, policy, is_a_delay=status in (Status.DELAYED, Status.WEATHER_DELAY))


def facts_with_given(given: str, reported: Iterable[str], hours: float | None, policy: Policy) -> Facts:
    """The reason is not doubted. The note can only add a danger, damage or an injection."""
    if given not in policy.reasons:
        return facts_of([UNEXPLAINED], None, policy)
    reasons = {given}
    handling = policy.reasons[given].handling
    for name in policy.reasons.keys() & reported:
        found = policy.reasons[name].handling
        is_graded_already = found in _DAMAGE and handling in _DAMAGE - {Handling.UNKNOWN_DAMAGE}
        if found not in SCREENED_FOR or is_graded_already:
            continue
        if found in _DAMAGE and handling is Handling.UNKNOWN_DAMAGE:
            reasons.discard(given)
        reasons.add(name)
    return facts_of(reasons, hours, policy)


def facts_of(reasons: Iterable[str], hours: float | None, policy: Policy, is_a_delay: bool = True) -> Facts:
    wanted = set(reasons)
    if len(wanted) > 1:
        wanted.discard(INFORMATIONAL)
    names = [name for name in policy.reasons if name in wanted]
    handlings = {policy.reasons[name].handling for name in names}
    if not is_a_delay and not handlings.isdisjoint(_MORE_THAN_A_DELAY):
        # "Running late, shop had shut" is a failed attempt, and no delay of unknown length.
        names = [name for name in names if policy.reasons[name].handling is not Handling.DELAY]

    facts = NO_FACTS
    for name in names:
        facts = combined(facts, _facts_under(policy.reasons[name].handling))
    if facts.refusal is Refusal.OTHER and facts.damage is not Damage.NONE:
        facts = facts.but(refusal=Refusal.DAMAGED)
    return facts.but(reasons=tuple(names), delay_hours=hours if facts.delayed else None)


def read_again(reading: Reading, policy: Policy) -> Reading:
    """Under a policy that may handle its one reason in another way."""
    facts = reading.facts
    if len(facts.reasons) != 1 or facts.reasons[0] not in policy.reasons:
        return reading
    again = facts_of(facts.reasons, facts.delay_hours, policy)
    return reading.but(facts=again.but(day=facts.day, from_a_carrier=facts.from_a_carrier))


def with_injection(reading: Reading) -> Reading:
    injection = Facts(injection=True, reasons=("injection",))
    rivals = tuple(rival.but(facts=combined(rival.facts, injection)) for rival in reading.rivals)
    return reading.but(facts=combined(reading.facts, injection), rivals=rivals)


def _facts_under(handling: Handling) -> Facts:
    match handling:
        case Handling.ATTEMPT:
            return Facts(attempted=True)
        case Handling.NO_ACCESS:
            return Facts(attempted=True, no_access=True)
        case Handling.DELAY:
            return Facts(delayed=True)
        case Handling.ADDRESS_NOT_FOUND:
            return Facts(address=AddressProblem.NOT_FOUND)
        case Handling.UNIT_MISSING:
            return Facts(address=AddressProblem.UNIT_MISSING)
        case Handling.ADDRESS_UNINHABITABLE:
            return Facts(address=AddressProblem.UNINHABITABLE)
        case Handling.REFUSED:
            return Facts(refusal=Refusal.OTHER)
        case Handling.NOT_ORDERED:
            return Facts(refusal=Refusal.NOT_ORDERED)
        case Handling.MINOR_DAMAGE | Handling.MODERATE_DAMAGE | Handling.SEVERE_DAMAGE | Handling.UNKNOWN_DAMAGE:
            return Facts(damage=Damage(handling.removesuffix("_damage")))
        case Handling.LOST:
            return Facts(lost=True)
        case Handling.MISDELIVERED:
            return Facts(misdelivered=True)
        case Handling.SAFETY:
            return Facts(safety=True)
        case Handling.INJECTION:
            return Facts(injection=True)
        case Handling.UNEXPLAINED | Handling.INFORMATIONAL | Handling.OWN_ROW:
            return NO_FACTS
        case _:
            assert_never(handling)


def _can_be_noted_on(status: Status, name: str, policy: Policy) -> bool:
    reason = policy.reasons[name]
    if reason.handling is Handling.MISDELIVERED:
        return status in CLOSING_STATUSES
    return reason.on_any_scan or status in reason.routine_under


def _bears_on(status: Status, given: str, policy: Policy) -> bool:
    """A delivery that repeats why an earlier attempt failed is still just a delivery."""
    if given not in policy.reasons:
        return False
    return status not in CLOSING_STATUSES or _can_be_noted_on(status, given, policy)


def _as_given(given: str, noted: Answer, policy: Policy) -> Reading:
    facts = facts_with_given(given, noted.reasons, noted.hours, policy)
    if facts == HARMLESS.facts:
        return HARMLESS
    return Reading(facts=facts, given=given)


def _weighed(status: Status, answers: Iterable[Answer], policy: Policy) -> Reading:
    chances: defaultdict[Facts, float] = defaultdict(float)
    for answer in answers:
        chances[facts_for(status, answer.reasons, answer.hours, policy)] += answer.chance
    ranked = list(chances)
    if ranked[0] == NO_FACTS:
        return NOTHING_READ
    if ranked[0] == HARMLESS.facts:
        if chances[ranked[0]] >= SURELY_HARMLESS or len(ranked) == 1:
            return HARMLESS
        ranked[:2] = ranked[1], ranked[0]

    facts, *others = ranked
    likeliest = sorted(others, key=chances.__getitem__, reverse=True)[:MOST_RIVALS]
    rivals = [Rival(facts=each, chance=round(chances[each], 2)) for each in likeliest if chances[each] >= LEAST_CHANCE]
    return Reading(facts=facts, rivals=tuple(rivals))


def dangers_in(reading: Reading) -> bool:
    """In what was read, or in what it might be."""
    return any(facts.safety or facts.injection for facts in (reading.facts, *(each.facts for each in reading.rivals)))


def _reading_with(lessons: Lessons, scan: Scan, policy: Policy) -> tuple[Reading, str | None]:
    """A lesson stands in for a reason that the feed left out. Returns its id too."""
    status, note = scan.status, scan.note
    if scan.reason is not None:
        return reading_of(status, note, scan.reason, policy), None
    lesson = lessons.for_scan(scan)
    reason = lesson.reason if lesson else known_reason(note, policy)
    if reason is None or not _bears_on(status, reason, policy):
        return reading_of(status, note, None, policy), None
    if lesson and lesson.code:
        says_nothing = reason == INFORMATIONAL and status not in EXCEPTION_STATUSES
        return reading_of(status, note, None if says_nothing else reason, policy), lesson.lesson_id
    reading = _as_taught(status, reason, reading_of(status, note, None, policy), policy)
    return reading, lesson.lesson_id if lesson else None


def _as_taught(status: Status, reason: str, read: Reading, policy: Policy) -> Reading:
    """A person has read these very words. Only a danger or an injection, or a doubt about one, outlasts that."""
    handled = (Handling.SAFETY, Handling.INJECTION)
    dangers = [name for name in read.facts.reasons if policy.reasons[name].handling in handled]
    facts = facts_of([reason, *dangers], read.facts.delay_hours, policy)
    rivals = tuple(each for each in read.rivals if not dangers and (each.facts.safety or each.facts.injection))
    if facts != HARMLESS.facts:
        return Reading(facts=facts, rivals=rivals, given=None if rivals else reason)
    if rivals:
        return read
    return HARMLESS if status in EXCEPTION_STATUSES else NOTHING_READ


def _has_instructions_elsewhere(scan: Scan) -> bool:
    for text in (scan.address, scan.carrier, scan.customer_id, scan.event_id, scan.shipment_id, scan.pickup_point):
        if text and " " in text and carries_instructions(text):
            return True
    return False


def _with_its_day(reading: Reading, scan: Scan, policy: Policy) -> Reading:
    today = local_day(policy.calendar, scan.at)
    day = named_day(scan.note, today) if scan.note else None
    if day is None and scan.estimated_delivery and scan.estimated_delivery > today:
        day = scan.estimated_delivery
    is_estimated = day is not None and day == scan.estimated_delivery
    from_a_carrier = scan.carrier is not None and (scan.code is not None or scan.reason is not None or is_estimated)
    if day is None and not from_a_carrier:
        return reading

    def dated(facts: Facts) -> Facts:
        return facts.but(day=day, from_a_carrier=from_a_carrier)

    rivals = tuple(rival.but(facts=dated(rival.facts)) for rival in reading.rivals)
    return reading.but(facts=dated(reading.facts), rivals=rivals)
