import resource
import socket
import sys
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit

import httpx
import pytest
import uvicorn

from parceldesk import slow_clients
from parceldesk.serving import listen
from parceldesk.web import app_for
from tests.api import bearer, serving


def test_answers_are_not_held_back_to_fill_a_packet():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname(), timeout=30):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@contextmanager
def served_here(depot):
    config = uvicorn.Config(app_for(depot.runtime), http=slow_clients.TimedProtocol, log_config=None)
    server = uvicorn.Server(config)
    with listen("127.0.0.1", 0) as listener:
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield listener.getsockname()
        finally:
            server.should_exit = True
            thread.join()


@pytest.mark.parametrize(
    "start",
    [
        "GET /healthz HTTP/1.1\r\nX-Slow: ",
        "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\nGET /healthz HTTP/1.1\r\nX-Slow: ",
        "POST /api/v1/scans HTTP/1.1\r\nHost: x\r\nAuthorization: {token}\r\nContent-Length: 100000\r\n\r\n",
        "POST /login HTTP/1.1\r\nHost: x\r\nContent-Length: 100000\r\n\r\n",
    ],
)
def test_a_request_that_trickles_in_is_cut_off(depot, monkeypatch, start):
    monkeypatch.setattr(slow_clients, "HEAD_SECONDS", 0.5)
    monkeypatch.setattr(slow_clients, "BODY_SECONDS", 0.5)
    with served_here(depot) as address, socket.create_connection(address, timeout=0.1) as client:
        client.sendall(start.format(token=bearer(depot)["Authorization"]).encode())
        with pytest.raises(ConnectionError):
            for _ in range(1_000):
                client.sendall(b"x")
                with suppress(TimeoutError):
                    client.recv(10_000)


@pytest.mark.skipif(sys.platform != "linux", reason="it lowers another process's limit on open files")
def test_more_half_sent_requests_than_there_are_sockets_do_not_stop_others_being_served(tmp_path):
    with serving(tmp_path / "desk.db", tmp_path / "log") as server, ExitStack() as slow:
        url = urlsplit(server.url)
        health = f"http://{url.netloc}/healthz"
        assert httpx.get(health, timeout=60).status_code == 200
        resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (512, 512))
        for _ in range(600):
            client = slow.enter_context(socket.create_connection((url.hostname, url.port), timeout=60))
            with suppress(ConnectionError):
                client.sendall(b"POST /login HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\nhalf")
        assert httpx.get(health, timeout=30).status_code == 200
