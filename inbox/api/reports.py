"""The figures of `parceldesk report` and the dashboard."""

from fastapi import APIRouter

from inbox.api.access import TheLedger, needs
from inbox.api.filters import OfExceptions
from inbox.api.problems import problems
from inbox.reports.document import Figures
from inbox.reports.report import gather

router = APIRouter(tags=["read"], dependencies=[needs("read")], responses=problems(403, 422))


@router.get("/report")
def get_report(ledger: TheLedger, scope: OfExceptions) -> Figures:
    """With no days given, it covers every scan."""
    return Figures.of(gather(ledger, scope))
