"""The policy's resolution table: facts and a snapshot of the parcel in, a plan out."""

from playbook.reasons import Effect
from playbook.schema import Policy
from playbook.vocabulary import AT_THE_DOOR, DELAYS, Oversight, Package, Resolution, Situation, Step
from rules.facts import Damage, Facts, Reading
from rules.policy.carriers import as_the_carrier_takes
from rules.policy.credits import credit_due
from rules.policy.days import due_day, would_spoil
from rules.policy.escalation import (
    COSTLY_REPLACEMENT,
    PERISHABLE_WAIT,
    POSSIBLE_FRAUD,
    STILL_BLOCKED,
    priority_of,
    triggered_referrals,
)
from rules.policy.lockers import consider_lockers, first_eligible
from rules.policy.plan import HOLD, PROCEED, REDELIVER, Disposition, Plan, Referral, Snapshot
from rules.policy.rows import Applying, is_only_a_delay, reason_for, rows_for
from rules.policy.situations import damage_of
from rules.policy.vetoes import broken_vetoes, veto_referral

# These say nothing of where the parcel should go, so they do not undo a hold, reroute or return.
_PASSING = frozenset({Situation.DELAY, Situation.MINOR_DAMAGE, Situation.SAFETY})
_ADDS_ITS_STEPS = frozenset({Situation.NO_ACCESS, Situation.MINOR_DAMAGE})
_STILL_ARRIVES = frozenset({Resolution.RESCHEDULE, Resolution.REROUTE_TO_LOCKER, Resolution.PROCEED})


