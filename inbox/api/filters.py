"""The filters that the lists and the report share."""

from datetime import date
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Query

from inbox.api.paging import NO_NULS
from ledger.queries.scope import Scope
from rules.normalise.limits import MAX_ID_CHARS


def _only(description: str) -> Any:
    # An empty value is refused, or a caller's slip would turn one merchant's list into everyone's.
    return Query(min_length=1, max_length=MAX_ID_CHARS, pattern=NO_NULS, description=description)


async def _parcels(
    merchant_id: Annotated[str | None, _only("Only this merchant's.")] = None,
    depot_id: Annotated[str | None, _only("Only this depot's.")] = None,
    carrier: Annotated[str | None, _only("Only this carrier's, in any letter case.")] = None,
) -> Scope:
    return Scope(merchant_id=merchant_id, depot_id=depot_id, carrier=carrier)


OfParcels = Annotated[Scope, Depends(_parcels)]


async def _exceptions(
    parcels: OfParcels,
    reason: Annotated[str | None, _only("Only those for this reason.")] = None,
    first_day: Annotated[date | None, Query(alias="from", description="The first day, in the policy's zone.")] = None,
    last_day: Annotated[date | None, Query(alias="to", description="The last day, which is included.")] = None,
) -> Scope:
    scope = parcels._replace(reason=reason, first_day=first_day, last_day=last_day)
    if scope.is_backwards:
        raise HTTPException(422, "from is after to.")
    return scope


OfExceptions = Annotated[Scope, Depends(_exceptions)]
