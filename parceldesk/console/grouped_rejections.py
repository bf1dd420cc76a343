"""Rejected rows, told once for each cause and for each distinct code."""

from dataclasses import dataclass, field

from rules.normalise.errors import unquoted

GROUPS_SHOWN = 20
_LINES_SHOWN = 5
_MOST_GROUPS = 1_000  # a column of names under status_code would make one for each row


@dataclass
class _Group:
    example: str
    rows: int = 0
    lines: list[int] = field(default_factory=list)

    def __str__(self) -> str:
        lines = ", ".join(f"line {line}" for line in dict.fromkeys(self.lines))
        if self.rows == 1:
            return f"{lines}: {self.example}"
        more = ", ..." if self.rows > len(self.lines) else ""
        return f"{self.rows:,} rows ({lines}{more}): {self.example}"


class Grouped:
    def __init__(self) -> None:
        self._groups: dict[str, _Group] = {}
        self._rows = 0

    def add(self, line: int, cause: str) -> None:
        self._rows += 1
        key = cause if cause.startswith(("status_code", "package_type")) else unquoted(cause)
        if key not in self._groups and len(self._groups) >= _MOST_GROUPS:
            return
        group = self._groups.setdefault(key, _Group(cause))
        group.rows += 1
        if len(group.lines) < _LINES_SHOWN:
            group.lines.append(line)

    def told(self, label: str) -> list[str]:
        """The commonest first."""
        shown = sorted(self._groups.values(), key=lambda group: -group.rows)[:GROUPS_SHOWN]
        lines = [f"{label} {group}" for group in shown]
        if others := self._rows - sum(group.rows for group in shown):
            lines.append(f"... and {others:,} more.")
        return lines
