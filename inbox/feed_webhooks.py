"""Carriers' and aggregators' webhooks. Each is authenticated, and stored before it is answered."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from ledger.core.database import StoreUnavailableError

FEEDS_PREFIX = "/webhooks/feeds/"


class Receipt(NamedTuple):
    accepted: int
    duplicates: int  # of those accepted
    rejected: int
    notes: list[str]
    is_unreadable: bool = False  # it was no payload of the feed, and is kept as a rejection


class FeedWebhook(Protocol):
    def is_authentic(self, method: str, headers: Mapping[str, str], query: Mapping[str, str], body: bytes) -> bool: ...

    def take(self, body: bytes) -> Receipt: ...


def feeds_router(webhook_named: Callable[[str], FeedWebhook | None]) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post(FEEDS_PREFIX + "{name}")
    async def feed(name: str, request: Request) -> JSONResponse:
        webhook = webhook_named(name)
        if webhook is None:
            return JSONResponse({"detail": "No feed of that name has a secret."}, 404)
        return await run_in_threadpool(_answer, webhook, request, await request.body())

    return router


def _answer(webhook: FeedWebhook, request: Request, body: bytes) -> JSONResponse:
    if not webhook.is_authentic(request.method, request.headers, request.query_params, body):
        return JSONResponse({"detail": "The signature or secret does not match."}, 401)
    try:
        receipt = webhook.take(body)
    except StoreUnavailableError:
        return JSONResponse({"detail": "The database is away. Send this again."}, 503, {"Retry-After": "30"})
    # One odd scan is still 200: sending the payload again would not mend it, and failures make senders stop.
    return JSONResponse(receipt._asdict(), 400 if receipt.is_unreadable else 200)
