"""How a judge or a reviewer puts a question to a model."""

from typing import Protocol, TypeVar

from pydantic import BaseModel, ConfigDict

M = TypeVar("M", bound=BaseModel)


class Ask(Protocol):
    def __call__(self, task: str, instructions: str, data: str, answer: type[M]) -> M | None:
        """None means that the model failed. It is called from several threads at once."""


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")
