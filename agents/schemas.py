"""An answer's schema as it is sent: strict, and with a limit on every text and list."""

from functools import lru_cache
from typing import Any

from langchain_core.utils.function_calling import convert_to_openai_function

# For an answer that states no limit of its own.
_LIMITS = {"string": ("maxLength", 600), "array": ("maxItems", 40)}


def wire_schema(answer: type, with_limits: bool = True) -> dict[str, Any]:
    """Without limits for a server that refuses them. There the cap on tokens is the only one."""
    return _rewritten(_strict_schema(answer), with_limits)


@lru_cache(maxsize=1_024)
def _strict_schema(answer: type) -> dict[str, Any]:
    return dict(convert_to_openai_function(answer, strict=True)["parameters"])


def _rewritten(original: dict[str, Any], with_limits: bool) -> dict[str, Any]:
    schema = dict(original)
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]  # more servers know it
    if "properties" in schema:
        schema["properties"] = {name: _rewritten(part, with_limits) for name, part in schema["properties"].items()}
    if "anyOf" in schema:
        schema["anyOf"] = [_rewritten(part, with_limits) for part in schema["anyOf"]]
    if "items" in schema:
        schema["items"] = _rewritten(schema["items"], with_limits)

    if schema.get("type") not in _LIMITS or "enum" in schema:
        return schema
    keyword, usual = _LIMITS[schema["type"]]
    limit = schema.pop(keyword, usual)
    if with_limits:
        schema[keyword] = limit
    return schema
