"""Settings come from `PARCELDESK_*` variables or `.env`, and flags override them."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from agents.tables import DOUBT_THRESHOLD
from parceldesk import ParceldeskError
from playbook.loader import load_policy
from playbook.schema import Policy

if TYPE_CHECKING:
    from parceldesk.settings.models import ModelSettings

DEFAULT_DB = "parceldesk.db"


class FromEnvironment(BaseSettings):
    """One subclass for each concern, so that a command reads only the settings that it needs."""

    model_config = SettingsConfigDict(
        env_prefix="PARCELDESK_", env_file=".env", env_ignore_empty=True, extra="ignore", hide_input_in_errors=True
    )

    @classmethod
    def load(cls, **flags: Any) -> Self:
        try:
            return cls(**{name: value for name, value in flags.items() if value is not None})
        except SettingsError as error:
            raise ParceldeskError(f"A setting is not valid JSON: {error}.") from None
        except ValidationError as error:
            faults = (
                f"{cls._variable(fault['loc'])}{fault['msg'].removeprefix('Value error, ')}" for fault in error.errors()
            )
            raise ParceldeskError("; ".join(faults)) from None

    @classmethod
    def _variable(cls, location: tuple[int | str, ...]) -> str:
        if not location:
            return ""
        prefix = cls.model_config["env_prefix"] if location[0] in cls.model_fields else ""
        return f"{prefix}{location[0]}: ".upper()


class Settings(FromEnvironment):
    db: str | None = Field(default=None, repr=False)
    playbook: Path | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    doubt_threshold: float = Field(default=DOUBT_THRESHOLD, ge=0, le=1)

    @cached_property
    def policy(self) -> Policy:
        return load_policy(self.playbook)

    @cached_property
    def models(self) -> "ModelSettings":
        from parceldesk.settings.models import ModelSettings

        return ModelSettings.load()


load_settings = Settings.load
