"""What a report holds. All text is plain: each renderer escapes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Mood = Literal["plain", "good", "warn", "bad"]


@dataclass(frozen=True)
class Badge:
    """A cell that stands out, such as a grade."""

    text: str
    mood: Mood = "plain"


class Number(str):
    """A number that is already written out, such as a share. It lines up as numbers do."""


Cell = str | int | float | Badge | None


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    detail: str = ""
    mood: Mood = "plain"


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    when_empty: str = "None."

    def is_numeric(self, column: int) -> bool:
        return all(isinstance(row[column], int | float | Number | None) for row in self.rows)

    @property
    def width(self) -> int:
        """In characters, if nothing were wrapped."""
        columns = zip(self.columns, *self.rows, strict=True)
        return sum(max(len(line) for cell in column for line in cell_text(cell).split("\n")) + 2 for column in columns)


@dataclass(frozen=True)
class Notes:
    title: str
    items: Sequence[str]
    numbered: bool = False


@dataclass(frozen=True)
class BarChart:
    title: str
    bars: Mapping[str, float]
    """Values may be negative."""
    style: str = "g"
    """How to write a value, as `format` takes it: ".0%" for a share."""


@dataclass(frozen=True)
class LineChart:
    title: str
    x_label: str
    y_label: str
    lines: Mapping[str, Sequence[tuple[float, float]]]
    x_style: str = "g"
    y_style: str = "g"


Section = Table | Notes | BarChart | LineChart


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str = ""
    figures: Sequence[Figure] = ()
    sections: Sequence[Section] = ()


def cell_text(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case Badge():
            return cell.text
        case int():
            return f"{cell:,}"
        case float():
            return f"{cell:,.3f}".rstrip("0").rstrip(".")
    return cell
