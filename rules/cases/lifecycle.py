"""What scans do to a case: open it, add to it, end it."""

from datetime import timedelta

from playbook.reasons import Effect, Handling
from playbook.schema import Policy
from playbook.vocabulary import Oversight, Package, Resolution, Situation, Status
from rules import events as e
from rules.cases.carrying_out import ending_by_scan
from rules.cases.effects import withdraw
from rules.cases.phases import Phase
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import raise_order
from rules.facts import NO_FACTS, AddressProblem, Damage, Facts, Reading, Refusal, Rival, combined
from rules.lessons.keys import NO_KEYS, LessonKeys
from rules.notes import carries_instructions
from rules.policy.escalation import OUTLASTS_DELIVERY, POSSIBLE_FRAUD, priority_of
from rules.policy.plan import Referral
from rules.policy.rows import is_only_a_delay, rows_for
from rules.reading import with_injection
from rules.terms import Ending, Verdict, WriteOff


def raise_exception(
    update: CaseUpdate,
    reading: Reading,
    status: Status,
    scan_version: int,
    warnings: tuple[str, ...],
    keys: LessonKeys = NO_KEYS,
) -> None:
    carried = _still_to_be_decided(update, reading.facts)
    if _is_a_cancelled_parcels_delay(update, reading.facts):
        update.record(e.CaseReopened(at=update.at))
    open_case(update, status)
    if (customer := update.context.customer) and customer.name and carries_instructions(customer.name):
        reading = with_injection(reading)
    if carried != NO_FACTS:
        rivals = tuple(Rival(facts=combined(carried, rival.facts), chance=rival.chance) for rival in reading.rivals)
        rivals = rivals or _rivals_awaiting(update, reading)
        reading = reading.but(facts=combined(carried, reading.facts), rivals=rivals)
    reading = _with_the_day_asked_for(update, reading)
    update.record(
        e.ExceptionRaised(
            at=update.at,
            decision_id=update.new_id("dec", "scan", len(update.state.tracking.scans)),
            scan_version=scan_version,
            received_at=update.context.now,
            status=status,
            priority=priority_of(reading.facts, update.snapshot(), update.policy),
            reading=reading,
            carried=carried,
            warnings=(*warnings, *_assumptions(update)),
            **keys._asdict(),
        )
    )


def close_on_scan(update: CaseUpdate, scan: e.ScanRecorded) -> None:
    case = update.state.open_case
    if case and case.reported_at > update.at:
        if update.state.tracking.progress.ended:
            _decide_again_as_delivered(update)
        return
    ending = ending_by_scan(Status.RETURNED if scan.progress.returning else scan.status)
    if case or update.state.tracking.progress.ended:
        _keep_only_lasting_referrals(update)
    if case or (update.state.tracking.progress.ended and update.state.phase is not Phase.REPLACED):
        withdraw(update, f"the parcel was {ending} first")
    if case:
        update.record(e.CaseClosed(at=update.at, ending=ending))


def open_case(update: CaseUpdate, cause: str) -> None:
    case = update.state.case
    if case and case.ending is Ending.REPLACED:
        update.record(e.CaseReopened(at=update.at))  # more news of the parcel that was replaced is no new exception
    elif case is None or case.ending:
        case_id = update.new_id("case", cause, case and case.case_id)
        update.record(e.CaseOpened(at=update.at, case_id=case_id, history=update.context.history))


def _is_a_cancelled_parcels_delay(update: CaseUpdate, facts: Facts) -> bool:
    """A new case would not know of the cancellation, and would promise a delivery."""
    case = update.state.case
    if case is None or case.write_off is not WriteOff.CANCELLED:
        return False
    return is_only_a_delay(rows_for(facts, update.snapshot(), update.policy))


def _still_to_be_decided(update: CaseUpdate, new: Facts) -> Facts:
    """What an earlier scan reported stays in view until it is decided, and a late scan cannot erase it."""
    state, case = update.state, update.state.open_case
    if case is None:
        return NO_FACTS
    is_decided = not state.awaiting and not state.blocked
    if update.at < case.reported_at:
        return NO_FACTS if is_decided and (case.is_answered or case.ready_at) else case.facts
    if is_decided:
        # Asking for an address must not take the place of an unanswered question about damage.
        still_asking = state.standing and state.standing.asks and case.facts.damage is not Damage.NONE
        if still_asking and new.address is not AddressProblem.NONE:
            return Facts(damage=case.facts.damage, reasons=(f"{case.facts.damage}_damage",))
        return NO_FACTS
    earlier = _without_what_has_passed(case.facts, update.policy)
    if not new.counts_as_attempt:
        return earlier
    # A driver has since stood at the door with the parcel.
    address = case.facts.address if case.facts.fraud else AddressProblem.NONE
    lasting = tuple(name for name in earlier.reasons if not _is_settled_at_the_door(name, update.policy))
    return earlier.but(address=address, refusal=Refusal.NONE, lost=False, no_access=False, reasons=lasting)


