"""`/healthz`, for a load balancer or a container's probe."""

from collections.abc import Callable

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from ledger.core.store import Ledger


def health_router(ledger: Ledger, jobs_are_running: Callable[[], bool]) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.api_route("/healthz", methods=["GET", "HEAD"])
    def health() -> JSONResponse:
        checks = {"database": ledger.is_answering(), "jobs": jobs_are_running()}
        failing = [name for name, passed in checks.items() if not passed]
        return (
            JSONResponse({"status": "failing", "failing": failing}, 503) if failing else JSONResponse({"status": "ok"})
        )

    return router
