"""Which lockers can take a parcel, with a reason for each."""

from playbook.schema import Policy
from rules.inputs import Locker
from rules.policy.plan import LockerVerdict, Snapshot


def consider_lockers(parcel: Snapshot, policy: Policy) -> tuple[LockerVerdict, ...]:
    """Lockers in the delivery zip come first."""
    nearest = sorted(parcel.lockers, key=lambda locker: (locker.zip_code != parcel.zip_code, locker.locker_id))
    return tuple(_verdict(locker, parcel, policy) for locker in nearest)


def first_eligible(verdicts: tuple[LockerVerdict, ...]) -> str | None:
    return next((verdict.locker_id for verdict in verdicts if verdict.eligible), None)


def _verdict(locker: Locker, parcel: Snapshot, policy: Policy) -> LockerVerdict:
    obstacle = _obstacle(locker, parcel, policy)
    nearness = "is in" if locker.zip_code == parcel.zip_code else "serves"
    reason = obstacle or f"{nearness} {parcel.zip_code} and has room for a {parcel.size} parcel"
    return LockerVerdict(locker_id=locker.locker_id, eligible=obstacle is None, reason=reason)


def _obstacle(locker: Locker, parcel: Snapshot, policy: Policy) -> str | None:
    if parcel.zip_code not in (locker.zip_code, *locker.serves_zips):
        return "does not serve the delivery zip"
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
