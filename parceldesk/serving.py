"""Run the web application and a worker in one process, until told to stop."""

import signal
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

import uvicorn

from inbox.logins import Logins
from ledger.access.accounts import Role
from parceldesk import ParceldeskError
from parceldesk.jobs.roster import worker_for
from parceldesk.observability.logs import start_logging
from parceldesk.slow_clients import TimedProtocol
from parceldesk.web import app_for
from parceldesk.wiring import Runtime

STOP_SECONDS = 10
BACKLOG = 128  # this many connections can be accepted at once, before any slow one is dropped
DEMO_USER = "demo"


def listen(host: str, port: int) -> socket.socket:
    """Bound before anything starts, so that a port in use is a plain error and port 0 can be named."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ParceldeskError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from None
    # asyncio does this only for sockets of its own making. Without it each answer's body waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def demo_link(runtime: Runtime, listener: socket.socket) -> str:
    """The demo's user has no password, so this link is the only way in."""
    logins = Logins(runtime.ledger)
    user = logins.find(DEMO_USER) or logins.add(DEMO_USER, Role.ADMIN, password=None)
    return f"{address_of(listener)}/login?token={logins.link_for(user)}"


def serve_until_stopped(runtime: Runtime, listener: socket.socket) -> None:
    """On SIGINT or SIGTERM, requests in hand are answered and jobs in hand are finished."""
    worker = worker_for(runtime)
    # Uvicorn's own access log would hold link tokens and search text.
    config = uvicorn.Config(
        app_for(runtime, worker),
        http=TimedProtocol,
        backlog=BACKLOG,
        access_log=False,
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    start_logging()
    # Uvicorn raises the signal again once it has stopped, which must not cut the worker short.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"Serving {runtime.ledger.database} ({runtime.mode}) at {address_of(listener)}", file=sys.stderr, flush=True)
    server = uvicorn.Server(config)
    with suppress(KeyboardInterrupt), worker.running(), _while_the_mode_holds(runtime, server):
        server.run([listener])


@contextmanager
def _while_the_mode_holds(runtime: Runtime, server: uvicorn.Server) -> Iterator[None]:
    stopped = Event()
    with ThreadPoolExecutor(1) as pool:
        watch = pool.submit(runtime.watch_mode, until=stopped)
        watch.add_done_callback(lambda _: setattr(server, "should_exit", True))
        try:
            yield
        finally:
            stopped.set()
    watch.result()
