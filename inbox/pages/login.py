"""Logging in and out."""

from http import HTTPStatus

from fastapi import Response

from inbox.logins import THROTTLE_WINDOW, AccountError, ThrottledError
from inbox.pages.routing import page_router
from inbox.visits import SESSION_COOKIE, Anyone, Field, Operator, Text, Visit, within_the_site

router = page_router(public=True)


@router.get("/login")
def login_form(visit: Anyone, next: Text = "/", token: Text = "") -> Response:
    if token:
        try:
            return _welcome(visit, visit.site.logins.follow_link(token), "/")
        except AccountError as error:
            if visit.user is None:
                return visit.login_page(HTTPStatus.UNAUTHORIZED, next, problem=str(error))
    return visit.go_to(within_the_site(next)) if visit.user else visit.login_page(HTTPStatus.OK, next)


@router.post("/login")
def log_in(visit: Anyone, name: Field = "", password: Field = "", next: Field = "/") -> Response:
    client = visit.request.client
    try:
        return _welcome(visit, visit.site.logins.log_in(name, password, client.host if client else ""), next)
    except ThrottledError as error:
        response = visit.login_page(HTTPStatus.TOO_MANY_REQUESTS, next, name, str(error))
        response.headers["Retry-After"] = str(THROTTLE_WINDOW.seconds)
        return response
    except AccountError as error:
        return visit.login_page(HTTPStatus.UNAUTHORIZED, next, name, str(error))


@router.post("/logout")
def log_out(visit: Operator) -> Response:
    visit.site.logins.log_out(visit.session)
    response = visit.go_to("/login")
    response.delete_cookie(SESSION_COOKIE)
    return response


def _welcome(visit: Visit, session: str, wanted: str) -> Response:
    if visit.user:
        visit.site.logins.log_out(visit.session)
    response = visit.go_to(within_the_site(wanted))
    visit.set_cookie(response, SESSION_COOKIE, session, int(visit.site.logins.session_life.total_seconds()))
    return response
