"""Bytes into numbered lines of text, in constant memory."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO

from rules.normalise.limits import MAX_ROW_CHARS
from streams.files.table import TableError

Line = tuple[int, str]

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_BLOCK_BYTES = 64 * 1024


def numbered_lines(file: IO[bytes]) -> Iterator[Line]:
    """A line past the limit comes back cut, and still too long."""
    text = io.TextIOWrapper(file, _encoding(file), errors="replace")
    read = partial(text.readline, MAX_ROW_CHARS + 1)
    for number, line in enumerate(iter(read, ""), 1):
        rest = line
        while len(rest) > MAX_ROW_CHARS and not rest.endswith("\n"):
            rest = read()
        yield number, line.removeprefix("\ufeff")


def _encoding(file: IO[bytes]) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(_telling_bytes(file), cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    file.seek(0)
    if match is None:
        raise TableError("is not a table in UTF-8, UTF-16 or Windows-1252; save it as CSV in UTF-8")
    return match.encoding


def _telling_bytes(file: IO[bytes]) -> bytes:
    """The first block that is not plain ASCII, however late it comes, else the first of all."""
    blocks = iter(partial(file.read, _BLOCK_BYTES), b"")
    first = next(blocks, b"")
    block = first if not first.isascii() else next((block for block in blocks if not block.isascii()), first)
    # A sample must not end inside a character.
    while len(block) < 2 * _BLOCK_BYTES and not block[-2:].isascii() and (more := file.read(2)):
        block += more
    return block
