"""How an imported row changes what is on file."""

from typing import TypeVar

from rules.inputs import Customer, Depot, Locker

_Dated = TypeVar("_Dated", Customer, Depot, Locker)


def updated(before: _Dated, update: _Dated) -> _Dated:
    """Columns that the update leaves out keep their values. One that is older than what is on file changes nothing."""
    if update.as_of and before.as_of and update.as_of < before.as_of:
        return before
    return before.model_copy(update=update.model_dump(exclude_unset=True))
