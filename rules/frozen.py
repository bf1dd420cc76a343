"""The base of every value that is stored in the log."""

from typing import Any, Self

from pydantic import AliasChoices, BaseModel, ConfigDict
from pydantic.aliases import AliasGenerator

# What format 0001 called these fields.
_FORMER_NAMES = {"referrals": "calls", "disposition": "course", "snapshot": "circumstances"}


_new, _set = object.__new__, object.__setattr__


def _names_of(field: str) -> str | AliasChoices:
    former = _FORMER_NAMES.get(field)
    return AliasChoices(field, former) if former else field


class Frozen(BaseModel):
    # Most commands use a few of these models, so each builds its validator on first use.
    model_config = ConfigDict(frozen=True, defer_build=True, alias_generator=AliasGenerator(validation_alias=_names_of))

    def but(self, **changes: Any) -> Self:
        """scripts/mypy_plugin.py checks the names and types of the changes."""
        return self.unchecked(vars(self) | changes, self.__pydantic_fields_set__ | changes.keys())

    @classmethod
    def unchecked(cls, values: dict[str, Any], given: set[str]) -> Self:
        """From a value for every field, in order. It is several times faster than validating, or `model_construct`."""
        made = _new(cls)
        _set(made, "__dict__", values)
        _set(made, "__pydantic_fields_set__", given)
        _set(made, "__pydantic_extra__", None)
        _set(made, "__pydantic_private__", None)
        return made
