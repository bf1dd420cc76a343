"""The base of every value that is stored in the log."""

from typing import Any, Self

from pydantic import AliasChoices, BaseModel, ConfigDict
from pydantic.aliases import AliasGenerator

# What format 0001 called these fields.
_FORMER_NAMES = {"referrals": "calls", "disposition": "course", "snapshot": "circumstances"}


def _names_of(field: str) -> str | AliasChoices:
    former = _FORMER_NAMES.get(field)
    return AliasChoices(field, former) if former else field


class Frozen(BaseModel):
    # Most commands use a few of these models, so each builds its validator on first use.
    model_config = ConfigDict(frozen=True, defer_build=True, alias_generator=AliasGenerator(validation_alias=_names_of))

    def but(self, **changes: Any) -> Self:
        """scripts/mypy_plugin.py checks the names and types of the changes."""
        return self.model_copy(update=changes)
