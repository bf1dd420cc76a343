"""Files of customers, lockers, depots and shipments."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from rules.inputs import Rejection
from rules.normalise import Normaliser, Parsed, UnreadableError, rejection
from rules.normalise.columns import REQUIRED
from streams.files.rows import read_rows

Kind = Literal["customers", "lockers", "depots", "shipments"]


def read_reference(
    path: Path, kind: Kind, normaliser: Normaliser, now: datetime
) -> Iterator[tuple[int, Parsed[Any] | Rejection]]:
    for line, fields, fault in read_rows(path, REQUIRED[kind], kind):
        try:
            yield line, rejection(fault, fields) if fault else normaliser.reference(kind, fields, now)
        except UnreadableError as error:
            yield line, rejection(error, fields)
