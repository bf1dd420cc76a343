"""The totals of a run."""

from collections import Counter
from collections.abc import Iterable

from rich.table import Table

from parceldesk.console.grouped_rejections import Grouped
from parceldesk.file_run import Finished
from playbook.vocabulary import Outcome
from rules.normalise.codes import PLACED_BY_TEXT


class Summary:
    def __init__(self) -> None:
        self.outcomes: Counter[Outcome] = Counter()
        self.rejections = Grouped()
        self.unknown_codes = Grouped()
        self.notes: Counter[str] = Counter()
        self._resolutions: Counter[str] = Counter()
        self._priorities: Counter[str] = Counter()
        self._blocking: set[str] = set()
        self._with_order: set[str] = set()

    def add(self, batch: Iterable[Finished]) -> None:
        for line, taken, stored in batch:
            self.outcomes[taken.outcome] += 1
            if taken.error:
                self.rejections.add(line, taken.error)
            for warning in taken.warnings:
                if PLACED_BY_TEXT in warning:
                    self.unknown_codes.add(line, warning)
            if stored:
                plan = stored.decision.plan
                self._resolutions[plan.resolution] += 1
                self._priorities[plan.priority] += 1
                self._with_order.update([stored.shipment_id] if plan.referrals else [])
                self._blocking.update([stored.shipment_id] if plan.blocking else [])

    def table(self) -> Table:
        outcomes, blocking, orders = self.outcomes, len(self._blocking), len(self._with_order)
        rows = [
            ("Scans", outcomes.total(), ""),
            ("Duplicates", outcomes[Outcome.DUPLICATE], ""),
            ("Routine", outcomes[Outcome.ROUTINE], ""),
            ("Stale", outcomes[Outcome.STALE], ""),
            ("Exceptions", outcomes[Outcome.EXCEPTION], _listed(self._resolutions.most_common())),
            ("", None, _listed(sorted(self._priorities.items()))),
            (
                "Work orders",
                orders,
                _listed([("blocking", blocking), ("notices", orders - blocking)]) if orders else "",
            ),
            ("Rejected", outcomes[Outcome.REJECTED], ""),
        ]
        table = Table.grid("", "", "", padding=(0, 2))
        table.columns[1].justify = "right"
        for label, number, detail in rows:
            if label or detail:
                table.add_row(label, "" if number is None else f"{number:,}", detail)
        return table


def _listed(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in counts)
