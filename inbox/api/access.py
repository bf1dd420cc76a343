"""Who is calling. This runs before any of a body is read."""

from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer, SecurityScopes

from ledger.access.tokens import Token, token_for
from ledger.core.intake import Intake
from ledger.core.store import Ledger

_bearer = HTTPBearer(scheme_name="token", description="From `parceldesk token create`.", auto_error=False)


async def _intake(request: Request) -> Intake:
    intake: Intake = request.app.state.intake
    return intake


TheIntake = Annotated[Intake, Depends(_intake)]


async def _ledger(intake: TheIntake) -> Ledger:
    return intake.ledger


TheLedger = Annotated[Ledger, Depends(_ledger)]


def _caller(
    needed: SecurityScopes, ledger: TheLedger, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Token:
    token = _known(ledger, given.credentials) if given else None
    if token is None:
        raise HTTPException(401, "Send a valid token as `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"})
    if not set(needed.scopes) <= set(token.scopes):
        raise HTTPException(403, f"This needs a token with the {needed.scope_str} scope.")
    return token


def _known(ledger: Ledger, secret: str) -> Token | None:
    with ledger.reading() as connection:
        return token_for(connection, secret)


def needs(*scopes: str) -> Any:
    return Security(_caller, scopes=scopes)
