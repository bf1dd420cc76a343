"""Check a model's output against its schema, and ask once for it to be mended."""

from typing import NamedTuple

from pydantic import ValidationError

from agents.calls import CHARACTERS_PER_TOKEN, M, Task
from agents.prompting import as_data, prompt
from rules.trajectory import AgentStep

_MOST_ERRORS = 8


class Invalid(NamedTuple):
    output: str
    errors: tuple[str, ...]


def parse(answer: type[M], text: str) -> M | Invalid:
    unfenced = text.strip().removeprefix("```json").strip("`")
    try:
        return answer.model_validate_json(unfenced.encode(errors="replace"))
    except ValidationError as error:
        faults = error.errors(include_input=False, include_url=False)[:_MOST_ERRORS]
        return Invalid(text, tuple(f"{'.'.join(map(str, each['loc'])) or 'output'}: {each['msg']}" for each in faults))


def repair_task(task: Task[M], invalid: Invalid) -> Task[M]:
    data = as_data(output=invalid.output[: 2 * CHARACTERS_PER_TOKEN * task.max_tokens], errors=invalid.errors)
    return task._replace(name=AgentStep.REPAIR, instructions=prompt("repair"), data=data)
