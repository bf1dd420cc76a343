"""`serve`: the inbox, the API and the jobs in one process."""

from typing import TYPE_CHECKING, Annotated

import typer

from parceldesk.cli import options

if TYPE_CHECKING:
    from parceldesk.settings import Settings

LOOPBACK = "127.0.0.1"
PORT = 8000

PortOption = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")]


def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = LOOPBACK,
    port: PortOption = PORT,
    db: options.DbOption = None,
    playbook: options.PlaybookOption = None,
    rehearsal: options.RehearsalOption = False,
) -> None:
    """Run the inbox, the API and the jobs."""
    from ledger.core.metadata import Mode
    from parceldesk.serving import listen, serve_until_stopped
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    settings = load_settings(db=db, playbook=playbook)
    with listen(host, port) as listener, open_runtime(settings, Mode.REHEARSAL if rehearsal else Mode.LIVE) as runtime:
        serve_until_stopped(runtime, listener)


def serve_demo(settings: "Settings", port: int) -> None:
    from parceldesk.serving import demo_link, listen, serve_until_stopped
    from parceldesk.wiring import open_runtime

    with listen(LOOPBACK, port) as listener, open_runtime(settings) as runtime:
        typer.echo(f"\nOpen the inbox with this link, which works once:\n{demo_link(runtime, listener)}\n", err=True)
        serve_until_stopped(runtime, listener)
