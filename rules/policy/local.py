"""The policy as it applies to one parcel: with its merchant's changes, on its depot's calendar."""

from functools import lru_cache
from zoneinfo import ZoneInfo

from playbook.schema import Policy
from rules.inputs import Depot
from rules.policy.plan import Snapshot


def local_policy(policy: Policy, merchant_id: str | None, depot: Depot | None) -> Policy:
    policy = policy.for_merchant(merchant_id)
    return _at_depot(policy, depot) if depot else policy


def policy_for(parcel: Snapshot, policy: Policy) -> Policy:
    return local_policy(policy, parcel.merchant_id, parcel.depot)


@lru_cache(maxsize=1_024)
def _at_depot(policy: Policy, depot: Depot) -> Policy:
    calendar = policy.calendar
    changes = {
        "timezone": ZoneInfo(depot.timezone) if depot.timezone else calendar.timezone,
        "holidays": depot.holidays or calendar.holidays,
        "closed_dates": (*calendar.closed_dates, *depot.closed_dates),
    }
    return policy.model_copy(update={"calendar": calendar.model_copy(update=changes), "merchants": {}})
