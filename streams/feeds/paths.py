"""JMESPath, with the few functions that carriers' payloads need. docs/feeds.md lists them."""

import re
from functools import cache
from typing import Any

import jmespath
from jmespath import functions
from jmespath.exceptions import JMESPathError

from rules.normalise import UnreadableError
from rules.normalise.messages import parse_payload
from streams.feeds import moments

_ANYTHING: Any = {"types": []}
_ANY_NUMBER_OF_THINGS: Any = {"types": [], "variadic": True}
_TEXT: Any = {"types": ["string"]}
_MOST_CHARS_MATCHED = 1_000


class _Functions(functions.Functions):
    @functions.signature(_ANYTHING, _ANYTHING)
    def _func_when(self, day: object, clock: object) -> object:
        if moments.is_empty(day) or moments.is_empty(clock):
            return None
        return moments.when(day, clock)

    @functions.signature(_ANYTHING, _ANYTHING)
    def _func_zoned(self, moment: object, zone: object) -> object:
        if moments.is_empty(zone):
            return None
        return moments.zoned(moment, zone)

    @functions.signature(_TEXT, _ANY_NUMBER_OF_THINGS)
    def _func_joined(self, separator: str, *values: object) -> str | None:
        parts = [part for value in values for part in (value if isinstance(value, list) else [value])]
        texts = [" ".join(str(part).split()) for part in parts if isinstance(part, str | int)]
        return separator.join(dict.fromkeys(filter(None, texts))) or None

    @functions.signature(_ANY_NUMBER_OF_THINGS)
    def _func_lines(self, *values: object) -> str | None:
        return self._func_joined("\n", *values)

    @functions.signature(_ANYTHING, _TEXT)
    def _func_match(self, text: object, pattern: str) -> str | None:
        if not isinstance(text, str):
            return None
        found = re.search(pattern, text[:_MOST_CHARS_MATCHED])
        return found[found.lastindex or 0] if found else None

    @functions.signature(_TEXT)
    def _func_parse(self, text: str) -> object:
        try:
            return parse_payload(text)
        except UnreadableError:
            return None


_OPTIONS = jmespath.Options(custom_functions=_Functions())
_compiled = cache(jmespath.compile)


def check_path(path: str) -> str:
    try:
        unknown = _functions_in(_compiled(path).parsed) - set(_Functions.FUNCTION_TABLE)
    except JMESPathError as error:
        raise ValueError(f"not a JMESPath expression: {str(error).splitlines()[0].rstrip(':')}") from None
    if unknown:
        raise ValueError(f"there is no function {min(unknown)}()")
    return path


def _functions_in(node: Any) -> set[str]:
    if not isinstance(node, dict):
        return set()
    own = {node["value"]} if node["type"] == "function_expression" else set()
    return own.union(*map(_functions_in, node["children"]))


def find(path: str | None, value: object) -> Any:
    """None where the payload is not shaped as the path expects."""
    if path is None:
        return None
    try:
        return _compiled(path).search(value, _OPTIONS)
    except (JMESPathError, TypeError, re.error):
        return None


def find_all(path: str, value: object) -> list[Any]:
    """Senders put one object where a list of one should be."""
    found = find(path, value)
    if isinstance(found, list):
        return found
    return [found] if found else []
