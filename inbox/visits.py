"""One request for a page: who makes it, whether it is really theirs, and the ways to answer it."""

import re
from dataclasses import dataclass
from hmac import compare_digest
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from itsdangerous import BadData, URLSafeSerializer
from pydantic import AfterValidator

from inbox.rendering import url
from inbox.site import Site
from ledger.access.accounts import User, new_token

SESSION_COOKIE = "parceldesk_session"
NEWS_COOKIE = "parceldesk_news"

# PostgreSQL cannot hold a NUL, and browsers send every line break as CRLF.
Text = Annotated[str, AfterValidator(lambda text: text.replace("\0", "").replace("\r\n", "\n"))]
Field = Annotated[Text, Form()]

_OUR_OWN_PAGE = re.compile(r"/(?:[\w-][\w/-]*)?(?:\?\S*)?")


def within_the_site(address: str) -> str:
    return address if _OUR_OWN_PAGE.fullmatch(address) else "/"


class PageError(Exception):
    """The message is fit to show."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class LoginNeededError(Exception):
    pass


@dataclass
class Visit:
    request: Request
    site: Site
    session: str  # before login, a random value that only ties the login form to this browser
    user: User | None = None

    @classmethod
    def of(cls, request: Request) -> "Visit":
        return cls(request, request.app.state.site, request.cookies.get(SESSION_COOKIE, ""))

    @property
    def name(self) -> str:
        assert self.user
        return self.user.name

    @property
    def csrf_token(self) -> str:
        return self.site.ledger.digest(f"csrf|{self.session}")

    @property
    def is_htmx(self) -> bool:
        return "HX-Request" in self.request.headers

    @property
    def came_from(self) -> str:
        """The page whose link or form led here."""
        referrer = urlsplit(self.request.headers.get("Referer", ""))
        return within_the_site(f"{referrer.path}?{referrer.query}".removesuffix("?"))

    def fragment(self, template: str, status: int = HTTPStatus.OK, **context: Any) -> Response:
        given = {"user": self.user, "csrf": self.csrf_token, "now": self.site.ledger.clock(), **context}
        return HTMLResponse(self.site.templates.get_template(template).render(given), status)

    def page(self, template: str, status: int = HTTPStatus.OK, **context: Any) -> Response:
        """The answer to a form gives its `address`: where Back and a reload find this page again."""
        usual = {"news": self._news(), "problem": None, "address": None}
        response = self.fragment(template, status, **usual | context)
        if NEWS_COOKIE in self.request.cookies:
            response.delete_cookie(NEWS_COOKIE)
        return response

    def login_page(self, status: HTTPStatus, wanted: str, name: str = "", problem: str | None = None) -> Response:
        is_new = not self.session
        self.session = self.session or new_token()
        form = {"next": wanted, "name": name, "nobody": not self.site.logins.users()}
        address = url("/login", next=wanted != "/" and wanted)
        response = self.page("login.html", status, user=None, problem=problem, address=address, **form)
        if is_new:
            self.set_cookie(response, SESSION_COOKIE, self.session)
        return response

    def go_to(self, address: str, news: str | None = None) -> Response:
        response = RedirectResponse(address, HTTPStatus.SEE_OTHER)
        if news:
            self.set_cookie(response, NEWS_COOKIE, self._signer.dumps(news), max_age=60)
        return response

    def set_cookie(self, response: Response, name: str, value: str, max_age: int | None = None) -> None:
        # Lax and not Strict, so that a link in an alert opens the case without another login.
        response.set_cookie(name, value, max_age, httponly=True, samesite="lax", secure=self._is_on_https)

    @property
    def _is_on_https(self) -> bool:
        public, own = urlsplit(self.site.public_url or ""), self.request.url
        return own.scheme == "https" or (public.scheme == "https" and public.hostname == own.hostname)

    @property
    def _signer(self) -> URLSafeSerializer:
        return URLSafeSerializer(self.site.ledger.digest(f"news|{self.session}"))

    def _news(self) -> str | None:
        try:
            return str(self._signer.loads(self.request.cookies.get(NEWS_COOKIE, "")))
        except BadData:
            return None


def _anyone(request: Request) -> Visit:
    visit = Visit.of(request)
    visit.user = visit.site.logins.holder_of(visit.session) if visit.session else None
    return visit


Anyone = Annotated[Visit, Depends(_anyone)]


async def from_our_own_form(visit: Anyone) -> None:
    request = visit.request
    if request.method in ("GET", "HEAD"):
        return
    token = str((await request.form()).get("csrf", ""))
    from_elsewhere = request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none")
    if from_elsewhere or not visit.session or not compare_digest(token.encode(), visit.csrf_token.encode()):
        raise PageError(HTTPStatus.FORBIDDEN, "That form has expired. Go back and try again: what you typed is kept.")


async def logged_in(visit: Anyone) -> Visit:
    if visit.user is None:
        raise LoginNeededError
    await from_our_own_form(visit)
    return visit


Operator = Annotated[Visit, Depends(logged_in)]


async def _admin(visit: Operator) -> Visit:
    if not (visit.user and visit.user.is_admin):
        raise PageError(HTTPStatus.FORBIDDEN, "Only an admin can do that.")
    return visit


Admin = Annotated[Visit, Depends(_admin)]
