"""Messages framed for a Schema Registry: a zero byte, a schema's id in four bytes, then Avro or JSON."""

import io
import json
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import Any

from pydantic_core import to_json

from rules.normalise import UnreadableError

HEADER_BYTES = 5
CALL_SECONDS = 10
_NOT_FOUND = 404


class RegistryUnavailableError(Exception):
    """The message may be sound, so it must wait. The text is fit to show."""


@dataclass(frozen=True)
class RegistryLogin:
    url: str
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: Path | None = None


def is_framed(content: bytes) -> bool:
    # JSON in UTF-16 can start with a zero too, but its second byte is never one. An id below 2**24 has one there.
    return content.startswith(b"\0\0") and len(content) > HEADER_BYTES


class Registry:
    def __init__(self, login: RegistryLogin | None) -> None:
        self._login = login
        self._schemas: dict[int, Any] = {}  # parsed Avro, or None for JSON Schema

    def as_json(self, content: bytes) -> bytes:
        schema_id, body = int.from_bytes(content[1:HEADER_BYTES]), content[HEADER_BYTES:]
        if self._login is None:
            return _if_plain_json(body)
        if schema_id not in self._schemas:
            self._schemas[schema_id] = self._fetched_in_time(schema_id)
        schema = self._schemas[schema_id]
        return body if schema is None else _from_avro(body, schema, schema_id)

    def _fetched_in_time(self, schema_id: int) -> Any:
        """The client's own timeout starts again with every byte, so the whole call is waited for from outside."""
        result: Future[Any] = Future()

        def fetch() -> None:
            try:
                result.set_result(self._fetched(schema_id))
            except Exception as error:
                result.set_exception(error)

        Thread(target=fetch, daemon=True).start()
        try:
            return result.result(CALL_SECONDS)
        except UnreadableError:
            raise
        except Exception as error:
            status = getattr(error, "http_status_code", None)
            # A wrong URL is a 404 too, but only a registry adds a code of its own, such as 40403.
            if status == _NOT_FOUND and getattr(error, "error_code", 0) > _NOT_FOUND:
                raise UnreadableError(
                    f"The Schema Registry does not have the schema {schema_id}; register it."
                ) from None
            cause = f"HTTP {status}" if status else type(error).__name__
            raise RegistryUnavailableError(f"The Schema Registry did not give schema {schema_id} ({cause}).") from None

    def _fetched(self, schema_id: int) -> Any:
        schema = self._client.get_schema(schema_id)
        kind = schema.schema_type or "AVRO"
        if kind == "JSON":
            return None
        if kind != "AVRO":
            raise UnreadableError(f"The schema {schema_id} is {kind}, which is not read; send Avro or JSON.")
        return self._parsed(schema, {})

    def _parsed(self, schema: Any, named: dict[str, Any]) -> Any:
        from fastavro import parse_schema
        from fastavro.schema import SchemaParseException, UnknownType

        for reference in schema.references or ():
            self._parsed(self._client.get_version(reference.subject, reference.version).schema, named)
        try:
            return parse_schema(json.loads(schema.schema_str), named)
        except (SchemaParseException, UnknownType, ValueError, KeyError, TypeError):
            raise UnreadableError("The message's schema is not valid Avro; correct it in the registry.") from None

    @cached_property
    def _client(self) -> Any:
        from confluent_kafka.schema_registry import SchemaRegistryClient

        login = self._login
        assert login
        options: dict[str, Any] = {"url": login.url, "timeout": CALL_SECONDS, "max.retries": 0}
        if login.username:
            options["basic.auth.user.info"] = f"{login.username}:{login.password}"
        if login.ca_file:
            options["ssl.ca.location"] = str(login.ca_file)
        return SchemaRegistryClient(options)


def _if_plain_json(body: bytes) -> bytes:
    if not body.startswith((b'{"', b"[{")):
        raise UnreadableError("The message is framed for a Schema Registry; set PARCELDESK_KAFKA_REGISTRY_URL.")
    return body


def _from_avro(body: bytes, schema: Any, schema_id: int) -> bytes:
    from fastavro import schemaless_reader

    try:
        return to_json(schemaless_reader(io.BytesIO(body), schema, None), bytes_mode="base64")
    except Exception:  # damaged bytes can make it raise nearly anything
        raise UnreadableError(f"The message is not Avro of its schema, {schema_id}; correct its producer.") from None
