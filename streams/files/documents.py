"""JSON in a file, as one value on each line or as whole documents."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import IO, NamedTuple

from rules.normalise import UnreadableError, parse_object
from rules.normalise.columns import UNREAD
from rules.normalise.limits import MAX_DOCUMENT_CHARS, MAX_PAYLOAD_BYTES, MAX_ROWS_TO_HEADER
from rules.normalise.messages import parse_payload, payloads_in
from streams.files.lines import numbered_lines
from streams.files.table import Layout, Row, TableError, field_names, missing_columns

_FENCE = re.compile(r"^```.*", re.MULTILINE)
_OPENS_JSON = re.compile(r'\[\s*(?:[{\[\]]|$)|\{\s*(?:["}]|$)')


class Document(NamedTuple):
    """A carrier's payload, or a row."""

    line: int  # in a whole document, its place from 1
    value: object
    not_a_row: str | None = None  # why it can only be a payload
    text: str = ""

    def unusable(self) -> Row:
        cause = self.not_a_row or 'The row is not a JSON object; write it as in {"shipment_id": "S1"}.'
        return Row(self.line, {UNREAD: self.text or json.dumps(self.value)}, cause)


def is_json(head: str) -> bool:
    filled = _filled(head)
    # The second line counts too, so that one broken line on top does not cost the file.
    return bool(filled and _OPENS_JSON.match(filled[0].strip())) or any(
        line.lstrip().startswith(('{"', '{ "')) for line in filled[1:2]
    )


def json_documents(text: IO[str], head: str) -> Iterator[Document]:
    if _has_a_value_on_each_line(_filled(head)):
        return _line_by_line(text)
    return _whole(text)


def as_rows(documents: Iterable[Document], layout: Layout) -> Iterator[Row]:
    names = lru_cache(maxsize=128)(partial(field_names, layout=layout))
    # With no header, a column is missing only if no object has it.
    unseen, any_object = list(layout.required), False
    for document in documents:
        value = document.value
        if document.not_a_row or not isinstance(value, dict):
            yield document.unusable()
            continue
        fields = dict(zip(names(tuple(value)), value.values(), strict=True))
        unseen, any_object = unseen and [column for column in layout.lacking(fields) if column in unseen], True
        yield Row(document.line, fields)
    if unseen and any_object:
        raise missing_columns(unseen)


def _filled(head: str) -> list[str]:
    lines = head.removeprefix("\ufeff").split("\n")[:MAX_ROWS_TO_HEADER]
    return [line.rstrip() for line in lines if line.strip() and not line.startswith(("```", "//"))]


def _has_a_value_on_each_line(filled: list[str]) -> bool:
    first = filled[0].strip()
    if first.startswith("[") or first == "{":
        return False
    if first.startswith("{") and first.endswith(("{", "[", ",")):
        return any(line.startswith("{") and line.endswith("}") for line in filled)
    return True


def _line_by_line(text: IO[str]) -> Iterator[Document]:
    for number, line in numbered_lines(text, MAX_PAYLOAD_BYTES):
        if not line.strip() or line.startswith("```"):
            continue
        line = line.rstrip("\n")
        try:
            yield Document(number, parse_object(line))
        except UnreadableError as error:
            yield _perhaps_a_payload(number, line, str(error))


def _perhaps_a_payload(number: int, line: str, not_a_row: str) -> Document:
    try:
        return Document(number, parse_payload(line), not_a_row, line)
    except UnreadableError as error:
        return Document(number, None, str(error), line)


def whole_text(text: IO[str]) -> str:
    content = text.read(MAX_DOCUMENT_CHARS + 1)
    if len(content) > MAX_DOCUMENT_CHARS:
        limit = f"{MAX_DOCUMENT_CHARS // 2**20} MiB"
        raise TableError(f"is one document, larger than the limit of {limit}; split it, or write it as JSON Lines")
    return content.removeprefix("\ufeff")


def _whole(text: IO[str]) -> Iterator[Document]:
    try:
        values = payloads_in(_FENCE.sub("", whole_text(text)))
    except UnreadableError as error:
        raise TableError(str(error).removeprefix("The message ").rstrip(".")) from None
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    for place, item in enumerate(items, 1):
        yield Document(place, item)
