"""Bytes into text, and text into numbered lines, in constant memory."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO

from streams.files.table import TableError

Line = tuple[int, str]

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_BLOCK_BYTES = 64 * 1024


def as_text(file: IO[bytes]) -> IO[str]:
    return io.TextIOWrapper(file, _encoding(file), errors="replace")


def numbered_lines(text: IO[str], limit: int) -> Iterator[Line]:
    """A line past the limit comes back cut, and still too long."""
    read = partial(text.readline, limit + 1)
    for number, line in enumerate(iter(read, ""), 1):
        rest = line
        while len(rest) > limit and not rest.endswith("\n"):
            rest = read()
        # Files joined end to end have a byte-order mark before each header.
        yield number, line.removeprefix("\ufeff")


def _encoding(file: IO[bytes]) -> str:
    from chardet import UniversalDetector

    detector = UniversalDetector(include_encodings=_ENCODINGS)
    detector.feed(file.read(_BLOCK_BYTES))
    while not detector.done and (block := file.read(_BLOCK_BYTES)):
        # More plain ASCII would only fill its buffer before it came to a file's first accent.
        if not block.isascii():
            detector.feed(block)
    file.seek(0)
    encoding = detector.close()["encoding"]
    if encoding is None:
        raise TableError("is not a table in UTF-8, UTF-16 or Windows-1252; save it as CSV in UTF-8")
    return encoding
