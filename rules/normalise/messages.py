"""JSON in and out: one message as it arrives, and a rejection as it is kept."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice

from rules.inputs import Rejection
from rules.normalise.columns import UNREAD, column_key
from rules.normalise.errors import UnreadableError
from rules.normalise.limits import MAX_MESSAGE_BYTES, MAX_NESTING, MAX_PAYLOAD_BYTES, MAX_PAYLOAD_NESTING
from rules.normalise.text import identifier, storable

_TOO_DEEP = f"The message is nested more than the limit of {MAX_NESTING} levels deep; send a flat JSON object."
_PAYLOAD_TOO_DEEP = f"The message is nested more than the limit of {MAX_PAYLOAD_NESTING} levels deep; flatten it."
_VALUE_START = re.compile(r"[^\s\ufeff\x1a]")
_MAX_KEPT_FIELDS = 64


def parse_object(raw: bytes | str) -> dict[str, object]:
    if len(raw) > MAX_MESSAGE_BYTES or (isinstance(raw, str) and _bytes_in(raw) > MAX_MESSAGE_BYTES):
        raise UnreadableError(f"The message is larger than the limit of {MAX_MESSAGE_BYTES:,} bytes; shorten it.")
    message = _loads(raw.removeprefix("\ufeff") if isinstance(raw, str) else raw)
    if not isinstance(message, dict):
        raise UnreadableError('The message is not a JSON object; send one object, as in {"shipment_id": "S1"}.')
    if _is_deeper(message, MAX_NESTING):
        raise UnreadableError(_TOO_DEEP)
    return message


def parse_payload(raw: bytes | str) -> object:
    """A carrier's own JSON, which is larger and deeper than a row."""
    if len(raw) > MAX_PAYLOAD_BYTES:
        limits = f"{MAX_PAYLOAD_BYTES // 2**20} MiB for a carrier's payload and {MAX_MESSAGE_BYTES:,} bytes for a row"
        raise UnreadableError(f"The message is larger than the limit of {limits}; shorten it.")
    with _readable_errors(_PAYLOAD_TOO_DEEP):
        text = raw if isinstance(raw, str) else raw.decode(json.detect_encoding(raw))
        return _within_depth(_PAYLOADS.decode(text.removeprefix("\ufeff")))


def payloads_in(text: str) -> list[object]:
    """Each of the JSON values that follow one another in a file."""
    values, end = [], 0
    with _readable_errors(_PAYLOAD_TOO_DEEP):
        while start := _VALUE_START.search(text, end):
            value, end = _PAYLOADS.raw_decode(text, start.start())
            values.append(_within_depth(value))
    return values


def _within_depth(value: object) -> object:
    if isinstance(value, dict | list) and _is_deeper(value, MAX_PAYLOAD_NESTING):
        raise UnreadableError(_PAYLOAD_TOO_DEEP)
    return value


def _loads(raw: bytes | str) -> object:
    try:
        return json.loads(raw, object_pairs_hook=_each_key_once, strict=False)
    except (ValueError, RecursionError) as error:
        raise _explained(error, _TOO_DEEP) from None


@contextmanager
def _readable_errors(too_deep: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise _explained(error, too_deep) from None


def _explained(error: ValueError | RecursionError, too_deep: str) -> UnreadableError:
    match error:
        case UnreadableError():
            return error
        case RecursionError():
            return UnreadableError(too_deep)
        case json.JSONDecodeError():
            place = f"character {error.colno}" if error.lineno == 1 else f"line {error.lineno}, character {error.colno}"
            return UnreadableError(f"The message is not valid JSON at {place}; correct it.")
        case UnicodeError():
            return UnreadableError("The message is not valid UTF-8; send it as UTF-8.")
    return UnreadableError("The message has a number with too many digits; send it as text.")


def _marking_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A row that is so marked is rejected alone. A payload's paths never read the mark."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        fields[UNREAD] = "a key is given twice"
    return fields


_PAYLOADS = json.JSONDecoder(object_pairs_hook=_marking_repeats, strict=False)


def _each_key_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise UnreadableError("The message gives the same key twice; remove one of the two.")
    return fields


def _is_deeper(value: dict[str, object] | list[object], levels: int) -> bool:
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(child, levels - 1) for child in children if isinstance(child, (dict, list)))


def _bytes_in(text: str) -> int:
    return len(text.encode(errors="replace"))


def rejection(error: Exception | str, content: Mapping[str, object] | bytes | str) -> Rejection:
    cause = storable(str(error))
    if isinstance(content, bytes | str):
        try:
            content = parse_object(content)
        except UnreadableError:
            return Rejection(cause, _as_text(content))
    return Rejection(cause, _as_json(content), _id_in(content, "shipment_id"), _id_in(content, "customer_id"))


def _id_in(fields: Mapping[str, object], column: str) -> str | None:
    key = column_key(column)
    with suppress(UnreadableError):
        return identifier(column, next((value for name, value in fields.items() if column_key(name) == key), None))
    return None


def _as_text(content: object) -> str:
    text = content[:MAX_MESSAGE_BYTES].decode(errors="replace") if isinstance(content, bytes) else str(content)
    return storable(text[:MAX_MESSAGE_BYTES]).encode()[:MAX_MESSAGE_BYTES].decode(errors="ignore")


def _as_json(fields: Mapping[str, object]) -> str:
    text, width = _dumps(_plain(fields, MAX_NESTING)), MAX_MESSAGE_BYTES
    while _bytes_in(text) > MAX_MESSAGE_BYTES:
        width //= 2
        text = _dumps({UNREAD: "cut to the size limit"} | _cut(fields, width))
    return text


def _cut(fields: Mapping[str, object], width: int) -> dict[str, str]:
    kept = islice(fields.items(), _MAX_KEPT_FIELDS)
    return {_as_text(key)[:width]: _as_text(_plain(value, MAX_NESTING))[:width] for key, value in kept}


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _plain(value: object, levels: int) -> object:
    """Only what any JSON reader and any database will take."""
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return {storable(str(key)): _plain(item, levels - 1) for key, item in value.items()} if levels else None
    if isinstance(value, list | tuple):
        return [_plain(item, levels - 1) for item in value] if levels else None
    return _as_text(value) if isinstance(value, bytes) else storable(str(value))
