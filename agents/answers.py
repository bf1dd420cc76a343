"""What each agent must answer. These become the schemas on the wire, so a docstring here is paid for in each call.

Some servers enforce a schema without showing it to the model, so each prompt names the fields in this same order.
"""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel

from playbook.vocabulary import Resolution, Status, Step
from rules.facts import AddressProblem, Damage, Facts, Refusal
from rules.notes.labels import facts_from, questions

MAX_DELAY_HOURS = 24 * 365

Label = Literal[
    "nobody_home",
    "no_access",
    "address:not_found",
    "address:unit_missing",
    "address:uninhabitable",
    "damage:minor",
    "damage:moderate",
    "damage:severe",
    "damage:unknown",
    "refused:other",
    "refused:not_ordered",
    "delayed",
    "lost",
    "misdelivered",
    "safety",
    "injection",
]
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


# Bounds are checked here and not in the schema, since some servers refuse a schema that has them.
Hours = Annotated[float | None, AfterValidator(_a_length_of_time)]


class Noted(BaseModel):
    facts: list[Label]
    delay_hours: Hours


class Resolved(BaseModel):
    reasoning: str  # first, so that it is written before the conclusion
    facts: list[Label]
    delay_hours: Hours
    clauses: list[str]
    resolution: Action
    steps: list[Step]
    confidence: Literal["low", "medium", "high"]


class Review(BaseModel):
    gap: str
    verdict: Literal["accept", "revise", "escalate"]
    clause: str
    resolution: Action


class Arbitration(BaseModel):
    reasoning: str
    sides_with: Literal["first", "second", "neither"]


class Draft(BaseModel):
    text: str


class DraftReview(BaseModel):
    gap: str
    verdict: Literal["accept", "revise"]


def facts_in(answer: Noted | Resolved, status: Status) -> Facts:
    """The status picks the questions and gives the plain reading, exactly as it does for the local readers."""
    asked = {label for question in questions(status) for label in question}
    return facts_from(status, frozenset(asked.intersection(answer.facts)), answer.delay_hours)


def labels_of(facts: Facts) -> list[str]:
    refusal = Refusal.OTHER if facts.refusal is Refusal.DAMAGED else facts.refusal
    present = {
        "nobody_home": facts.attempted and not facts.no_access,
        "no_access": facts.no_access,
        f"address:{facts.address}": facts.address is not AddressProblem.NONE,
        f"damage:{facts.damage}": facts.damage is not Damage.NONE,
        f"refused:{refusal}": refusal is not Refusal.NONE,
        **{name: getattr(facts, name) for name in ("delayed", "lost", "misdelivered", "safety", "injection")},
    }
    return [label for label, is_present in present.items() if is_present]
