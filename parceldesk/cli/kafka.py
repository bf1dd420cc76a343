"""Commands around the stream: `topics create` and `publish`."""

from typing import Annotated

import typer

from parceldesk.cli import options

topics = typer.Typer(help="Manage the Kafka topics.", no_args_is_help=True)


@topics.command()
def create(
    partitions: Annotated[int, typer.Option(min=1, help="The most consumers that can share the work.")] = 6,
    replicas: Annotated[int | None, typer.Option(min=1, help="By default 3, or as many as there are brokers.")] = None,
) -> None:
    """Create the topics that are missing."""
    import asyncio

    from parceldesk.settings.kafka import KafkaSettings
    from streams.kafka.topics import create_topics

    _quiet_client()
    for name, is_new in asyncio.run(create_topics(KafkaSettings.load().cluster(), partitions, replicas)).items():
        typer.echo(f"{name}: {'created' if is_new else 'already there'}")


def publish(
    events: options.EventsArgument,
    playbook: options.PlaybookOption = None,
    date_order: options.DateOrderOption = None,
    feed: options.FeedOption = None,
    carrier: options.CarrierOption = None,
) -> None:
    """Send a file of scans to the scans topic, in time order.

    Rows that cannot be read are sent too, for the consumer to keep as rejected. It then exits 1.
    """
    from dataclasses import replace

    from ledger.core.store import wall_clock
    from parceldesk.console.terminal import printable
    from parceldesk.settings import load_settings
    from parceldesk.settings.feeds import FeedSettings
    from parceldesk.settings.kafka import KafkaSettings
    from rules.normalise import Normaliser
    from streams.files import sorted_scans
    from streams.kafka import feeding
    from streams.kafka.cluster import Topic

    _quiet_client()
    cluster = KafkaSettings.load().cluster()
    settings = load_settings(playbook=playbook, date_order=date_order and date_order.value)
    normaliser = Normaliser(settings.policy, settings.date_order)
    # Whoever consumes the topic may be live, and could no longer tell a test from the rest.
    source = replace(FeedSettings.load().feed(feed, carrier), takes_tests=False)
    with sorted_scans(events, normaliser, wall_clock(), feed=source) as rows:
        scans = (row for _, row in rows)
        details = (each for _, each in rows.details())
        unreadable = feeding.feed(cluster, feeding.by_parcel(details, scans) if rows.has_payloads else scans)
    for note in rows.notes:
        typer.echo(f"Note: {printable(note)}", err=True)
    typer.echo(f"Sent {rows.total:,} rows to {cluster.names[Topic.SCANS]}.")
    if unreadable:
        typer.echo(f"{unreadable:,} could not be read. Once consumed, `parceldesk rejected list` says why.", err=True)
        raise typer.Exit(1)


def _quiet_client() -> None:
    """aiokafka logs each failed connection, and the command's own sentence says it better."""
    import logging

    logging.getLogger("aiokafka").addHandler(logging.NullHandler())
