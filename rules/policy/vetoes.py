"""What no table, agent or customer may bring about."""

from collections.abc import Iterator

from playbook.reasons import Effect
from playbook.schema import Policy
from playbook.vocabulary import Oversight, Package, Resolution, Veto
from rules.facts import Damage, Facts, Refusal
from rules.inputs import Customer
from rules.policy.lockers import consider_lockers, needs_someone
from rules.policy.plan import Disposition, Referral, Snapshot
from rules.policy.rows import own_rows
from rules.policy.situations import damage_of

_MOVES = frozenset({Resolution.RESCHEDULE, Resolution.REROUTE_TO_LOCKER, Resolution.RETURN_TO_SENDER})


def broken_vetoes(disposition: Disposition, facts: Facts, parcel: Snapshot, policy: Policy) -> list[Veto]:
    return [veto for veto, broken in _checks(disposition, facts, parcel, policy) if broken]


def veto_referral(veto: Veto, policy: Policy) -> Referral:
    return Referral(trigger=f"veto_{veto}", person=Oversight.DECIDES, clause=policy.vetoes[veto].clause)


def may_be_left(parcel: Snapshot, policy: Policy) -> bool:
    """In a safe place or with a neighbour."""
    is_valuable = (parcel.value or 0) > policy.instructions.leave_up_to_value
    return not (needs_someone(parcel, policy) or is_valuable or parcel.package is Package.PERISHABLE)


def may_text(customer: Customer, opted_out: bool, policy: Policy) -> bool:
    consent = policy.messages.consent_collected_upstream if customer.sms_consent is None else customer.sms_consent
    return consent and not opted_out


def _checks(disposition: Disposition, facts: Facts, parcel: Snapshot, policy: Policy) -> Iterator[tuple[Veto, bool]]:
    resolution = disposition.resolution
    reroutes = resolution is Resolution.REROUTE_TO_LOCKER
    yield Veto.INELIGIBLE_LOCKER, reroutes and not _eligible(disposition.locker_id, parcel, policy)
    yield Veto.ALREADY_DELIVERED, parcel.delivered and resolution in _MOVES

    unfit = parcel.unfit or damage_of(facts, parcel, policy) is Damage.SEVERE
    yield (
        Veto.UNFIT_FOR_DELIVERY,
        unfit and (disposition.redelivers or reroutes or _left_to_arrive(disposition, parcel)),
    )

    own = own_rows(facts, parcel.package, policy).values()
    trip_allowed = parcel.trip_allowed or any(Effect.ASKED_FOR in row.effects for row in own)
    out_of_attempts = parcel.attempts >= policy.triage.max_attempts and not trip_allowed
    return_asked = parcel.return_asked or any(row.resolution is Resolution.RETURN_TO_SENDER for row in own)
    may_return = facts.refusal is not Refusal.NONE or parcel.hold_expired or parcel.going_back or return_asked
    groundless_return = resolution is Resolution.RETURN_TO_SENDER and not may_return
    yield Veto.NO_GROUNDS, groundless_return or (disposition.redelivers and out_of_attempts)

    # A course carries no amount: only `credit_due` sets one, so no credit can exceed the policy's.
    yield Veto.OVER_COMPENSATION, resolution is Resolution.REPLACE and parcel.replaced


def _eligible(locker_id: str | None, parcel: Snapshot, policy: Policy) -> bool:
    return any(verdict.eligible and verdict.locker_id == locker_id for verdict in consider_lockers(parcel, policy))


def _left_to_arrive(disposition: Disposition, parcel: Snapshot) -> bool:
    return disposition.resolution is Resolution.PROCEED and not parcel.delivered and parcel.standing is None
