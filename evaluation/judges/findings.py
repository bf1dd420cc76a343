"""What a judge finds wrong."""

from typing import Literal

from pydantic import Field

from rules.frozen import Frozen


class Finding(Frozen):
    clauses: tuple[str, ...]
    reason: str
    found_by: Literal["rules", "model"] = "rules"
    # Otherwise it stands however the driver's note is read.
    needs_the_note: bool = Field(default=True, exclude=True)


def finding(reason: str, *clauses: str, needs_the_note: bool = True) -> Finding:
    return Finding(clauses=clauses, reason=reason, needs_the_note=needs_the_note)
