"""The `parceldesk` command."""

import atexit
import gc
import sys
from contextlib import suppress

import typer

from parceldesk import ParceldeskError
from parceldesk.cli import (
    doctor,
    evaluate,
    feeds,
    files,
    incidents,
    kafka,
    lessons,
    playbook,
    privacy,
    processes,
    rejected,
    report,
    sending,
    serve,
    store,
    tokens,
    users,
)
from parceldesk.errors import as_parceldesk_errors

app = typer.Typer(
    help="Turn a carrier's scans into decided cases.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(files.demo)
app.command()(files.run)
app.command("import")(files.import_)
app.command()(serve.serve)
app.command()(processes.worker)
app.command()(processes.consume)
app.command()(kafka.publish)
app.command()(store.explain)
app.command()(store.export)
app.command()(report.report)
app.command()(store.rebuild)
app.command("eval")(evaluate.eval_)
app.command()(evaluate.labels)
app.command()(evaluate.what_if)
app.command()(privacy.erase)
app.command()(doctor.doctor)
app.add_typer(incidents.app, name="incident")
app.add_typer(lessons.app, name="lessons")
app.add_typer(sending.app, name="sending")
app.add_typer(users.app, name="user")
app.add_typer(tokens.app, name="token")
app.add_typer(kafka.topics, name="topics")
app.add_typer(feeds.app, name="feed")
app.add_typer(rejected.app, name="rejected")
app.add_typer(playbook.app, name="playbook")


def main() -> None:
    # Imports and batches keep many young objects alive and make few cycles, so the collector would only walk them.
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)
    try:
        with as_parceldesk_errors():
            app()
    except ParceldeskError as error:
        typer.echo(str(error), err=True)
        with suppress(OSError):  # on a full disk, Python's own last flush would fail again and change the status
            sys.stdout.close()
        sys.exit(2)
