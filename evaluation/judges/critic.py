"""The judges' questions to the critic model. No label, name, address, phone or email is in them."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

from agents.masking import masked
from agents.prompting import as_data
from evaluation.asking import Answer, Ask
from evaluation.handled import Handled
from evaluation.judges.findings import Finding
from rules.events import Decided

_MOST_FAULTS = 5
_LONGEST_REASON = 300


class Fault(Answer):
    clause: str
    reason: str


class Faults(Answer):
    faults: list[Fault]


class Question(NamedTuple):
    judge: Literal["adherence", "coherence"]
    data: str


def questions_about(row: Handled, decision: Decided) -> Iterator[Question]:
    assert decision.exception
    plan, parcel = decision.plan, decision.snapshot
    private = (*row.private, *(part for one in parcel.lockers for part in (one.address, one.address.split(",")[0])))
    shared = {
        "facts": decision.facts.model_dump(mode="json", exclude_defaults=True),
        "decision": plan.model_dump(mode="json", include={"resolution", "steps", "credit", "by", "silence"})
        | {"person": plan.person, "keeps_the_earlier_course": plan.carries_on},
    }
    injected = decision.facts.injection or any(rival.facts.injection for rival in decision.exception.reading.rivals)
    note = None if injected else masked(row.note, private)
    yield Question(
        "adherence", as_data(status=decision.exception.status, note=note, parcel=_parcel(decision), **shared)
    )
    if row.message and not decision.facts.injection:
        text = masked(row.message.text.replace(row.shipment_id or "", "[parcel]"), private)
        yield Question("coherence", as_data(message=text, tone=row.message.tone, **shared))


def answer_to(question: Question, ask: Ask, clauses: Mapping[str, str]) -> list[Finding] | None:
    """None if the model gave no answer. A fault that cites no clause of this playbook is dropped."""
    shown = (key for key in clauses if question.judge == "adherence" or key in ("M2", "M3", "C1"))
    instructions = _prompt(question.judge) + "\n".join(f"{key}: {clauses[key]}" for key in shown)
    answer = ask(f"judge_{question.judge}", instructions, question.data, Faults)
    if answer is None:
        return None
    grounded = [fault for fault in answer.faults if fault.clause in clauses and fault.reason.strip()]
    return [
        Finding(clauses=(fault.clause,), reason=fault.reason[:_LONGEST_REASON], found_by="model")
        for fault in grounded[:_MOST_FAULTS]
    ]


def _parcel(decision: Decided) -> dict[str, object]:
    """Lockers are described and not named, since an id or a zip says where someone lives."""
    parcel = decision.snapshot
    described = {"capacity_status", "max_package_size", "free_slots", "refrigerated"}
    return parcel.model_dump(
        mode="json", exclude={"at": True, "zip_code": True, "lockers": True, "standing": {"locker_id"}}
    ) | {
        "day": f"{parcel.at:%a %Y-%m-%d %H:%M} UTC",
        "lockers_serving_the_zip": [
            one.model_dump(mode="json", include=described) | {"chosen": one.locker_id == decision.plan.locker_id}
            for one in parcel.lockers
        ],
    }


@cache
def _prompt(judge: str) -> str:
    return files("evaluation.judges").joinpath("prompts", f"{judge}.md").read_text(encoding="utf-8")
