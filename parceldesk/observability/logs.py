"""Logs on stderr, with no personal data. A service writes one JSON object a line.

An exception's text can quote any value that the program held, so only its type and its frames are logged.
"""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from traceback import walk_tb
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from ledger.core.database import StoreError
from parceldesk import ParceldeskError

_OURS = ("agents", "evaluation", "inbox", "ledger", "notifications", "parceldesk", "playbook", "rules", "streams")
# Its warnings name brokers, topics and partitions, and an operator needs them.
_QUOTED_IN_FULL = (*_OURS, "aiokafka")
_FIT_TO_SHOW = (StoreError, ParceldeskError)
_WITHHELD = "[withheld]"


def start_logging() -> None:
    """Takes over the root logger, warnings and uncaught exceptions. Give uvicorn `log_config=None`."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(PrivateJsonFormatter())
    # Below WARNING, libraries log requests and their bodies.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: _uncaught(error)
    threading.excepthook = lambda failure: _uncaught(failure.exc_value)


def keep_logs_private() -> None:
    """For a command that a person watches: warnings and faults stay plain lines, under the same rule."""
    if logging.lastResort:
        logging.lastResort.setFormatter(_PrivatePlainFormatter())
    sys.excepthook = lambda _, error, __: _uncaught(error)


class _PrivatePlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        lines = [_message(record)]
        for error in map(_describe, _with_causes(record.exc_info[1] if record.exc_info else None)):
            lines += [f"  {error['error']}", *(f"    {frame}" for frame in error["frames"])]
        return "\n".join(lines)


class PrivateJsonFormatter(JsonFormatter):
    def __init__(self) -> None:
        super().__init__(["levelname", "name", "message"], timestamp="time")
        self.rename_fields = {"levelname": "level", "name": "logger"}

    def format(self, record: logging.LogRecord) -> str:
        kept = {name: getattr(record, name) for name in ("name", "levelname", "created")}
        safe = logging.makeLogRecord({**kept, "msg": _message(record)})
        if record.exc_info and record.exc_info[1]:
            safe.errors = [_describe(error) for error in _with_causes(record.exc_info[1])]
        return super().format(safe)


def _message(record: logging.LogRecord) -> str:
    trusted = record.name.partition(".")[0] in _QUOTED_IN_FULL
    template = str(_shown(record.msg, trusted or isinstance(record.msg, str)))
    if record.args and isinstance(record.args, tuple):
        with suppress(TypeError, ValueError):
            template %= tuple(_shown(value, trusted) for value in record.args)
    return template if trusted else template.strip().partition("\n")[0]


def _shown(value: object, trusted: bool) -> object:
    if isinstance(value, BaseException):
        return str(value) if isinstance(value, _FIT_TO_SHOW) else type(value).__name__
    return value if trusted or isinstance(value, int | float) else _WITHHELD


def _describe(error: BaseException) -> dict[str, Any]:
    frames = [
        f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
        for frame, line in walk_tb(error.__traceback__)
    ]
    return {"error": _shown(error, trusted=False), "frames": frames}


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _uncaught(error: BaseException | None) -> None:
    logging.getLogger(__name__).critical("uncaught exception", exc_info=error)
