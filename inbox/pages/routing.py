"""Routers whose failures are pages too."""

from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute

from inbox.rendering import url
from inbox.visits import LoginNeededError, PageError, Visit, from_our_own_form, logged_in
from ledger.core.database import StoreUnavailableError
from ledger.core.metadata import ModeError

_TITLES = {
    HTTPStatus.FORBIDDEN: "Not allowed",
    HTTPStatus.NOT_FOUND: "Not found",
    HTTPStatus.SERVICE_UNAVAILABLE: "Try again in a moment",
}


def page_router(public: bool = False) -> APIRouter:
    """Every route checks its form's origin and, unless it is public, the login."""
    check = from_our_own_form if public else logged_in
    return APIRouter(route_class=_PageRoute, dependencies=[Depends(check)], include_in_schema=False)


def problem_page(request: Request, status: HTTPStatus, message: str) -> Response:
    visit = Visit.of(request)
    address = visit.came_from if request.method == "POST" else None
    title = _TITLES.get(status, "That could not be done")
    return visit.page("problem.html", status, title=title, message=message, back=visit.came_from, address=address)


class _PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                return await handle(request)
            except LoginNeededError:
                return _to_login(Visit.of(request))
            except PageError as error:
                return problem_page(request, error.status, str(error))
            except RequestValidationError as error:
                field = error.errors()[0]["loc"][-1]
                return problem_page(request, HTTPStatus.BAD_REQUEST, f"The value of “{field}” is missing or wrong.")
            except ModeError as error:
                return problem_page(request, HTTPStatus.CONFLICT, str(error))
            except StoreUnavailableError:
                message = "The database is not answering. Go back and try again in a moment."
                return problem_page(request, HTTPStatus.SERVICE_UNAVAILABLE, message)

        return answer


def _to_login(visit: Visit) -> Response:
    request = visit.request
    if visit.is_htmx:
        return Response(status_code=HTTPStatus.UNAUTHORIZED, headers={"HX-Refresh": "true"})
    if request.method != "GET":
        problem = "Your login had ended, so nothing was changed. Log in and try again: what you typed is kept."
        return visit.login_page(HTTPStatus.UNAUTHORIZED, visit.came_from, problem=problem)
    wanted = f"{request.url.path}?{request.url.query}".removesuffix("?")
    return visit.go_to(url("/login", next=wanted != "/" and wanted))
