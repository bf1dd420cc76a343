"""Commands that run until they are stopped: `worker` and `consume`."""

import logging
import signal
from threading import Event
from typing import Annotated

import typer

from parceldesk.cli import options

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

    from ledger.desk import Mode
    from parceldesk.jobs.roster import worker_for
    from parceldesk.observability.health import monitoring
    from parceldesk.observability.logs import start_logging
    from parceldesk.settings import load_settings
    from parceldesk.settings.monitoring import MonitoringSettings
    from parceldesk.wiring import open_desk

    start_logging()
    where = MonitoringSettings.load(health_port=port)
    with open_desk(load_settings(db=db, playbook=playbook), Mode.REHEARSAL if rehearsal else Mode.LIVE) as desk:
        jobs = worker_for(desk)
        with monitoring(desk.ledger, {"jobs": lambda: jobs.is_alive}, where), jobs.running():
            log.info("worker started (%s) on %s", desk.mode, desk.ledger.database)
            stopping.wait()
    log.info("worker stopped")


def _stop_on_signals() -> Event:
    """Called before the slow imports, so that a stop during start-up is a clean one too."""
    stopping = Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    return stopping
