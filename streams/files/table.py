"""What every kind of table shares: a header somewhere near the top, and rows under it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.normalise.columns import UNREAD, column_key, column_name
from rules.normalise.limits import MAX_ID_CHARS, MAX_ROWS_TO_HEADER

_TOTALS = frozenset(f"{word}{end}" for word in ("total", "totals", "subtotal", "grand total") for end in ("", ":"))
_TOTAL = "The row adds up the others; remove it."


class _Refusal(Exception):  # noqa: N818
    def __init__(self, text: str, headings: Iterable[object] = ()) -> None:
        super().__init__(text)
        self.headings = [str(each) for each in headings if not is_blank(each)]  # where they are at fault


class FileError(_Refusal):
    """A file that cannot be read at all, in one plain sentence."""


class TableError(_Refusal):
    """The end of a sentence that begins with the file's name."""


class Row(NamedTuple):
    line: int  # the first, if the row has several
    fields: Mapping[str, object]  # by heading: ours in lower case with underscores, a carrier's as written
    fault: str | None = None  # why the fields cannot be trusted


class Cells(NamedTuple):
    line: int
    values: Sequence[object]
    fault: str | None = None
    text: str = ""  # as it came, for a fault to keep


class Header(NamedTuple):
    line: int
    headings: Sequence[object]
    lacks: list[str]


@dataclass(frozen=True)
class Layout:
    """The columns that a table must have."""

    required: Collection[str]
    other_headings: Mapping[str, Collection[str]] = field(default_factory=dict)  # for a column, by `column_key`

    def lacking(self, headings: Iterable[object]) -> list[str]:
        keys = set(map(column_key, headings))
        return [column for column in self.required if keys.isdisjoint(self.keys_of(column))]

    def keys_of(self, column: str) -> set[str]:
        return {column_key(column), *self.other_headings.get(column, ())}

    def is_in_other_words(self, headings: Iterable[object]) -> bool:
        return bool(self.other_headings and Layout(self.required).lacking(headings))


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def likeliest_header(top: Iterable[Cells], layout: Layout) -> Header | None:
    """The first row with the most required columns. None if every row is blank."""
    filled = (row for row in top if not all(map(is_blank, row.values)))
    headers = (Header(row.line, row.values, layout.lacking(row.values)) for row in filled)
    return min(headers, key=_unlikeliness, default=None)


def _unlikeliness(header: Header) -> tuple[int, int]:
    """Where no row has them all, a wide one is likelier than a title."""
    filled = sum(not is_blank(heading) for heading in header.headings)
    return len(header.lacks), -filled if header.lacks else 0


def checked(header: Header | None, layout: Layout) -> Header:
    if header is None:
        raise TableError("is empty; export it again")
    if header.lacks and len(header.lacks) == len(layout.required):
        problem = f"has no header with {_listed(header.lacks)} in its first {MAX_ROWS_TO_HEADER} rows; add one"
        raise TableError(problem, header.headings)
    if header.lacks:
        raise missing_columns(header.lacks, header.headings)
    return header


def missing_columns(columns: Sequence[str], headings: Iterable[object] = ()) -> TableError:
    return TableError(f"lacks {_listed(columns)}; add or rename {'it' if len(columns) == 1 else 'them'}", headings)


def _listed(columns: Sequence[str]) -> str:
    *others, last = columns
    return f"the columns {', '.join(others)} and {last}" if others else f"the column {last}"


def field_names(headings: Sequence[object], layout: Layout) -> list[str]:
    """Unique names. A repeated heading gains an underscore, so that whoever needs that column sees both."""
    spelling = {column_key(column): column for column in layout.required}
    as_written = layout.is_in_other_words(headings)
    names: dict[str, None] = {}
    for place, heading in enumerate(headings, 1):
        if is_blank(heading) or not column_name(heading):
            name = f"column_{place}"
        elif as_written:
            name = " ".join(str(heading)[:MAX_ID_CHARS].split())
        else:
            name = spelling.get(column_key(heading), column_name(heading))
        if name in names:
            name = f"{name}_" if f"{name}_" not in names else f"{name}_{place}"
        names[name] = None
    return list(names)


def rows_under(header: Header, body: Iterable[Cells], layout: Layout) -> Iterator[Row]:
    names = field_names(header.headings, layout)
    width = len(names)
    # One cell tells nearly every row from a blank one, a repeat of the header or a total.
    required = {key for column in layout.required for key in layout.keys_of(column)}
    probe = next((place for place, name in enumerate(names) if column_key(name) in required), 0)
    doubtful = {"", "none", str(header.headings[probe]).strip().lower(), *_TOTALS}
    for line, values, fault, text in body:
        if len(values) < width:
            values = [*values, *[""] * (width - len(values))]
        fields = dict(zip(names, values, strict=False))
        if not fault and (word := str(values[probe]).strip().lower()) in doubtful:
            if all(map(is_blank, values)) or _repeats(values[:width], header):
                continue
            fault = _TOTAL if word in _TOTALS else None
        yield Row(line, {**fields, UNREAD: text}, fault) if fault else Row(line, fields)


def _repeats(values: Sequence[object], header: Header) -> bool:
    return list(map(column_key, values)) == list(map(column_key, header.headings))
