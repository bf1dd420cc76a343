"""`/healthz` and `/metrics` for a process that has no web application."""

import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

from ledger.core.store import Ledger
from network.deadline import Deadline
from parceldesk import ParceldeskError
from parceldesk.observability.metrics import CONTENT_TYPE, metrics_page
from parceldesk.settings.monitoring import MonitoringSettings

# For each part, what says why it is failing, or None if it is not. Anyone may be shown the words.
Checks = Mapping[str, Callable[[], str | None]]

REQUEST_SECONDS = 60

log = logging.getLogger(__name__)


def faults(ledger: Ledger, checks: Checks) -> dict[str, str]:
    """Each failing part, with its cause. The process is healthy if there is none."""
    causes = {"database": _database_fault(ledger)}
    causes |= {part: check() for part, check in checks.items()}
    return {part: cause for part, cause in causes.items() if cause}


def _database_fault(ledger: Ledger) -> str | None:
    if not ledger.is_answering():
        return "The database does not answer."
    return ledger.database.write_fault()


@contextmanager
def monitoring(ledger: Ledger, checks: Checks, port: int | None = None) -> Iterator[None]:
    settings = MonitoringSettings.load(health_port=port)
    host, port = settings.health_host, settings.health_port
    try:
        server = _Server((host, port), _Handler)
    except OSError as error:
        raise ParceldeskError(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port.") from None
    server.ledger, server.checks = ledger, checks
    with server:
        Thread(target=server.serve_forever, daemon=True).start()
        log.info("health and metrics at http://%s:%d", host, server.server_port)
        try:
            yield
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    ledger: Ledger
    checks: Checks

    def handle_error(self, *_: Any) -> None:
        log.warning("a monitoring request failed", exc_info=True)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def handle(self) -> None:
        with Deadline(REQUEST_SECONDS) as deadline:
            deadline.watch(self.connection)
            super().handle()

    def do_GET(self) -> None:
        match self.path.partition("?")[0]:
            case "/healthz":
                self._send_health()
            case "/metrics":
                self._send(HTTPStatus.OK, CONTENT_TYPE, metrics_page(self.server.ledger))
            case _:
                self._send(HTTPStatus.NOT_FOUND, "text/plain", b"Try /healthz or /metrics.\n")

    def log_message(self, *_: Any) -> None:
        """A scrape is not news."""

    def _send_health(self) -> None:
        causes = faults(self.server.ledger, self.server.checks)
        parts: dict[str, object] = {part: part not in causes for part in ("database", *self.server.checks)}
        if causes:
            parts["causes"] = causes
        status = HTTPStatus.SERVICE_UNAVAILABLE if causes else HTTPStatus.OK
        self._send(status, "application/json", json.dumps(parts).encode())

    def _send(self, status: HTTPStatus, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
