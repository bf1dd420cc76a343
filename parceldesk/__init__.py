"""Parceldesk's Python API. Every other module, in this package and beside it, is internal."""

import warnings
from collections.abc import Iterator
from os import PathLike
from typing import Any

__all__ = ["ParceldeskError", "run"]

_Path = str | PathLike[str]


class ParceldeskError(Exception):
    """A file, policy, setting or database that cannot be used. The message says why."""


def run(
    events: _Path,
    *,
    db: _Path,
    customers: _Path | None = None,
    lockers: _Path | None = None,
    playbook: _Path | None = None,
    live: bool = False,
) -> Iterator[dict[str, Any]]:
    """Do what `parceldesk run` does, yielding a record for each row. Work is done as the records are taken.

    A customer or locker row that is rejected gives a `UserWarning`.
    """
    from pathlib import Path

    from ledger.core.metadata import Mode
    from parceldesk.errors import as_parceldesk_errors
    from parceldesk.file_run import import_beside, run_file
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with as_parceldesk_errors():
        settings = load_settings(db=str(db), playbook=playbook)
        with open_runtime(settings, Mode.LIVE if live else Mode.REHEARSAL) as runtime:
            for imported in import_beside(runtime, *(Path(path) if path else None for path in (customers, lockers))):
                for problem in imported.rejected:
                    warnings.warn(f"Rejected {problem}", stacklevel=2)
            for batch in run_file(runtime, Path(events)):
                yield from (finished.record for finished in batch)
