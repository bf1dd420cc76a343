"""A server that takes connections and never finishes what it has to say."""

from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Event, Thread

ENDLESS_HEADERS = b"HTTP/1.1 200 OK\r\nX-Slow: "


class Stalling:
    """It says `opening` and then a byte at a time, too often for any timeout on a read. With none it says nothing."""

    def __init__(self, opening=b""):
        self.opening, self.called, self.closing = opening, Event(), Event()

    def __enter__(self):
        self._server = ThreadingTCPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.address = f"127.0.0.1:{self._server.server_address[1]}"
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseRequestHandler):
    def handle(self):
        fake = self.server.fake
        fake.called.set()
        with suppress(OSError):
            self.request.sendall(fake.opening)
            while not fake.closing.wait(0.1):
                self.request.sendall(b"." if fake.opening else b"")
