"""One call to a model: the task that goes out and the reply that comes back."""

from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, NonNegativeFloat

from rules.trajectory import AgentVerdict

M = TypeVar("M", bound=BaseModel)

CHARACTERS_PER_TOKEN = 4


class Method(StrEnum):
    JSON_SCHEMA = "json_schema"
    FUNCTION_CALLING = "function_calling"
    JSON_MODE = "json_mode"


class Price(BaseModel):
    """For a million tokens."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached: NonNegativeFloat | None = None

    def of(self, tokens_in: int, tokens_out: int, cached: int = 0) -> float:
        saving = 0 if self.cached is None else min(cached, tokens_in) * (self.input - self.cached)
        return (tokens_in * self.input - saving + tokens_out * self.output) / 1e6


FREE = Price(input=0, output=0)


class Model(NamedTuple):
    name: str
    temperature: float | None = None  # None is not sent: reasoning models refuse it
    reasoning_effort: str | None = None
    price: Price = FREE


class Task(NamedTuple, Generic[M]):
    """All that a model is given. Equal tasks can share an answer."""

    name: str
    instructions: str  # ours alone
    data: str  # whatever came from outside
    answer: type[M]
    max_tokens: int
    draw: int = 0  # tells apart the askings of one question that must each get an answer of their own
    may_reason: bool = True  # a reasoning model gets tokens for that, on top of `max_tokens`

    @property
    def size(self) -> int:
        """In tokens, roughly."""
        return (len(self.instructions) + len(self.data)) // CHARACTERS_PER_TOKEN


class Reply(NamedTuple):
    text: str = ""
    failure: AgentVerdict | None = None
    tokens_in: int | None = 0  # None where the server did not say
    tokens_out: int | None = 0
    cached: int = 0
    retry_after: float | None = None
    seconds: float = 0
