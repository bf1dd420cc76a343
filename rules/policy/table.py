"""The policy's resolution table: facts and circumstances in, a plan out."""

from datetime import date, timedelta

from playbook.calendar import add_business_days, is_business_day, local_day
from playbook.rows import Row
from playbook.schema import Policy
from playbook.vocabulary import AT_THE_DOOR, Oversight, Package, Resolution, Situation, Step
from rules.facts import Damage, Facts, Reading
from rules.policy.credits import credit_due
from rules.policy.escalation import PERISHABLE_WAIT, POSSIBLE_FRAUD, STILL_BLOCKED, priority_of, triggered_referrals
from rules.policy.lockers import consider_lockers, first_eligible
from rules.policy.plan import HOLD, PROCEED, Disposition, Plan, Referral, Snapshot
from rules.policy.situations import damage_of, situations_of
from rules.policy.vetoes import broken_vetoes, veto_referral

# These say nothing of where the parcel should go, so they do not undo a hold, reroute or return.
_PASSING = frozenset({Situation.DELAY, Situation.MINOR_DAMAGE, Situation.SAFETY})
_SPOILING_DELAYS = frozenset({Situation.PERISHABLE_LONG_DELAY, Situation.PERISHABLE_UNKNOWN_DELAY})
_ADDS_ITS_STEPS = frozenset({Situation.NO_ACCESS, Situation.MINOR_DAMAGE})
_STILL_ARRIVES = frozenset({Resolution.RESCHEDULE, Resolution.REROUTE_TO_LOCKER, Resolution.PROCEED})