def _with_the_day_asked_for(update: CaseUpdate, reading: Reading) -> Reading:
    """An attempt or a delay before that day does not move it, unless the scan names a day of its own."""
    day = update.state.asked_day
    if day is None or day <= update.today or update.state.parcel.package is Package.PERISHABLE:
        return reading
    hours_until_then = (day - update.today - timedelta(days=1)) / timedelta(hours=1)

    def dated(facts: Facts) -> Facts:
        is_over_by_then = update.later_day_asked_for and facts.delayed and (facts.delay_hours or 0) <= hours_until_then
        if facts.day is None and (facts.counts_as_attempt or is_over_by_then):
            return facts.but(day=day)
        return facts

    rivals = tuple(rival.but(facts=dated(rival.facts)) for rival in reading.rivals)
    return reading.but(facts=dated(reading.facts), rivals=rivals)


def _without_what_has_passed(facts: Facts, policy: Policy) -> Facts:
    """A newer scan takes the place of a report of where the parcel was, and of the day that an older one named."""
    rows = {name: policy.reasons[name].row for name in facts.reasons if name in policy.reasons}
    passed = {name for name, row in rows.items() if row and Effect.PASSING in row.effects}
    return facts.but(reasons=tuple(name for name in facts.reasons if name not in passed), day=None)


def _is_settled_at_the_door(name: str, policy: Policy) -> bool:
    reason = policy.reasons.get(name)
    if reason is None or reason.row is None:
        return reason is not None and reason.handling in (Handling.ATTEMPT, Handling.NO_ACCESS)
    return reason.row.person is not Oversight.DECIDES and reason.row.resolution is not Resolution.REPLACE


def _rivals_awaiting(update: CaseUpdate, new: Reading) -> tuple[Rival, ...]:
    """Doubt about a note that was never decided on does not go away because a clearer one follows."""
    earlier = update.state.awaiting.reading.rivals if update.state.awaiting else ()
    return tuple(Rival(facts=combined(rival.facts, new.facts), chance=rival.chance) for rival in earlier)


def _assumptions(update: CaseUpdate) -> list[str]:
    parcel = update.state.parcel
    made = {
        "The customer is unknown and is taken as STANDARD.": update.context.customer is None,
        "The package type is unknown and is taken as STANDARD.": parcel.package is None,
    }
    return [assumption for assumption, is_made in made.items() if is_made]


def _decide_again_as_delivered(update: CaseUpdate) -> None:
    """The exception is dated after a delivery that has only now come in."""
    case = update.state.case
    assert case
    exception = update.state.awaiting or (case.decision and case.decision.exception)
    withdraw(update, "the parcel was delivered first")
    if exception:
        update.record(exception.but(decision_id=update.new_id("dec")))


def _keep_only_lasting_referrals(update: CaseUpdate) -> None:
    order, awaiting = update.state.open_order, update.state.awaiting
    if order and not any(referral.trigger in OUTLASTS_DELIVERY for referral in order.referrals):
        update.record(e.WorkOrderClosed(at=update.context.now, order_id=order.order_id, verdict=Verdict.OVERTAKEN))
    # The agents' answer will be ignored, and a danger to a driver must not be lost with it.
    if awaiting and (referrals := _lasting_referrals(update, awaiting.reading.facts)):
        raise_order(update, referrals, awaiting.priority)


def _lasting_referrals(update: CaseUpdate, facts: Facts) -> tuple[Referral, ...]:
    row = update.policy.situations[Situation.SAFETY_DELIVERED]
    safety = Referral(trigger=Situation.SAFETY_DELIVERED.value, person=row.person, clause=row.clause)
    return (*([safety] if facts.safety else []), *([POSSIBLE_FRAUD] if facts.fraud else []))
