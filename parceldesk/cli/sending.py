"""`sending stop`, `resume`, `allow` and `status`. They act on the database, and so on every worker at once."""

from typing import Annotated

import typer

from parceldesk.cli import options

app = typer.Typer(help="Stop, resume or look at what goes to customers and to dispatch.", no_args_is_help=True)


@app.command()
def stop(db: options.DbOption = None) -> None:
    """Hold every message and dispatch action. Cases are still decided."""
    from parceldesk.sending_control import stop_sending
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db), create=False) as runtime:
        stop_sending(runtime.ledger)
    typer.echo("Sending is stopped. Messages and actions wait for `parceldesk sending resume`.")


@app.command()
def resume(db: options.DbOption = None) -> None:
    """Undo a stop, and any pause that a provider's error caused."""
    from parceldesk.sending_control import resume_sending
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db), create=False) as runtime:
        changed = resume_sending(runtime.ledger)
    typer.echo("Sending has resumed." if changed else "Sending was neither stopped nor paused.")


@app.command()
def allow(phone: Annotated[str, typer.Argument(help="As in +13125550100.")], db: options.DbOption = None) -> None:
    """Text a number again that was taken for a landline. A customer's own STOP cannot be undone."""
    from parceldesk.sending_control import allow_texts
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db), create=False) as runtime:
        changed = allow_texts(runtime.ledger, phone)
    typer.echo("That number may be texted again." if changed else "Texts to that number were not stopped.")


@app.command()
def status(db: options.DbOption = None) -> None:
    """Show what is configured, what is held back and where messages stand."""
    from parceldesk.providers import Providers
    from parceldesk.sending_control import sending_status
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db), create=False) as runtime:
        for name, words in sending_status(runtime.ledger, Providers()).items():
            typer.echo(f"{name + ':':<9} {words}")
