"""What holds for every request and response, whichever route takes it."""

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inbox.feed_webhooks import FEEDS_PREFIX
from rules.normalise.limits import MAX_PAYLOAD_BYTES

API_PREFIX = "/api/v1/"
MAX_API_BYTES = 4 * 1024 * 1024
MAX_FORM_BYTES = 256 * 1024

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class SecurityHeaders:
    """A route that sets one of these itself keeps its own."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, send_with_headers)


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._by_prefix = {
            API_PREFIX: RequestBodyLimitMiddleware(app, MAX_API_BYTES),
            FEEDS_PREFIX: RequestBodyLimitMiddleware(app, MAX_PAYLOAD_BYTES),
            "": RequestBodyLimitMiddleware(app, MAX_FORM_BYTES),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        limited = next(limited for prefix, limited in self._by_prefix.items() if path.startswith(prefix))
        await limited(scope, receive, send)
