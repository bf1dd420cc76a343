"""Ids in a path or query, and lists too long for one answer."""

from collections.abc import Callable
from typing import Annotated, Generic, TypeVar

from fastapi import Path, Query
from pydantic import BaseModel, Field

from rules.normalise.limits import MAX_ID_CHARS

DEFAULT_LIMIT = 100
MAX_LIMIT = 500
NO_NULS = r"^[^\x00]*$"  # PostgreSQL cannot even be asked about one

Item = TypeVar("Item")
Id = Annotated[str, Path(max_length=MAX_ID_CHARS, pattern=NO_NULS)]
After = Annotated[
    str | None, Query(max_length=MAX_ID_CHARS, pattern=NO_NULS, description="The `next` of the page before.")
]
Limit = Annotated[int, Query(ge=1, le=MAX_LIMIT)]

UNKNOWN_AFTER = "after must be the `next` of an earlier page of the same list."


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="Send it as `after` for the next page. Null on the last.")


def page_of(items: list[Item], limit: int, id_of: Callable[[Item], str]) -> Page[Item]:
    """Fetch one more than the limit: that is how the last page is known."""
    return Page(items=items[:limit], next=id_of(items[limit - 1]) if len(items) > limit else None)