def plan_for(facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    """The plan breaks no veto: where the table's own answer would, the parcel waits for a person."""
    rows = {
        situation: policy.situations[situation].as_it_applies(parcel.tier, parcel.package)
        for situation in situations_of(facts, parcel, policy)
    }
    plan = _from_rows(rows, facts, parcel, policy).referring(*_referrals(rows, facts, parcel, policy))
    if standing := _disposition_to_keep(plan.situation, parcel):
        return _costed(plan.but(**dict(standing), carries_on=True, silence=None), facts, parcel, policy)
    if vetoes := broken_vetoes(plan, facts, parcel, policy):
        plan = plan.but(**dict(PROCEED if parcel.delivered else HOLD), silence=None)
        plan = plan.referring(*(veto_referral(veto, policy) for veto in vetoes))
    plan = _costed(plan.but(by=_due_day(plan, facts, parcel, policy)), facts, parcel, policy)
    return minding_perishables(plan, parcel, policy)


def minding_perishables(plan: Plan, parcel: Snapshot, policy: Policy) -> Plan:
    return plan.referring(PERISHABLE_WAIT) if _would_spoil(plan, parcel, policy) else plan


def redirected(plan: Plan, disposition: Disposition, facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    """The same case on a course that a person, a customer or a deadline chose. The caller checks the vetoes."""
    plan = plan.but(
        **dict(disposition), referrals=(), carries_on=False, silence=plan.silence if disposition.asks else None
    )
    if disposition.resolution is Resolution.REROUTE_TO_LOCKER:
        lockers = consider_lockers(parcel, policy)
        plan = plan.but(lockers=lockers, locker_id=disposition.locker_id or first_eligible(lockers))
    return _costed(plan.but(by=_due_day(plan, facts, parcel, policy)), facts, parcel, policy)


def outcome_of(plan: Plan) -> tuple[Resolution, bool, bool, bool]:
    """Readings with the same outcome need not be told apart."""
    return plan.resolution, plan.holds, plan.escalated, plan.blocking


def doubt_in(reading: Reading, parcel: Snapshot, policy: Policy) -> float:
    """The chance that the note means something with another outcome."""
    if not reading.rivals:
        return 0
    likeliest = outcome_of(plan_for(reading.facts, parcel, policy))
    others = (rival for rival in reading.rivals if outcome_of(plan_for(rival.facts, parcel, policy)) != likeliest)
    return min(1, round(sum(rival.chance for rival in others), 3))


def _from_rows(rows: dict[Situation, Row], facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    situation, lead = next(iter(rows.items()))
    added = [row for other, row in rows.items() if other in _ADDS_ITS_STEPS and lead.resolution in _STILL_ARRIVES]
    steps = {step for row in (lead, *added) for step in row.steps}
    reroutes = lead.resolution is Resolution.REROUTE_TO_LOCKER
    out_of_attempts = facts.counts_as_attempt and parcel.attempts >= policy.triage.max_attempts
    looks_for_locker = reroutes or out_of_attempts or Step.OFFER_LOCKER in steps
    lockers = consider_lockers(parcel, policy) if looks_for_locker else ()
    if not first_eligible(lockers):
        steps.discard(Step.OFFER_LOCKER)
    damage = damage_of(facts, parcel, policy)
    spoiled = parcel.package is Package.PERISHABLE and lead.resolution is Resolution.REPLACE
    cited = {"T5": damage is not facts.damage, "T6": len(rows) > 1, "L1": looks_for_locker}
    return Plan(
        situation=situation,
        resolution=lead.resolution,
        steps=tuple(sorted(steps, key=lambda step: step.rank)),
        locker_id=first_eligible(lockers) if reroutes else None,
        priority=priority_of(facts, parcel, policy),
        clauses=(*(row.clause for row in rows.values()), *(clause for clause, used in cited.items() if used)),
        lockers=lockers,
        silence=next((row.silence for row in (lead, *added) if row.silence), None),
        unfit=damage is Damage.SEVERE or spoiled,
    )


def _referrals(rows: dict[Situation, Row], facts: Facts, parcel: Snapshot, policy: Policy) -> list[Referral]:
    referrals = [
        Referral(trigger=situation.value, person=row.person, clause=row.clause)
        for situation, row in rows.items()
        if row.person is not Oversight.NOBODY
    ]
    if facts.fraud:
        referrals.append(POSSIBLE_FRAUD.but(person=policy.situations[Situation.ADDRESS_UNINHABITABLE].person))
    return referrals + triggered_referrals(facts, parcel, policy) + ([STILL_BLOCKED] if parcel.blocked else [])


def _disposition_to_keep(situation: Situation, parcel: Snapshot) -> Disposition | None:
    if parcel.settled and situation in AT_THE_DOOR:
        return parcel.standing or PROCEED
    if parcel.standing is None or parcel.delivered:
        return None
    if parcel.standing.resolution is Resolution.REPLACE:
        return PROCEED if situation in _PASSING | _SPOILING_DELAYS else None
    return parcel.standing if situation in _PASSING else None


def _costed(plan: Plan, facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    steps = tuple(step for step in plan.steps if step is not Step.CREDIT)
    if credit := credit_due(plan.resolution, facts, parcel, policy):
        return plan.but(credit=credit, steps=(*steps, Step.CREDIT), clauses=tuple(dict.fromkeys((*plan.clauses, "C1"))))
    return plan if steps == plan.steps and not plan.credit else plan.but(credit=0, steps=steps)


def _due_day(plan: Plan, facts: Facts, parcel: Snapshot, policy: Policy) -> date | None:
    deadlines = policy.deadlines
    if plan.redelivers and plan.situation is Situation.DELAY and facts.delay_hours is not None:
        return _day_after_delay(parcel, facts.delay_hours, policy)
    if plan.redelivers:
        days = 1
    elif plan.resolution is Resolution.RETURN_TO_SENDER:
        days = deadlines.return_business_days
    elif plan.resolution is Resolution.REPLACE:
        days = deadlines.replace_business_days
    elif plan.awaits_pickup:
        days = deadlines.depot_hold_business_days if plan.holds else deadlines.locker_pickup_business_days
    else:
        return None
    return add_business_days(policy.calendar, parcel.at, days)


def _day_after_delay(parcel: Snapshot, hours: float, policy: Policy) -> date:
    calendar = policy.calendar
    expected = (parcel.at + timedelta(hours=min(hours, 24 * 365))).astimezone(calendar.timezone)
    # A scan made on a day off shows that the vans are out on it.
    vans_are_out = is_business_day(calendar, expected.date()) or expected.date() == local_day(calendar, parcel.at)
    if vans_are_out and expected.time() <= calendar.closes:
        return expected.date()
    return add_business_days(calendar, expected, 1)


def _would_spoil(plan: Plan, parcel: Snapshot, policy: Policy) -> bool:
    if parcel.package is not Package.PERISHABLE or plan.resolution is not Resolution.RESCHEDULE:
        return False
    limit = policy.triage.perishable_wait_hours
    if plan.by is None:
        return plan.silence is None or plan.silence.hours > limit
    days = (plan.by - local_day(policy.calendar, parcel.at)).days
    return days > 1 and days * 24 > limit
