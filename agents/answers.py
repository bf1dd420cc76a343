"""What each agent must answer. These become the schemas on the wire, so a docstring here is paid for in each call.

No answer holds a list, and every text has a limit: a small model does not know when to stop.
Some servers enforce a schema without showing it to the model, so each prompt names the fields in this same order.
"""

from functools import lru_cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, Field, create_model

from playbook.vocabulary import Resolution
from rules.messages.checks import MAX_WORDING

MAX_DELAY_HOURS = 24 * 365

Action = Literal[
    Resolution.RESCHEDULE,
    Resolution.REROUTE_TO_LOCKER,
    Resolution.REPLACE,
    Resolution.RETURN_TO_SENDER,
    Resolution.PROCEED,
]


def _a_length_of_time(hours: float | None) -> float | None:
    if hours is not None and not 0 <= hours <= MAX_DELAY_HOURS:
        raise ValueError(f"must be null, or from 0 to {MAX_DELAY_HOURS}")
    return hours or None  # models write 0 for "not given"


def _at_most(characters: int) -> Any:
    """The server is asked to keep to it. A longer text from one that does not is still an answer."""
    return Field(json_schema_extra={"maxLength": characters})


Hours = Annotated[float | None, AfterValidator(_a_length_of_time)]
Sentence = Annotated[str, _at_most(160)]
ClauseId = Annotated[str, _at_most(16)]
DayWords = Annotated[str, _at_most(30)]


class Noted(BaseModel):
    reason: str
    also: str | None
    delay_hours: Hours
    day: DayWords | None


class Resolved(BaseModel):
    reasoning: Sentence  # first, so that it is written before the conclusion
    reason: str
    also: str | None
    delay_hours: Hours
    day: DayWords | None
    clause: ClauseId
    resolution: Action
    sure: bool


class Critique(BaseModel):
    gap: Sentence
    verdict: Literal["accept", "revise", "escalate"]
    clause: ClauseId
    resolution: Action


class Arbitration(BaseModel):
    reasoning: Sentence
    sides_with: Literal["first", "second", "neither"]


class Draft(BaseModel):
    # Twice what is allowed, so that a draft which the server cut short is refused as too long.
    text: Annotated[str, _at_most(2 * max(MAX_WORDING.values()))]


class DraftReview(BaseModel):
    gap: Sentence
    verdict: Literal["accept", "revise"]


R = TypeVar("R", Noted, Resolved)


@lru_cache(maxsize=512)
def choosing_from(answer: type[R], reasons: tuple[str, ...], also: tuple[str, ...]) -> type[R]:
    """The answer with its reasons limited to these. They come from the policy, so they are no part of its class."""
    one_of: Any = Literal
    return create_model(answer.__name__, __base__=answer, reason=one_of[reasons], also=one_of[also] | None)
