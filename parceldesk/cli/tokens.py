"""`token`: who may use the HTTP API."""

import re
from enum import StrEnum
from typing import Annotated

import typer

from parceldesk import ParceldeskError
from parceldesk.cli import options

app = typer.Typer(help="Create, list and revoke API tokens.", no_args_is_help=True)

_NAME = re.compile(r"\w[\w .@-]{0,63}(?<! )")


class Scope(StrEnum):
    INGEST = "ingest"
    READ = "read"
    DECIDE = "decide"


ScopesOption = Annotated[list[Scope], typer.Option("--scope", help="What it may do. Repeat it for several.")]


# Extra arguments are let through so that `--scope read decide` means what it seems to.
@app.command(context_settings={"allow_extra_args": True})
def create(context: typer.Context, name: str, scopes: ScopesOption, db: options.DbOption = None) -> None:
    """Print a new token. It is shown only this once."""
    from ledger.access.tokens import create_token
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    _check(name)
    scopes = [*scopes, *map(_scope, context.args)]
    with open_runtime(load_settings(db=db)) as runtime, runtime.ledger.transaction() as transaction:
        secret = create_token(transaction.connection, name, scopes, transaction.now)
    if secret is None:
        raise ParceldeskError(f"There is already a token named {name!r}. Revoke it, or choose another name.")
    typer.echo(secret)


@app.command("list")
def list_(db: options.DbOption = None) -> None:
    """Show each token's name, scopes and date."""
    from ledger.access.tokens import all_tokens
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db), create=False) as runtime, runtime.ledger.reading() as connection:
        tokens = all_tokens(connection)
    width = max((len(token.name) for token in tokens), default=0)
    for token in tokens:
        typer.echo(f"{token.name:{width}}  {token.created_at:%Y-%m-%d}  {' '.join(token.scopes)}")
    if not tokens:
        typer.echo("There are no tokens.", err=True)


@app.command()
def revoke(name: str, db: options.DbOption = None) -> None:
    """Stop a token from working, at once."""
    from ledger.access.tokens import revoke_token
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    _check(name)
    with open_runtime(load_settings(db=db), create=False) as runtime, runtime.ledger.transaction() as transaction:
        if not revoke_token(transaction.connection, name):
            raise ParceldeskError(f"There is no token named {name!r}.")
    typer.echo(f"Revoked {name}.")


def _check(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise ParceldeskError("A token's name is 1 to 64 letters, digits, spaces or . _ @ - characters.")


def _scope(word: str) -> Scope:
    try:
        return Scope(word)
    except ValueError:
        raise ParceldeskError(f"{word!r} is not a scope. Choose from {', '.join(Scope)}.") from None
