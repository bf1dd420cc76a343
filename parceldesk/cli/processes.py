"""Commands that run until they are stopped: `worker` and `consume`."""

import gc
import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

from parceldesk.cli import options

if TYPE_CHECKING:
    from parceldesk.wiring import Runtime

PortOption = Annotated[
    int | None, typer.Option("--port", help="For /healthz and /metrics. By default any free port, which is logged.")
]

log = logging.getLogger(__name__)


def worker(
    db: options.DbOption = None,
    playbook: options.PlaybookOption = None,
    rehearsal: options.RehearsalOption = False,
    port: PortOption = None,
) -> None:
    """Run jobs until stopped: agents, timers, messages and publishing."""
    stopping = _stop_on_signals()

    from parceldesk.jobs.roster import worker_for
    from parceldesk.observability.health import monitoring

    with _process("worker", db, playbook, rehearsal) as runtime:
        jobs = worker_for(runtime)
        with jobs.running(), monitoring(runtime.ledger, {"jobs": jobs.fault}, port):
            runtime.watch_mode(until=stopping)


def consume(
    db: options.DbOption = None,
    playbook: options.PlaybookOption = None,
    rehearsal: options.RehearsalOption = False,
    port: PortOption = None,
    feed: options.FeedOption = None,
    carrier: options.CarrierOption = None,
) -> None:
    """Take scans and reference data from Kafka until stopped.

    It answers a fault by exiting, so run it under something that starts it again.
    """
    stopping = _stop_on_signals()

    from parceldesk.observability.health import monitoring
    from parceldesk.settings.kafka import KafkaSettings

    cluster = KafkaSettings.load().cluster_to_consume(feed, carrier)

    from streams.kafka.consumer import Consumer

    with _process("consumer", db, playbook, rehearsal) as runtime:
        consumer = Consumer(runtime.intake, cluster, stopping)
        checks = {"brokers": consumer.broker_fault, "group": consumer.group_fault}
        with monitoring(runtime.ledger, checks, port):
            consumer.run()


@contextmanager
def _process(name: str, db: str | None, playbook: Path | None, rehearsal: bool) -> Iterator["Runtime"]:
    from ledger.core.metadata import Mode
    from parceldesk.observability.logs import start_logging
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    start_logging()
    with open_runtime(load_settings(db=db, playbook=playbook), Mode.REHEARSAL if rehearsal else Mode.LIVE) as runtime:
        # After each of the database's answers a thread waits this long for its turn, and a decision takes dozens.
        sys.setswitchinterval(0.001)
        gc.freeze()  # or collections would keep walking the imported modules
        log.info("%s starting (%s) on %s", name, runtime.mode, runtime.ledger.database)
        yield runtime
    log.info("%s stopped", name)


def _stop_on_signals() -> Event:
    """Called before the slow imports, so that a stop during start-up is a clean one too."""
    stopping = Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    return stopping
