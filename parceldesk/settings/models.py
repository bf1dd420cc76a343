"""Which models the agents use, how they are called, and what they may spend."""

from typing import Annotated, Any, Literal, Self

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator, model_validator

from agents.calls import Method, Price
from agents.roles import Role
from agents.servers import HABITS, OPENAI_URL, Habits, Server, server_at
from parceldesk.settings import FromEnvironment

Temperature = Annotated[float | None, Field(ge=0, le=2)]


class ModelSettings(FromEnvironment):
    base_url: AnyHttpUrl | None = Field(default=None, validation_alias="OPENAI_BASE_URL", repr=False)
    api_key: SecretStr | None = Field(default=None, validation_alias="OPENAI_API_KEY")

    model: str | None = None
    model_temperature: Temperature = None
    model_reasoning_effort: str | None = None
    critic_model: str | None = None
    critic_temperature: Temperature = None
    critic_reasoning_effort: str | None = None

    model_role: Role = Role.SETTLE
    model_server: Server | None = None
    model_method: Method | None = None
    model_extra_body: dict[str, Any] = Field(default_factory=dict, repr=False)
    model_prices: dict[str, Price] = Field(default_factory=dict)
    model_reasoning_tokens: int = Field(default=1_500, ge=0)
    model_timeout: float = Field(default=30, gt=0, le=3_600)
    model_retries: int = Field(default=2, ge=0, le=10)
    model_concurrency: int = Field(default=16, ge=1, le=512)
    model_cases: Literal["all", "doubted"] = "all"
    model_samples: int = Field(default=5, ge=2, le=20)
    langsmith: bool = False

    case_tokens: int = Field(default=40_000, gt=0)
    case_cost: float | None = Field(default=None, gt=0)
    daily_tokens: int | None = Field(default=None, gt=0)
    daily_cost: float | None = Field(default=None, gt=0)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.model, self.critic_model))))

    @property
    def url(self) -> str:
        """Never left to the SDK, where variables that are not ours could redirect the calls."""
        return str(self.base_url or OPENAI_URL)

    @property
    def habits(self) -> Habits:
        habits = HABITS[self.model_server or server_at(self.url)]
        return habits._replace(method=self.model_method or habits.method)

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("has a character that no key has; paste it again")
        return SecretStr(text) if text else None

    @model_validator(mode="after")
    def _has_a_server(self) -> Self:
        if self.names and not (self.base_url or self.api_key):
            raise ValueError("A model needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.")
        return self

    @model_validator(mode="after")
    def _cost_can_be_counted(self) -> Self:
        unpriced = [name for name in self.names if name not in self.model_prices]
        if unpriced and (self.case_cost or self.daily_cost):
            raise ValueError(f"A cap on cost needs a price for {' and '.join(unpriced)} in PARCELDESK_MODEL_PRICES.")
        return self
