"""Lay one set of policy keys over another."""

from collections.abc import Mapping
from typing import Any


def merged(base: Any, change: Any) -> Any:
    """Mappings are merged key by key. Anything else is replaced."""
    if isinstance(base, Mapping) and isinstance(change, Mapping):
        return {**base, **{key: merged(base.get(key), value) for key, value in change.items()}}
    return change
