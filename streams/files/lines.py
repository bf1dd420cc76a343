"""Bytes into numbered lines of text, in constant memory."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO

from rules.normalise.limits import MAX_ROW_CHARS
from streams.files.table import TableError

Line = tuple[int, str]

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_BLOCK_BYTES = 64 * 1024


def numbered_lines(file: IO[bytes]) -> Iterator[Line]:
    """A line past the limit comes back cut, and still too long."""
    with io.TextIOWrapper(file, _encoding(file), errors="replace") as text:
        read = partial(text.readline, MAX_ROW_CHARS + 1)
        for number, line in enumerate(iter(read, ""), 1):
            rest = line
            while len(rest) > MAX_ROW_CHARS and not rest.endswith("\n"):
                rest = read()
            # Files joined end to end have a byte-order mark before each header.
            yield number, line.removeprefix("\ufeff")


def _encoding(file: IO[bytes]) -> str:
    import chardet

    encoding = chardet.detect(_telling_bytes(file), include_encodings=_ENCODINGS)["encoding"]
    file.seek(0)
    if encoding is None:
        raise TableError("is not a table in UTF-8, UTF-16 or Windows-1252; save it as CSV in UTF-8")
    return encoding


def _telling_bytes(file: IO[bytes]) -> bytes:
    """A sample from where the file stops being plain ASCII, however late that is, else from its start."""
    blocks = iter(partial(file.read, _BLOCK_BYTES), b"")
    first = next(blocks, b"")
    block = first if not first.isascii() else next((block for block in blocks if not block.isascii()), first)
    # The next block completes a character that the first of them may end in.
    return block + file.read(_BLOCK_BYTES)
