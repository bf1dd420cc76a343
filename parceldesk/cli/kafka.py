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
) -> None:
    """Send a file of scans to the scans topic, in time order.

    Rows that cannot be read are sent too, for the consumer to keep as rejected. It then exits 1.
    """
    from ledger.core.store import wall_clock
    from parceldesk.settings import load_settings
    from parceldesk.settings.kafka import KafkaSettings
    from rules.normalise import Normaliser
    from streams.files import sorted_scans
    from streams.kafka.cluster import Topic
    from streams.kafka.feeding import feed

    _quiet_client()
    cluster = KafkaSettings.load().cluster()
    settings = load_settings(playbook=playbook, date_order=date_order and date_order.value)
    with sorted_scans(events, Normaliser(settings.policy, settings.date_order), wall_clock()) as rows:
        unreadable = feed(cluster, (row for _, row in rows))
    typer.echo(f"Sent {rows.total:,} rows to {cluster.names[Topic.SCANS]}.")
    if unreadable:
        typer.echo(f"{unreadable:,} could not be read. Once consumed, `parceldesk rejected list` says why.", err=True)
        raise typer.Exit(1)


def _quiet_client() -> None:
    """aiokafka logs each failed connection, and the command's own sentence says it better."""
    import logging

    logging.getLogger("aiokafka").addHandler(logging.NullHandler())
