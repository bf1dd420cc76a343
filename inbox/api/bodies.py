"""Read a body: as one model, or as rows that are each kept as written, so that a bad one is rejected alone."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError

from rules.normalise.limits import MAX_NESTING

MAX_ROWS = 1_000

# It only finds where values end. Whether a number or a character is acceptable is a question for each row.
_LENIENT = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_BETWEEN_VALUES = re.compile(r"[ \t\r\n,:]*")


async def _body(request: Request) -> bytes:
    return await request.body()


# Not a declared model, which FastAPI would read and parse before it looked at the token.
Body = Annotated[bytes, Depends(_body)]


Model = TypeVar("Model", bound=BaseModel)


def takes(model: type[BaseModel]) -> dict[str, Any]:
    """For the OpenAPI document of a route that reads its body with `read_model`."""
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": model.model_json_schema()}}}}


def read_model(model: type[Model], body: bytes) -> Model:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        faults = error.errors(include_input=False)
    if faults[0]["type"] == "json_invalid":
        raise HTTPException(400, f"{faults[0]['msg']}.")
    raise RequestValidationError(faults)


def rows_in(body: bytes, kind: str) -> list[str]:
    """One object, an array of them, or an object with the array under `kind`."""
    try:
        text = body.decode("utf-8-sig").strip()
        return _rows(text, _LENIENT.decode(text), kind)
    except UnicodeError:
        raise HTTPException(400, "The body is not UTF-8.") from None
    except json.JSONDecodeError as error:
        raise HTTPException(400, f"The body is not valid JSON at character {error.pos + 1}.") from None
    except RecursionError:
        raise HTTPException(400, f"The body is nested far past the limit of {MAX_NESTING} levels.") from None


def _rows(text: str, value: object, kind: str) -> list[str]:
    if isinstance(value, dict) and kind in value:
        text, value = _under(kind, text), value[kind]
    elif isinstance(value, dict):
        return [text]
    if not isinstance(value, list):
        raise HTTPException(422, f'Send one object, an array of objects, or {{"{kind}": [...]}}.')
    if len(value) > MAX_ROWS:
        raise HTTPException(413, f"A request takes {MAX_ROWS:,} rows at most. Nothing was kept: split it up.")
    return list(_parts(text))


def _under(key: str, text: str) -> str:
    parts = list(_parts(text))
    pairs = zip(parts[::2], parts[1::2], strict=True)
    found = [value for name, value in pairs if _LENIENT.decode(name) == key]
    if len(found) > 1:
        raise HTTPException(422, f'The body gives "{key}" twice. Put all the rows in one array.')
    return found[0]


def _parts(valid: str) -> Iterator[str]:
    """The text of each item of an array, or of each key and value of an object."""
    end = 1
    while (gap := _BETWEEN_VALUES.match(valid, end)) and gap.end() < len(valid) - 1:
        _, end = _LENIENT.raw_decode(valid, gap.end())
        yield valid[gap.end() : end]
