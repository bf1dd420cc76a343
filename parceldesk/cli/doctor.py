"""`doctor`: are the settings right, and does everything that they name answer?"""

import logging

import typer

from parceldesk.cli import options


def doctor(db: options.DbOption = None, playbook: options.PlaybookOption = None) -> None:
    """Check the settings and connections, and say how to mend each fault.

    Sends no message and changes nothing. Exits 1 if there is a fault.
    """
    from parceldesk.console.terminal import printable
    from parceldesk.doctor import Health, check_up

    logging.disable()  # each client would log the fault that is about to be reported
    faults = 0
    for part, health, detail in check_up(db, playbook):
        typer.echo(f"{health:5}  {part:10}  {printable(detail)}")
        faults += health is Health.FAULT
    raise typer.Exit(1 if faults else 0)
