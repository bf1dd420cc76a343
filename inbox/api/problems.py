"""Every refusal is `{"detail": "One sentence."}`, and never repeats what was sent."""

import logging
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from inbox.guards import MAX_API_BYTES
from ledger.core.database import StoreError

RETRY_SECONDS = 5
_FAULTS_SHOWN = 5

log = logging.getLogger(__name__)


class Problem(BaseModel):
    detail: str


_MEANINGS = {
    400: "The body is not JSON in UTF-8.",
    401: "The token is missing, unknown or revoked.",
    403: "The token lacks the scope.",
    404: "Nothing has that id.",
    413: f"The body is over {MAX_API_BYTES:,} bytes, or has too many rows.",
    422: "The request is understood and not allowed.",
    503: "The database is not available. Send the request again after `Retry-After` seconds.",
}
# The limit on size is applied before a request reaches this application.
_ALSO: dict[int, dict[str, Any]] = {413: {"content": {"text/plain": {"schema": {"type": "string"}}}}}


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For the OpenAPI document."""
    return {status: {"model": Problem, "description": _MEANINGS[status]} | _ALSO.get(status, {}) for status in statuses}


def answer_plainly(app: FastAPI) -> None:
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(StoreError)(_unavailable)
    app.exception_handler(ClientDisconnect)(_cut_short)


def _invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    return JSONResponse({"detail": "; ".join(map(_in_words, error.errors()[:_FAULTS_SHOWN]))}, 422)


def _in_words(fault: dict[str, Any]) -> str:
    place = f"{str(fault['loc'][-1])[:64]}: " if fault["loc"] else ""
    return place + str(fault["msg"]).removeprefix("Value error, ")


def _unavailable(_: Request, error: StoreError) -> JSONResponse:
    log.warning("%s", error)  # it names the database, which is not the caller's to know
    detail = "The database is not available. Send this again: a repeat does no harm."
    return JSONResponse({"detail": detail}, 503, {"Retry-After": str(RETRY_SECONDS)})


def _cut_short(_: Request, error: ClientDisconnect) -> JSONResponse:
    return JSONResponse({"detail": "The body was cut short."}, 400)
