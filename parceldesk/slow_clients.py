"""Deadlines for a client to finish its request. Uvicorn has none, so enough half-sent ones would use up its sockets."""

import asyncio
import sys
from typing import Any, ClassVar

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

HEAD_SECONDS = 10
BODY_SECONDS = 60
_MOST_UNFINISHED = 1024


class TimedProtocol(H11Protocol):
    # The connections whose request has not all come, oldest first.
    _unfinished: ClassVar[dict["TimedProtocol", asyncio.TimerHandle]] = {}
    _awaited: tuple[Any, ...] = ()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._time_the_client()
        if len(self._unfinished) > _room_for_unfinished():
            next(iter(self._unfinished))._hang_up()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timing()
        super().connection_lost(exc)

    def handle_events(self) -> None:
        super().handle_events()
        self._time_the_client()

    def _time_the_client(self) -> None:
        """More bytes of the same part do not start its time again."""
        awaited = (self.conn.their_state, self.cycle)
        if awaited == self._awaited:
            return
        self._awaited = awaited
        self._stop_timing()
        if self.conn.their_state is h11.IDLE:
            self._unfinished[self] = self.loop.call_later(HEAD_SECONDS, self._hang_up)
        elif self.conn.their_state is h11.SEND_BODY:
            self._unfinished[self] = self.loop.call_later(BODY_SECONDS, self._hang_up)

    def _stop_timing(self) -> None:
        if timer := self._unfinished.pop(self, None):
            timer.cancel()

    def _hang_up(self) -> None:
        self._stop_timing()
        self.transport.abort()


def _room_for_unfinished() -> int:
    """Most of the process's file descriptors are left for clients that finish, the database and the providers."""
    if sys.platform == "win32":
        return _MOST_UNFINISHED
    import resource

    allowed, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed == resource.RLIM_INFINITY:
        return _MOST_UNFINISHED
    return min(_MOST_UNFINISHED, allowed // 4)
