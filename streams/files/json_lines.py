"""JSON Lines: one object a line."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache, partial

from rules.normalise import UnreadableError, parse_object
from rules.normalise.columns import UNREAD
from streams.files.lines import Line
from streams.files.table import Row, field_names, missing_columns


def json_rows(lines: Iterable[Line], required: Collection[str]) -> Iterator[Row]:
    names = lru_cache(maxsize=128)(partial(field_names, required=required))
    # With no header, a column is missing only if no object has it.
    unseen, any_object = list(required), False
    for number, text in lines:
        if not text.strip() or text.startswith("```"):
            continue
        try:
            message = parse_object(text.rstrip("\n"))
        except UnreadableError as error:
            yield Row(number, {UNREAD: text.rstrip("\n")}, str(error))
            continue
        fields = dict(zip(names(tuple(message)), message.values(), strict=True))
        unseen, any_object = unseen and [column for column in unseen if column not in fields], True
        yield Row(number, fields)
    if unseen and any_object:
        raise missing_columns(unseen)
