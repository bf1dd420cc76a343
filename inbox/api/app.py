"""The API as an application of its own, so that its errors are JSON and its document lists only its routes."""

from typing import Any

from fastapi import FastAPI

from inbox.api import decisions, incidents, ingest, instructions, reports, shipments, work_orders
from inbox.api.access import needs
from inbox.api.problems import answer_plainly, problems
from ledger.core.intake import Intake

PREFIX = "/api/v1"


def api_app(intake: Intake) -> FastAPI:
    app = FastAPI(
        title="Parceldesk",
        version="1",
        servers=[{"url": PREFIX}],
        openapi_url=None,
        redirect_slashes=False,
        responses=problems(401, 503),
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.intake = intake
    answer_plainly(app)
    for module in (ingest, shipments, decisions, work_orders, instructions, incidents, reports):
        app.include_router(module.router)

    @app.get("/openapi.json", dependencies=[needs()], include_in_schema=False)
    def document() -> dict[str, Any]:
        return app.openapi()

    return app
