"""Which lockers can take a parcel, with a reason for each."""

from playbook.schema import Policy
from rules.inputs import Locker
from rules.normalise.postcodes import areas_of
from rules.policy.plan import LockerVerdict, Plan, Snapshot

MOST_STORED = 8


def consider_lockers(parcel: Snapshot, policy: Policy) -> tuple[LockerVerdict, ...]:
    """Lockers in the delivery zip come first."""
    nearest = sorted(parcel.lockers, key=lambda locker: (locker.zip_code != parcel.zip_code, locker.locker_id))
    return tuple(_verdict(locker, parcel, policy) for locker in nearest)


def first_eligible(verdicts: tuple[LockerVerdict, ...]) -> str | None:
    return next((verdict.locker_id for verdict in verdicts if verdict.eligible), None)


def needs_someone(parcel: Snapshot, policy: Policy) -> bool:
    """To sign or to pay, by the shipments list or by why an attempt failed."""
    reasons = (policy.reasons.get(name) for name in parcel.earlier_reasons)
    return parcel.needs_someone or any(reason and reason.needs_someone for reason in reasons)


def shortlisted(plan: Plan, parcel: Snapshot, policy: Policy) -> tuple[Plan, Snapshot]:
    """What is stored of a zip's lockers: the one chosen, then those that could take the parcel, then the nearest."""
    if len(parcel.lockers) <= MOST_STORED and not any(locker.serves_zips for locker in parcel.lockers):
        return plan, parcel
    verdicts = consider_lockers(parcel, policy)
    ranked = sorted(verdicts, key=lambda verdict: (verdict.locker_id != plan.locker_id, not verdict.eligible))
    kept = {verdict.locker_id for verdict in ranked[:MOST_STORED]}
    lockers = tuple(
        locker.but(serves_zips=tuple(each for each in locker.serves_zips if each in areas_of(parcel.zip_code)))
        for locker in parcel.lockers
        if locker.locker_id in kept
    )
    plan = plan.but(lockers=tuple(verdict for verdict in plan.lockers if verdict.locker_id in kept))
    return plan, parcel.but(lockers=lockers)


def _verdict(locker: Locker, parcel: Snapshot, policy: Policy) -> LockerVerdict:
    obstacle = _obstacle(locker, parcel, policy)
    nearness = "is in" if locker.zip_code == parcel.zip_code else "serves"
    reason = obstacle or f"{nearness} {parcel.zip_code} and has room for a {parcel.size} parcel"
    return LockerVerdict(locker_id=locker.locker_id, eligible=obstacle is None, reason=reason)


def _obstacle(locker: Locker, parcel: Snapshot, policy: Policy) -> str | None:
    if locker.zip_code != parcel.zip_code and set(locker.serves_zips).isdisjoint(areas_of(parcel.zip_code)):
        return "does not serve the delivery zip"
    if needs_someone(parcel, policy):
        return "cannot take a signature or a payment"
    if parcel.size is None:
        return "the parcel's size is unknown"
    if parcel.size.rank > locker.max_package_size.rank:
        return f"takes nothing larger than {locker.max_package_size}"
    if parcel.size not in policy.lockers.takes[locker.capacity_status]:
        return f"is {locker.capacity_status} and takes no {parcel.size} parcel"
    if locker.free_slots is not None and locker.free_slots < 1:
        return "has no free slot"
    if parcel.package in policy.lockers.refrigerate and not locker.refrigerated:
        return "is not refrigerated"
    return None
