"""A scan's optional columns that can only warn: its reason, its ids, and what it says of the days ahead."""

from collections.abc import Callable, Mapping
from typing import Any

from playbook.schema import Policy
from rules.normalise.columns import Columns, column_name
from rules.normalise.errors import UnreadableError, unreadable
from rules.normalise.text import identifier, line, word
from rules.normalise.times import Times

_FIELD_OF_COLUMN = {"carrier_code": "code"}


class Extras:
    """Files that load today may use these headings for something else, so none of them can reject a row."""

    def __init__(self, policy: Policy, times: Times) -> None:
        self._reasons = policy.reasons
        self._readers: dict[str, Callable[[str, object], object]] = {
            "reason": self._reason,
            "merchant_id": identifier,
            "order_id": identifier,
            "depot_id": identifier,
            "driver_id": identifier,
            "estimated_delivery": times.day,
            "pickup_point": line,
            "pickup_by": times.day,
            "carrier_code": word,
        }
        self._columns = Columns(self._readers)

    def read(self, fields: Mapping[str, object], warnings: list[str]) -> dict[str, Any]:
        """By the name of the scan's field."""
        values: dict[str, Any] = {}
        for column, headings in self._columns.candidates(tuple(fields)):
            if len(headings) > 1:
                warnings.append(f"{column} is given twice; remove or rename one of the two columns. It was left out.")
                continue
            try:
                values[_FIELD_OF_COLUMN.get(column, column)] = (
                    self._readers[column](column, fields[headings[0]]) or None
                )
            except UnreadableError as error:
                warnings.append(f"{error} It was left out.")
        return values

    def _reason(self, column: str, value: object) -> str | None:
        text = word(column, value)
        if not text:
            return None
        name = column_name(text)
        if name not in self._reasons:
            raise unreadable(column, text, "is not known; use one under reasons in the playbook")
        return name
