"""Pass on what a scan means for its case. Tracking has already said what kind of scan it is."""

from playbook.reasons import AWAITING_PICKUP, REPLACED_BUT_MOVING
from playbook.schema import Policy
from playbook.vocabulary import CLOSING_STATUSES, Outcome, Status
from rules import events as e
from rules.cases.effects import withdraw, withdraw_action
from rules.cases.lifecycle import close_on_scan, raise_exception
from rules.cases.moving_on import ON_THE_MOVE, follow_scan
from rules.cases.state import Case, Shipment
from rules.cases.timers import business_days_on, set_for_end_of
from rules.cases.update import CaseUpdate
from rules.commands import Context, DescribeParcel, RecordScan, RefusedError
from rules.facts import AddressProblem, Damage, Facts, Reading, Refusal, combined
from rules.lessons.keys import keys_of
from rules.normalise.errors import unquoted
from rules.terms import DESK, ActionStatus, Timer
from rules.tracking.history import Bearing
from rules.tracking.parcel import learned_from_list, texts_about
from rules.tracking.recording import recorded

_TO_THE_CUSTOMER = frozenset({Status.OUT_FOR_DELIVERY, Status.READY_FOR_PICKUP, Status.DELIVERED, Status.COLLECTED})
_MOVED_AGAIN = Reading(facts=Facts(reasons=(REPLACED_BUT_MOVING,)))


def record_scan(state: Shipment, command: RecordScan, context: Context, policy: Policy) -> list[e.Event]:
    if not state.version:
        _check_id(state.shipment_id)
    merchants_policy = policy.for_merchant(command.scan.merchant_id or state.parcel.merchant_id)
    scan = recorded(state.tracking, state.parcel, command, context.digest, merchants_policy)
    if scan is None:
        return []
    if scan.outcome is not Outcome.EXCEPTION and state.case is None and state.order is None:
        return [scan]  # nine scans in ten end here

    update = CaseUpdate(state, context, policy, scan.at)
    follow_recorded(update, command, scan)
    return update.events


def follow_recorded(update: CaseUpdate, command: RecordScan, scan: e.ScanRecorded) -> None:
    before = update.state
    update.record(scan)
    scan_version = update.state.version
    if scan.outcome is Outcome.DUPLICATE or scan.bearing is Bearing.INFORMATIONAL:
        return
    if _was_replaced_and_is_moving(update, scan, before) and not _call_off_replacement(update):
        raise_exception(update, _MOVED_AGAIN, scan.status, scan_version, ())
        return

    # A second delivery scan, such as a photo's upload, does not settle what was reported of the first.
    if scan.status in CLOSING_STATUSES and not before.tracking.progress.ended:
        close_on_scan(update, scan)
    if scan.outcome is Outcome.EXCEPTION:
        reading = command.reading
        if _is_before_a_delivery(before, scan):
            reading = Reading(facts=_what_outlasts_delivery(reading.facts))
        if _shows_a_replaced_parcel(update, scan, reading.facts) and not _call_off_replacement(update):
            reading = Reading(facts=combined(reading.facts, _MOVED_AGAIN.facts))
        warnings = tuple(map(unquoted, command.scan.warnings))
        raise_exception(update, reading, scan.status, scan_version, warnings, keys_of(command, update.context.digest))
    elif scan.outcome is Outcome.ROUTINE and _is_the_latest(update, scan):
        follow_scan(update, scan.status, scan.at)


def describe_parcel(update: CaseUpdate, command: DescribeParcel) -> None:
    _check_id(command.shipment_id)
    known = update.state.parcel
    parcel = learned_from_list(known, command.details, update.context.digest)
    if parcel is None:
        return
    texts = texts_about("", command.details.address, None, known, parcel)
    update.record(e.ParcelDescribed(at=update.at, parcel=parcel, texts=texts))

    if parcel.replaces and not known.replaces and not update.state.tracking.scans:
        usual_day = business_days_on(update, update.policy.deadlines.replace_business_days)
        set_for_end_of(update, Timer.REPLACEMENT, min(parcel.promised_by or usual_day, usual_day))
    is_newly_promised = parcel.promised_by != known.promised_by and update.state.case is None
    if parcel.promised_by and parcel.promised_by >= update.today and is_newly_promised:
        set_for_end_of(update, Timer.PROMISED_DAY, parcel.promised_by)


def _check_id(shipment_id: str) -> None:
    if shipment_id.startswith(DESK):
        raise RefusedError(f"A shipment_id cannot start with {DESK!r}, which is kept for the desk's own notices.")


def _is_before_a_delivery(before: Shipment, scan: e.ScanRecorded) -> bool:
    closing = before.tracking.last_closing
    return closing is not None and closing[:3] > (scan.at, scan.status.rank, scan.digest)


def _is_the_latest(update: CaseUpdate, scan: e.ScanRecorded) -> bool:
    case = update.state.case
    is_since_the_trouble = case is not None and scan.at >= case.reported_at
    return is_since_the_trouble and next(update.state.tracking.since(scan.at), None) is None


def _was_replaced_and_is_moving(update: CaseUpdate, scan: e.ScanRecorded, before: Shipment) -> bool:
    state = update.state
    case = _case_replaced_before(state, scan)
    if case is None or scan.outcome is not Outcome.ROUTINE or before.tracking.progress.ended:
        return False
    if scan.status in CLOSING_STATUSES:
        return scan.status in _TO_THE_CUSTOMER
    if REPLACED_BUT_MOVING in case.facts.reasons and (state.blocked or state.awaiting):
        return False  # a person knows already
    return scan.status in _TO_THE_CUSTOMER or (case.facts.lost and scan.status in ON_THE_MOVE)


def _shows_a_replaced_parcel(update: CaseUpdate, scan: e.ScanRecorded, facts: Facts) -> bool:
    """An exception can show as well as any scan that it has turned up, or is being handed over."""
    case = _case_replaced_before(update.state, scan)
    if case is None or scan.progress.ended or facts.lost:
        return False
    if AWAITING_PICKUP in facts.reasons:
        return True
    is_at_a_door = facts.counts_as_attempt or facts.refusal is not Refusal.NONE
    is_in_hand = is_at_a_door or facts.address is not AddressProblem.NONE or facts.damage is not Damage.NONE
    return case.facts.lost and is_in_hand


def _case_replaced_before(state: Shipment, scan: e.ScanRecorded) -> Case | None:
    """None too for a parcel on its way back, which nobody will get twice."""
    case, replacement = state.case, state.replacement
    if case is None or replacement is None or replacement.case_id != case.case_id:
        return None
    if scan.at <= case.reported_at or scan.progress.returning:
        return None
    return case


def _call_off_replacement(update: CaseUpdate) -> bool:
    """A lost parcel has turned up before dispatch had the replacement, so nobody need be asked."""
    case, replacement = update.state.case, update.state.replacement
    assert case
    assert replacement
    if not case.facts.lost or replacement.status is not ActionStatus.REQUESTED or case.ending is None:
        return False
    withdraw(update, "the parcel turned up")
    withdraw_action(update, replacement.request.action_id)
    update.record(e.CaseReopened(at=update.at))
    return True


def _what_outlasts_delivery(facts: Facts) -> Facts:
    kept = Facts(safety=facts.safety, injection=facts.injection)
    return kept.but(address=facts.address) if facts.fraud else kept
