"""The policy as the agents read it: its clauses, and the reasons that they can report."""

from collections.abc import Iterable
from functools import lru_cache

from agents.answers import R, choosing_from
from agents.prompting import prompt
from playbook.clauses import clauses
from playbook.schema import Policy
from rules.reading import SCREENED_FOR


class Handbook:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.clauses = clauses(policy)
        self.in_notes = {name: reason for name, reason in policy.reasons.items() if reason.in_notes}
        self._screened = tuple(name for name, reason in self.in_notes.items() if reason.handling in SCREENED_FOR)

        # It holds nothing of a case, and the samples use it too, so a server has one prefix to cache.
        listed = "\n".join(f"{name}: {reason.means}" for name, reason in self.in_notes.items())
        self.resolution_prompt = prompt("resolution", reasons=listed)

    def with_reasons(self, answer: type[R], given: str | None) -> type[R]:
        """A reason that a column or a code gave is the only choice."""
        reasons = (given,) if given else tuple(self.in_notes)
        return choosing_from(answer, reasons, self._screened)

    def known(self, cited: Iterable[str]) -> tuple[str, ...]:
        ids = (self._id_in(text) for text in cited)
        return tuple(dict.fromkeys(each for each in ids if each in self.clauses))

    def _id_in(self, text: str) -> str:
        """Models often go on to quote a clause after its id, or to name a second."""
        if text in self.clauses:
            return text
        return text.partition(":")[0].partition(",")[0].strip()


@lru_cache(maxsize=256)
def handbook_for(policy: Policy) -> Handbook:
    return Handbook(policy)
