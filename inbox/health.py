"""`/healthz`, for a load balancer or a container's probe, and `/metrics`, for Prometheus."""

from collections.abc import Callable, Mapping

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST

from inbox.api.access import needs


def health_router(faults: Callable[[], Mapping[str, str]], metrics: Callable[[], bytes]) -> APIRouter:
    """`faults` gives each failing part with its cause. The app's state must hold the intake, for checking tokens."""
    router = APIRouter(include_in_schema=False)

    @router.api_route("/healthz", methods=["GET", "HEAD"])
    def health() -> JSONResponse:
        if causes := faults():
            return JSONResponse({"status": "failing", "failing": list(causes), "causes": causes}, 503)
        return JSONResponse({"status": "ok"})

    @router.get("/metrics", dependencies=[needs("read")])
    def metrics_page() -> Response:
        return Response(metrics(), media_type=CONTENT_TYPE_LATEST)

    return router
