"""The wrappings that a message may come in on a stream: CloudEvents and Kafka Connect's."""

import base64
import binascii
from typing import TypeGuard

from rules.normalise import UnreadableError
from rules.normalise.messages import parse_payload
from streams.feeds.x12 import is_x12, parse_x12

_MOST_WRAPPINGS = 3


def parse_body(raw: bytes | str) -> object:
    """JSON or X12."""
    text = raw.decode(errors="replace") if isinstance(raw, bytes) else raw
    return parse_x12(text) if is_x12(text) else parse_payload(raw)


def is_wrapped(value: object) -> TypeGuard[dict[str, object]]:
    return isinstance(value, dict) and (_is_a_cloud_event(value) or value.keys() == {"schema", "payload"})


def unwrapped(value: object) -> object:
    for _ in range(_MOST_WRAPPINGS):
        if not is_wrapped(value):
            break
        if _is_a_cloud_event(value):
            value = _content(_cloud_event_data(value), "CloudEvent has no data")
        else:
            value = _content(value["payload"], "Kafka Connect envelope has no payload")
    return value


def _is_a_cloud_event(value: dict[str, object]) -> bool:
    return "specversion" in value and "type" in value


def _cloud_event_data(event: dict[str, object]) -> object:
    encoded = event.get("data_base64")
    if not isinstance(encoded, str):
        return event.get("data")
    try:
        return base64.b64decode(encoded)
    except (binascii.Error, ValueError):
        raise UnreadableError("The CloudEvent's data_base64 is not base64; correct it.") from None


def _content(value: object, lack: str) -> object:
    if value is None:
        raise UnreadableError(f"The {lack}; put a scan or a carrier's payload in it.")
    return parse_body(value) if isinstance(value, bytes | str) else value
