"""Files of customers, lockers, depots and shipments."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from rules.inputs import Rejection
from rules.normalise import Normaliser, Parsed, UnreadableError, rejection
from streams.files.list_headings import in_our_words, layout_of
from streams.files.rows import rows_in

Kind = Literal["customers", "lockers", "depots", "shipments"]


def read_reference(
    path: Path, kind: Kind, normaliser: Normaliser, now: datetime, headings: dict[str, None] | None = None
) -> Iterator[tuple[int, Parsed[Any] | Rejection]]:
    """`headings` gains those of the file, in their order."""
    for line, written, fault in rows_in(path, layout_of(kind), kind):
        fields = in_our_words(kind, written)
        if headings is not None and not fault:
            headings |= dict.fromkeys(fields)
        try:
            yield line, rejection(fault, fields) if fault else normaliser.reference(kind, fields, now)
        except UnreadableError as error:
            yield line, rejection(error, fields)
