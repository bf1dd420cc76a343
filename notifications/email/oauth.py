"""Access tokens for a relay that takes no password, by OAuth's client credentials grant."""

import time
from dataclasses import dataclass, field
from http import HTTPStatus

from pydantic import BaseModel, Field, ValidationError

from notifications import http
from rules.messages.handover import Remedy

_CALL_SECONDS = 10
_RENEW_SECONDS_EARLY = 300
_CLIENT_REFUSED = frozenset({400, 401, 403, 404})


class NoTokenError(Exception):
    def __init__(self, remedy: Remedy, reason: str) -> None:
        super().__init__(reason)
        self.remedy = remedy


class _Grant(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float = 0


@dataclass(repr=False)
class AccessTokens:
    url: str
    client_id: str
    client_secret: str
    scope: str
    _token: str = field(default="", init=False)
    _renew_at: float = field(default=float("-inf"), init=False)

    def current(self) -> str:
        if time.monotonic() >= self._renew_at:
            grant = self._ask()
            self._token = grant.access_token
            self._renew_at = time.monotonic() + grant.expires_in - _RENEW_SECONDS_EARLY
        return self._token

    def forget(self) -> None:
        """A token keeps the permissions that it was made with, so one that was refused is not offered again."""
        self._renew_at = float("-inf")

    def _ask(self) -> _Grant:
        form = {
            "grant_type": "client_credentials",
            "client_id": self.client_id,
            "client_secret": self.client_secret,
            "scope": self.scope,
        }
        try:
            reply = http.call("POST", self.url, _CALL_SECONDS, data=form)
        except http.NoReplyError:
            raise NoTokenError(Remedy.RETRY, "the OAuth server could not be reached") from None
        if reply.status in _CLIENT_REFUSED:
            raise NoTokenError(Remedy.PAUSE, f"the OAuth server refused our client id or secret ({reply.status})")
        if reply.status != HTTPStatus.OK:
            raise NoTokenError(Remedy.RETRY, f"the OAuth server answered {reply.status}")
        try:
            return _Grant.model_validate_json(reply.text)
        except ValidationError:
            raise NoTokenError(Remedy.RETRY, "the OAuth server's answer held no token") from None
