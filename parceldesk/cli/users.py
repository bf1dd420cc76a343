"""`user ...`: who may log in to the inbox."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from parceldesk import ParceldeskError
from parceldesk.cli import options

if TYPE_CHECKING:
    from inbox.logins import Logins

app = typer.Typer(help="Manage the inbox's logins.", no_args_is_help=True, rich_markup_mode=None)


class RoleName(StrEnum):
    OPERATOR = "operator"
    ADMIN = "admin"


@app.command()
def add(
    name: str,
    role: Annotated[RoleName, typer.Option(help="An admin can also retry rejected input.")] = RoleName.OPERATOR,
    db: options.DbOption = None,
) -> None:
    """Add a user. The password is asked for, or read from a pipe."""
    from ledger.access.accounts import Role

    with _logins(db, create=True) as logins:
        user = logins.add(logins.free_name(name), Role(role), _new_password())
    typer.echo(f"Added {user.name} as an {user.role}.")


@app.command("list")
def list_(db: options.DbOption = None) -> None:
    """List the users and their roles."""
    with _logins(db) as logins:
        for user in logins.users():
            typer.echo(f"{user.name}\t{user.role}")


@app.command()
def password(name: str, db: options.DbOption = None) -> None:
    """Set a new password, and end that user's sessions."""
    with _logins(db) as logins:
        logins.set_password(user := logins.existing(name), _new_password())
    typer.echo(f"Changed the password of {user.name}.")


@app.command()
def role(name: str, role: RoleName, db: options.DbOption = None) -> None:
    """Change a user's role."""
    from ledger.access.accounts import Role

    with _logins(db) as logins:
        logins.set_role(user := logins.existing(name), Role(role))
    typer.echo(f"{user.name} is now an {role}.")


@app.command()
def remove(name: str, db: options.DbOption = None) -> None:
    """Remove a user. Their rulings stay in the log under their name."""
    with _logins(db) as logins:
        logins.remove(user := logins.existing(name))
    typer.echo(f"Removed {user.name}.")


@contextmanager
def _logins(db: str | None, create: bool = False) -> Iterator["Logins"]:
    from inbox.logins import AccountError, Logins
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db), create=create) as runtime:
        try:
            yield Logins(runtime.ledger)
        except AccountError as error:
            raise ParceldeskError(str(error)) from None


def _new_password() -> str:
    """Never a flag, which would stay in the shell's history."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