def plan_for(facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    """The plan breaks no veto: where the table's own answer would, the parcel waits for a person."""
    rows = rows_for(facts, parcel, policy)
    plan = _from_rows(rows, facts, parcel, policy)
    if _is_a_repeat(rows, parcel):
        return _carrying_on(plan, parcel.standing or PROCEED, facts, parcel, policy)
    if _was_cancelled(parcel, policy) and is_only_a_delay(rows):
        return _carrying_on(plan.but(effects=(Effect.ENDS_CASE,), unfit=False), PROCEED, facts, parcel, policy)
    if _is_the_incident(rows, parcel):
        return _within_incident(plan, rows[0], facts, parcel, policy)

    plan = plan.referring(*_referrals(rows, facts, parcel, policy))
    if standing := _disposition_to_keep(rows[0], parcel):
        return _carrying_on(plan, standing, facts, parcel, policy)
    if vetoes := broken_vetoes(plan, facts, parcel, policy):
        plan = plan.heading(PROCEED if parcel.delivered else HOLD)
        plan = plan.referring(*(veto_referral(veto, policy) for veto in vetoes))
    return with_safeguards(_completed(plan, facts, parcel, policy), parcel, policy)


def with_safeguards(plan: Plan, parcel: Snapshot, policy: Policy) -> Plan:
    """Only a person lets a perishable wait, or replaces a valuable parcel."""
    if plan.untaken is None and would_spoil(plan, parcel, policy):
        return plan.referring(PERISHABLE_WAIT)
    if plan.resolution is Resolution.REPLACE and (parcel.value or 0) > policy.triage.replace_up_to_value:
        return plan.referring(COSTLY_REPLACEMENT)
    return plan


def redirected(plan: Plan, disposition: Disposition, facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    """The same case as a person, a customer or a deadline would have it. The caller checks the vetoes."""
    if disposition != plan.disposition or plan.untaken:
        plan = plan.but(effects=(), untaken=None)
    plan = plan.heading(disposition).but(referrals=(), carries_on=False, incident_id=None)
    if disposition.resolution is Resolution.REROUTE_TO_LOCKER:
        lockers = consider_lockers(parcel, policy)
        plan = plan.but(lockers=lockers, locker_id=disposition.locker_id or first_eligible(lockers))
    return _completed(plan, facts, parcel, policy)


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


def _from_rows(rows: list[Applying], facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    lead = rows[0]
    resolution = lead.row.resolution
    stepping = [lead.row]
    if resolution in _STILL_ARRIVES:
        stepping += [each.row for each in rows if each.situation in _ADDS_ITS_STEPS and not each.is_own]
    steps = {step for row in stepping for step in row.steps}
    if parcel.delivered and lead.is_own:
        resolution, steps = Resolution.PROCEED, set()

    reroutes = resolution is Resolution.REROUTE_TO_LOCKER
    out_of_attempts = facts.counts_as_attempt and parcel.attempts >= policy.triage.max_attempts
    looks_for_locker = reroutes or out_of_attempts or Step.OFFER_LOCKER in steps
    lockers = consider_lockers(parcel, policy) if looks_for_locker else ()
    if not first_eligible(lockers):
        steps.discard(Step.OFFER_LOCKER)

    damage = damage_of(facts, parcel, policy)
    spoiled = parcel.package is Package.PERISHABLE and resolution is Resolution.REPLACE
    cited = {"T5": damage is not facts.damage, "T6": len(rows) > 1, "L1": looks_for_locker}
    reason = reason_for(lead, facts, policy)
    reported = [policy.reasons[name] for name in (reason, *facts.reasons) if name in policy.reasons]
    earlier = [policy.reasons[name] for name in parcel.earlier_reasons if name in policy.reasons]
    is_silenced = any(each.silences_case for each in earlier)
    return Plan(
        situation=lead.situation,
        reason=reason,
        resolution=resolution,
        steps=tuple(sorted(steps, key=lambda step: step.rank)),
        locker_id=first_eligible(lockers) if reroutes else None,
        priority=priority_of(facts, parcel, policy),
        clauses=(*(each.row.clause for each in rows), *(clause for clause, used in cited.items() if used)),
        lockers=lockers,
        silence=next((row.silence for row in stepping if row.silence), None),
        unfit=damage is Damage.SEVERE or spoiled,
        effects=lead.effects,
        wording=policy.reasons[reason].wording,
        tells_customer=all(each.tells_customer for each in reported) and not is_silenced,
    )


def _referrals(rows: list[Applying], facts: Facts, parcel: Snapshot, policy: Policy) -> list[Referral]:
    referrals = [
        Referral(trigger=each.name, person=each.row.person, clause=each.row.clause)
        for each in rows
        if each.row.person is not Oversight.NOBODY
    ]
    if facts.fraud:
        referrals.append(POSSIBLE_FRAUD.but(person=policy.situations[Situation.ADDRESS_UNINHABITABLE].person))
    referrals += triggered_referrals(facts, parcel, policy)
    if parcel.blocked:
        referrals.append(STILL_BLOCKED)
    return referrals


def _is_a_repeat(rows: list[Applying], parcel: Snapshot) -> bool:
    if len(rows) > 1 or parcel.blocked:
        return False
    return Effect.ONCE in rows[0].effects and rows[0].name in parcel.earlier_reasons


def _was_cancelled(parcel: Snapshot, policy: Policy) -> bool:
    """And nothing has been decided since."""
    latest = policy.reasons.get(parcel.earlier_reasons[-1]) if parcel.earlier_reasons else None
    return latest is not None and latest.row is not None and Effect.ENDS_CASE in latest.row.effects


def _is_the_incident(rows: list[Applying], parcel: Snapshot) -> bool:
    """Only a delay is. Safety, damage and loss keep their own work orders."""
    if parcel.incident is None or parcel.blocked:
        return False
    return is_only_a_delay(rows)


def _within_incident(plan: Plan, lead: Applying, facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    """Nobody is called. A perishable is held for the one decision that covers them all."""
    assert parcel.incident
    if parcel.standing or parcel.told_of_incident:
        return _carrying_on(plan.but(unfit=False), parcel.standing or REDELIVER, facts, parcel, policy)
    delay = policy.situations[Situation.DELAY].as_it_applies(parcel.tier, parcel.package)
    plan = plan.but(unfit=False, incident_id=parcel.incident.incident_id, clauses=(lead.row.clause, "N1"))
    plan = plan.heading(Disposition(resolution=Resolution.RESCHEDULE, steps=delay.steps))
    if parcel.package is Package.PERISHABLE or broken_vetoes(plan, facts, parcel, policy):
        plan = plan.heading(HOLD)
    return _completed(plan, facts, parcel, policy)


def _disposition_to_keep(lead: Applying, parcel: Snapshot) -> Disposition | None:
    is_passing = Effect.PASSING in lead.effects if lead.is_own else lead.situation in _PASSING
    at_the_door = lead.situation in AT_THE_DOOR and not lead.is_own
    if parcel.settled and at_the_door:
        return parcel.standing or PROCEED
    if parcel.going_back and _is_nothing_on_the_way_back(lead):
        return parcel.standing or PROCEED
    if parcel.standing is None or parcel.delivered:
        return None
    if parcel.standing.resolution is Resolution.REPLACE:
        return PROCEED if is_passing or lead.situation in DELAYS else None
    return parcel.standing if is_passing else None


def _is_nothing_on_the_way_back(lead: Applying) -> bool:
    """The door, the pickup point or the day that it speaks of is the sender's."""
    if not lead.is_own:
        return lead.situation in AT_THE_DOOR | _PASSING | {Situation.REFUSED}
    is_grave = lead.row.person is Oversight.DECIDES or Effect.ENDS_CASE in lead.effects
    return lead.row.resolution in _STILL_ARRIVES and not is_grave


def _carrying_on(plan: Plan, standing: Disposition, facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    if standing.resolution is Resolution.REPLACE:
        standing = PROCEED
    plan = plan.heading(standing).but(carries_on=True, silence=None)
    return _costed(plan, facts, parcel, policy)


def _completed(plan: Plan, facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    plan = plan.but(by=due_day(plan, facts, parcel, policy))
    return _costed(as_the_carrier_takes(plan, facts, parcel, policy), facts, parcel, policy)


def _costed(plan: Plan, facts: Facts, parcel: Snapshot, policy: Policy) -> Plan:
    steps = tuple(step for step in plan.steps if step is not Step.CREDIT)
    if credit := credit_due(plan.resolution, facts, parcel, policy):
        return plan.but(credit=credit, steps=(*steps, Step.CREDIT), clauses=tuple(dict.fromkeys((*plan.clauses, "C1"))))
    if steps == plan.steps and not plan.credit:
        return plan
    return plan.but(credit=0, steps=steps)
