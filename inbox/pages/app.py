"""Add the pages and their assets to an application."""

from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from inbox.pages import acts, bulk, case, customer, dashboard, incidents, lessons, login, queue, rejected, search
from inbox.pages.routing import problem_page
from inbox.rendering import STATIC
from inbox.site import Site


def add_pages(app: FastAPI, site: Site) -> None:
    app.state.site = site
    for module in (login, queue, bulk, case, acts, customer, search, dashboard, incidents, lessons, rejected):
        app.include_router(module.router)
    app.mount("/static", _Assets(directory=STATIC))
    plain_not_found = app.router.default

    async def not_found(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Request(scope).headers.get("Accept", ""):
            return await plain_not_found(scope, receive, send)
        page = problem_page(Request(scope), HTTPStatus.NOT_FOUND, "There is no page at this address.")
        return await page(scope, receive, send)

    app.router.default = not_found
    app.exception_handler(HTTPStatus.METHOD_NOT_ALLOWED)(_wrong_method)


async def _wrong_method(request: Request, error: HTTPException) -> Response:
    """A browser that opens the address of a form is sent to the queue."""
    if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
        return RedirectResponse("/", HTTPStatus.SEE_OTHER)
    return await http_exception_handler(request, error)


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response
