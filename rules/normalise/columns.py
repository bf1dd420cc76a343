"""The columns of each kind of row, and how a heading is matched to one."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rules.normalise.errors import UnreadableError
from rules.normalise.limits import MAX_ID_CHARS

REQUIRED = {
    "scans": ("shipment_id", "timestamp", "status_code"),
    "customers": ("customer_id",),
    "lockers": ("locker_id", "address", "zip_code", "capacity_status", "operating_hours", "max_package_size"),
    "depots": ("depot_id", "address", "operating_hours"),
    "shipments": ("shipment_id",),
}

# Holds the text of a row that was cut, or could not be split into columns, so that a retry cannot take it as whole.
UNREAD = "_unread"

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def column_name(heading: object) -> str:
    """`Shipment ID` and `shipmentId` are both `shipment_id`."""
    return _snake_case(str(heading)[:MAX_ID_CHARS])


def column_key(heading: object) -> str:
    """Headings with the same key name the same column."""
    return column_name(heading).replace("_", "")


@lru_cache(maxsize=4096)
def _snake_case(heading: str) -> str:
    return _WORD_BREAK.sub("_", unicodedata.normalize("NFKC", heading)).strip("_").lower()


class Columns:
    """Picks known columns out of a row. A feed repeats its headings, so each set of them is matched once."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {column_key(name): name for name in names}
        self._headings = lru_cache(maxsize=128)(self._match)
        self.candidates = lru_cache(maxsize=128)(self._candidates)

    def values(self, fields: Mapping[str, object]) -> Iterable[object]:
        """One value for each column, in order. None where the row lacks it."""
        return map(fields.get, self._headings(tuple(fields)))

    def present(self, fields: Mapping[str, object]) -> dict[str, object]:
        pairs = zip(self._names.values(), self._headings(tuple(fields)), strict=True)
        return {name: fields[heading] for name, heading in pairs if heading in fields}

    def _match(self, headings: tuple[str, ...]) -> tuple[str, ...]:
        if UNREAD in headings:
            raise UnreadableError("This row was not read whole; correct it at its source and load it again.")
        found = dict(self._candidates(headings))
        for name, matching in found.items():
            if len(matching) > 1:
                raise UnreadableError(f"{name} is given twice; remove or rename one of the two columns.")
        return tuple(found[name][0] if name in found else name for name in self._names.values())

    def _candidates(self, headings: tuple[str, ...]) -> tuple[tuple[str, list[str]], ...]:
        """Each column that the row has, with every heading that names it."""
        found: dict[str, list[str]] = {}
        for heading in headings:
            if name := self._names.get(column_key(heading)):
                found.setdefault(name, []).append(heading)
        return tuple(found.items())
