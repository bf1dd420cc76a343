"""A carrier's entry in the policy."""

import re
from typing import Any

from pydantic import Field, model_validator

from playbook.reasons import ReasonName
from playbook.rows import Part
from playbook.vocabulary import ActionKind, Status


def code_key(code: str) -> str:
    """Case and punctuation do not matter, but zeros do. A slash parts a code from its detail, as in `X/48`."""
    return re.sub(r"[^\w/]|_", "", code.upper())


class Meaning(Part):
    """What a code says. With no reason, the scan's text gives it."""

    status: Status = Status.EXCEPTION
    reason: ReasonName | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, value: Any) -> Any:
        """`ATTEMPTED`, `nobody_home` or `ATTEMPTED nobody_home`."""
        if not isinstance(value, str):
            return value
        first, _, rest = value.strip().partition(" ")
        if rest:
            return {"status": first.upper(), "reason": rest.strip()}
        if first.isupper() or first.upper() in Status.__members__:
            return {"status": first.upper()}
        return {"reason": first}

    def __str__(self) -> str:
        return f"{self.status} {self.reason or ''}".strip()


class Carrier(Part):
    takes: tuple[ActionKind, ...] = tuple(ActionKind)
    codes: dict[str, Meaning] = Field(default_factory=dict)


ANY_CARRIER = Carrier()
