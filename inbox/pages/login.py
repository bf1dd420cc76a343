"""Logging in and out."""

import re
from http import HTTPStatus

from fastapi import Response

from inbox.logins import THROTTLE_WINDOW, AccountError, ThrottledError
from inbox.pages.routing import page_router
from inbox.visits import SESSION_COOKIE, Anyone, Field, Operator, Text, Visit
from ledger.access.accounts import new_token

_OUR_OWN_PAGE = re.compile(r"/(?:[\w-][\w/-]*)?(?:\?\S*)?")

router = page_router(public=True)


@router.get("/login")
def login_form(visit: Anyone, next: Text = "/", token: Text = "") -> Response:
    if token:
        try:
            return _welcome(visit, visit.site.logins.follow_link(token), "/")
        except AccountError as error:
            if visit.user is None:
                return _form(visit, HTTPStatus.UNAUTHORIZED, next, problem=str(error))
    return visit.go_to(_within_the_site(next)) if visit.user else _form(visit, HTTPStatus.OK, next)


@router.post("/login")
def log_in(visit: Anyone, name: Field = "", password: Field = "", next: Field = "/") -> Response:
    client = visit.request.client
    try:
        return _welcome(visit, visit.site.logins.log_in(name, password, client.host if client else ""), next)
    except ThrottledError as error:
        response = _form(visit, HTTPStatus.TOO_MANY_REQUESTS, next, name, str(error))
        response.headers["Retry-After"] = str(THROTTLE_WINDOW.seconds)
        return response
    except AccountError as error:
        return _form(visit, HTTPStatus.UNAUTHORIZED, next, name, str(error))


@router.post("/logout")
def log_out(visit: Operator) -> Response:
    visit.site.logins.log_out(visit.session)
    response = visit.go_to("/login")
    response.delete_cookie(SESSION_COOKIE)
    return response


def _form(visit: Visit, status: HTTPStatus, wanted: str, name: str = "", problem: str | None = None) -> Response:
    is_new = not visit.session
    visit.session = visit.session or new_token()
    nobody = not visit.site.logins.users()
    response = visit.page("login.html", status, user=None, next=wanted, name=name, problem=problem, nobody=nobody)
    if is_new:
        visit.set_cookie(response, SESSION_COOKIE, visit.session)
    return response


def _welcome(visit: Visit, session: str, wanted: str) -> Response:
    if visit.user:
        visit.site.logins.log_out(visit.session)
    response = visit.go_to(_within_the_site(wanted))
    visit.set_cookie(response, SESSION_COOKIE, session, int(visit.site.logins.session_life.total_seconds()))
    return response


def _within_the_site(address: str) -> str:
    return address if _OUR_OWN_PAGE.fullmatch(address) else "/"
