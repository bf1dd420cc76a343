"""The wrappings that a message may come in on a stream: CloudEvents and Kafka Connect's."""

import base64
import binascii

from rules.normalise import UnreadableError
from rules.normalise.messages import parse_payload
from streams.feeds.x12 import is_x12, parse_x12

_MOST_WRAPPINGS = 3


def parse_body(raw: bytes | str) -> object:
    """JSON or X12."""
    text = raw.decode(errors="replace") if isinstance(raw, bytes) else raw
    return parse_x12(text) if is_x12(text) else parse_payload(raw)


def unwrapped(value: object) -> object:
    for _ in range(_MOST_WRAPPINGS):
        if not isinstance(value, dict):
            break
        if "specversion" in value and "type" in value:
            value = _content(_cloud_event_data(value), "CloudEvent has no data")
        elif value.keys() == {"schema", "payload"}:
            value = _content(value["payload"], "Kafka Connect envelope has no payload")
    return value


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
