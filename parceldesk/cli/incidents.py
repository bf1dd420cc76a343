"""`parceldesk incident`: declare, list, move and end incidents."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from parceldesk import ParceldeskError
from parceldesk.cli.options import AuthorOption, DbOption, PlaybookOption, day_option

if TYPE_CHECKING:
    from ledger.core.store import Ledger
    from ledger.queries.incidents import Impact, Listed

app = typer.Typer(help="Declare, list, move or end an incident, such as a storm.", no_args_is_help=True)

UntilOption = Annotated[datetime, day_option("--until", "Its last day.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what it would touch, and change nothing.")]


@app.command()
def declare(
    until: UntilOption,
    reason: Annotated[str, typer.Option(help="A reason that the policy handles as a delay.")] = "weather",
    zips: Annotated[list[str] | None, typer.Option("--zips", "--zip", help="Or their first three digits.")] = None,
    depot: Annotated[str | None, typer.Option(metavar="ID")] = None,
    carrier: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    dry_run: DryRunOption = False,
    by: AuthorOption = "command line",
    db: DbOption = None,
    playbook: PlaybookOption = None,
) -> None:
    """Promise no day up to the last in these zips, at this depot or with this carrier."""
    from ledger.incidents import managing
    from ledger.queries.scope import Scope
    from parceldesk.console.unknown_names import warn_of_unknown_names
    from rules.incidents.scope import scope_of

    with _ledger(db, playbook) as ledger:
        scope = scope_of(zips or (), depot, carrier)
        warn_of_unknown_names(ledger, Scope(depot_id=scope.depot_id))
        typer.echo(_touches(managing.preview(ledger, reason, scope, until.date())))
        if not dry_run:
            _apply(ledger, managing.declare(ledger, reason, scope, until.date(), by).incident_id)


@app.command("list")
def list_(db: DbOption = None, playbook: PlaybookOption = None) -> None:
    """Show the latest incidents, proposed ones included."""
    from ledger.queries.incidents import list_incidents

    with _ledger(db, playbook) as ledger, ledger.reading() as connection:
        typer.echo("\n".join(map(_line, list_incidents(connection))) or "There are no incidents.")


@app.command()
def move(
    incident: str,
    until: UntilOption,
    dry_run: DryRunOption = False,
    by: AuthorOption = "command line",
    db: DbOption = None,
    playbook: PlaybookOption = None,
) -> None:
    """Set an incident's last day. This confirms one that is proposed."""
    from ledger.incidents import managing
    from ledger.queries.incidents import impact_of
    from rules.incidents.commands import SetLastDay

    with _ledger(db, playbook) as ledger:
        listed = _find(ledger, incident)
        typer.echo(_touches(impact_of(managing.parcels_of(ledger, listed, until.date()))))
        if not dry_run:
            ledger.execute(SetLastDay(incident, until.date(), by))
            _apply(ledger, incident)


app.command("confirm", help="Confirm a proposed incident, with its last day.")(move)


@app.command()
def end(incident: str, by: AuthorOption = "command line", db: DbOption = None, playbook: PlaybookOption = None) -> None:
    """End an incident, or turn down one that is proposed."""
    from rules.incidents.commands import EndIncident

    with _ledger(db, playbook) as ledger:
        ledger.execute(EndIncident(_find(ledger, incident).incident_id, by))
        _apply(ledger, incident)


@contextmanager
def _ledger(db: str | None, playbook: PlaybookOption) -> Iterator["Ledger"]:
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db, playbook=playbook), create=False) as runtime:
        yield runtime.ledger


def _find(ledger: "Ledger", incident_id: str) -> "Listed":
    from ledger.incidents.managing import incident

    if listed := incident(ledger, incident_id):
        return listed
    raise ParceldeskError(f"There is no incident {incident_id!r}. `parceldesk incident list` gives the ids.")


def _apply(ledger: "Ledger", incident_id: str) -> None:
    """Here and now, in case no worker is running. Any that is shares the jobs."""
    from ledger.incidents.watching import watch
    from parceldesk.jobs.incidents import incident_lanes
    from parceldesk.jobs.worker import Worker

    Worker(ledger, incident_lanes(ledger)).drain()
    watch(ledger)
    typer.echo(_line(_find(ledger, incident_id)))


def _line(listed: "Listed") -> str:
    from parceldesk.console.terminal import printable

    return printable(f"{listed.incident_id}  {listed.stage:<8}  {listed.reason} until {listed.until} in {listed.scope}")


def _touches(impact: "Impact") -> str:
    return (
        f"Parcels: {impact.parcels:,}, of which {impact.perishables:,} perishable. "
        f"Promises to move: {impact.promises:,}. Messages: up to {impact.texts:,}."
    )
