"""Add the pages and their assets to an application."""

from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from inbox.pages import bulk, case, dashboard, login, queue, rejected, search
from inbox.pages.routing import problem_page
from inbox.site import STATIC, Site


def add_pages(app: FastAPI, site: Site) -> None:
    app.state.site = site
    for module in (login, queue, bulk, case, search, dashboard, rejected):
        app.include_router(module.router)
    app.mount("/static", _Assets(directory=STATIC))
    plain_not_found = app.router.default

    async def not_found(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Request(scope).headers.get("Accept", ""):
            return await plain_not_found(scope, receive, send)
        page = problem_page(Request(scope), HTTPStatus.NOT_FOUND, "There is no page at this address.")
        return await page(scope, receive, send)

    app.router.default = not_found


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response
