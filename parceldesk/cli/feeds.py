"""Commands for feed profiles: `feed list`, `feed show` and `feed inspect`."""

from typing import Annotated

import typer

from parceldesk.cli import options

app = typer.Typer(help="See how carriers' own files and payloads are read.", no_args_is_help=True)


@app.command("list")
def list_() -> None:
    """List the feeds that can be read."""
    from parceldesk.console.feeds import show_feeds
    from parceldesk.settings.feeds import FeedSettings

    settings = FeedSettings.load()
    show_feeds(settings.catalogue.profiles, settings.secrets())


@app.command()
def show(name: Annotated[str, typer.Argument(help="A feed's name, or a profile's file.", show_default=False)]) -> None:
    """Print a feed's profile, to copy and change."""
    from parceldesk.settings.feeds import FeedSettings
    from streams.feeds.catalogue import load_profile

    path = FeedSettings.load().catalogue.file_of(name)
    load_profile(path)  # to name any fault in it
    typer.echo(path.read_bytes(), nl=False)


@app.command()
def inspect(
    events: options.EventsArgument,
    feed: options.FeedOption = None,
    carrier: options.CarrierOption = None,
    playbook: options.PlaybookOption = None,
    date_order: options.DateOrderOption = None,
) -> None:
    """Show how a file would be read, and store nothing."""
    from datetime import UTC, datetime

    from parceldesk.console.feeds import show_inspection
    from parceldesk.settings import load_settings
    from parceldesk.settings.feeds import FeedSettings
    from rules.normalise import Normaliser
    from streams.files import inspection

    settings = load_settings(playbook=playbook, date_order=date_order and date_order.value)
    normaliser = Normaliser(settings.policy, settings.date_order)
    show_inspection(inspection.inspect(events, normaliser, FeedSettings.load().feed(feed, carrier), datetime.now(UTC)))
