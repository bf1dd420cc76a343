"""One deadline for a whole call. A socket's timeout starts again with every byte, so a trickle would never end."""

import socket
from contextlib import suppress
from threading import Lock, Timer
from typing import Self


class Deadline:
    """When time is up the watched sockets are shut down, and whatever is waiting on them fails."""

    def __init__(self, seconds: float) -> None:
        self.has_passed = False
        self._sockets: list[socket.socket] = []
        self._lock = Lock()
        self._timer = Timer(seconds, self._expire)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        with self._lock:
            while self._sockets:
                self._sockets.pop().close()

    def watch(self, connected: socket.socket) -> None:
        """Call it before TLS starts. It keeps a handle of its own, since starting TLS gives up the first."""
        with self._lock:
            self._sockets.append(connected.dup())
        if self.has_passed:
            self._expire()

    def _expire(self) -> None:
        with self._lock:
            self.has_passed = True
            for each in self._sockets:
                with suppress(OSError):  # the other end has hung up already
                    each.shutdown(socket.SHUT_RDWR)
