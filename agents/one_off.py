"""Questions that belong to no case, for the judges and the playbook's reviewers."""

import logging
from dataclasses import dataclass

from agents.calls import M, Model, Task
from agents.provider import Provider
from agents.repair import Invalid, parse, repair_task

MAX_ANSWER_TOKENS = 4_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OneOffCalls:
    provider: Provider
    model: Model

    def ask(self, task: str, instructions: str, data: str, answer: type[M]) -> M | None:
        """None if the model gave no valid answer. `data` is sent as it is: mask it first."""
        asked = Task(task, instructions, data, answer, MAX_ANSWER_TOKENS)
        result = self._once(asked)
        if isinstance(result, Invalid):
            result = self._once(repair_task(asked, result))
        return None if isinstance(result, Invalid) else result

    __call__ = ask

    def _once(self, task: Task[M]) -> M | Invalid | None:
        reply = self.provider.call(self.model, task)[-1]
        if reply.failure:
            log.warning("model %s gave no answer to %s (%s)", self.model.name, task.name, reply.failure)
            return None
        return parse(task.answer, reply.text)
