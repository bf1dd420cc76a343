"""The task contract: what each agent is shown of a case, and what it must answer."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import Any

from agents.answers import Arbitration, Noted, Resolved, Review, labels_of
from agents.calls import Task
from agents.masking import masked
from agents.prompting import as_data, prompt
from playbook.clauses import clauses
from playbook.schema import Policy
from playbook.vocabulary import Status
from rules.advice import Brief
from rules.facts import Damage, Facts
from rules.policy.lockers import consider_lockers, first_eligible
from rules.policy.situations import damage_of, situations_of
from rules.trajectory import AgentStep

# These change no decision, and leaving them out lets parcels that came by different routes share an answer.
_IN_THE_NETWORK = frozenset({Status.LABEL_CREATED, Status.PICKED_UP, Status.SCANNED, Status.IN_TRANSIT})
_DEGREES = (Damage.MINOR, Damage.MODERATE, Damage.SEVERE)


class Handbook:
    """The policy as the agents read it."""

    def __init__(self, policy: Policy) -> None:
        self.policy, self.clauses = policy, clauses(policy)
        examples = {situation.value: _examples(row.when) for situation, row in policy.situations.items()}
        facts = prompt("facts", **examples)
        self.reading, self.resolution = prompt("reading", facts=facts), prompt("resolution", facts=facts)

    def known(self, cited: Iterable[str]) -> tuple[str, ...]:
        """Models often go on to quote a clause after its id."""
        ids = (text if text in self.clauses else text.partition(":")[0].strip() for text in cited)
        return tuple(dict.fromkeys(each for each in ids if each in self.clauses))


class Briefing:
    """Nothing in a task names the shipment or a time, so equal cases make equal tasks."""

    def __init__(self, brief: Brief, handbook: Handbook) -> None:
        self._brief, self._handbook = brief, handbook
        self.clauses: dict[str, str] = {}
        for facts in (brief.reading.facts, *(rival.facts for rival in brief.reading.rivals)):
            self.show_clauses_for(facts)

    def show_clauses_for(self, facts: Facts) -> None:
        policy, parcel = self._handbook.policy, self._brief.snapshot
        ids = [
            policy.situations[situation].clause
            for near in _neighbours(facts.but(injection=False), policy)
            for situation in situations_of(near, parcel, policy)
        ]
        ids += (
            ["T5"] if any(damage_of(near, parcel, policy) != near.damage for near in _neighbours(facts, policy)) else []
        )
        ids += ["T6"] if len(situations_of(facts, parcel, policy)) > 1 else []
        self.clauses |= {each: self._handbook.clauses[each] for each in self._handbook.known(ids)}

    def resolution(self, draw: int, **feedback: object) -> Task[Resolved]:
        data = as_data(**self._case, clauses=self.clauses, **feedback)
        return Task(AgentStep.RESOLUTION, self._handbook.resolution, data, Resolved, max_tokens=300, draw=draw)

    def critic(self, findings: dict[str, Any]) -> Task[Review]:
        data = as_data(**self._case, clauses=self.clauses, findings=findings)
        return Task(AgentStep.CRITIC, prompt("critic"), data, Review, max_tokens=200)

    def sample(self) -> Task[Noted]:
        """Facts alone: the table says which outcome they lead to."""
        data = as_data(status=self._brief.status, note=self._note)
        return Task(AgentStep.UNCERTAINTY, self._handbook.reading, data, Noted, max_tokens=100)

    def arbiter(self, first: dict[str, Any], second: dict[str, Any], cited: Iterable[str]) -> Task[Arbitration]:
        disputed = [point for point in first if point in second and first[point] != second[point]]
        sides = {
            name: {point: side[point] for point in disputed} for name, side in (("first", first), ("second", second))
        }
        data = as_data(**self._scan, **sides, clauses={each: self._handbook.clauses[each] for each in cited})
        return Task(AgentStep.ARBITER, prompt("arbiter"), data, Arbitration, max_tokens=200)

    @cached_property
    def _note(self) -> str:
        return masked(self._brief.note, self._brief.private)

    @cached_property
    def _scan(self) -> dict[str, object]:
        parcel = self._brief.snapshot
        return {
            "status": self._brief.status,
            "note": self._note,
            "package": parcel.package,
            "attempts": parcel.attempts or None,
            "delivered": parcel.delivered or None,
            "locker_eligible": self._locker_eligible(),
        }

    @cached_property
    def _case(self) -> dict[str, object]:
        brief = self._brief
        statuses = (sighting.status for sighting in brief.timeline if sighting.status not in _IN_THE_NETWORK)
        timeline = [status for status, _ in groupby(statuses)]
        return self._scan | {
            "tier": brief.snapshot.tier,
            "timeline": None if timeline == [brief.status] else timeline,
            "earlier_facts": labels_of(brief.carried),
        }

    def _locker_eligible(self) -> bool | None:
        parcel = self._brief.snapshot
        return bool(first_eligible(consider_lockers(parcel, self._handbook.policy))) if parcel.attempts > 1 else None


def _neighbours(facts: Facts, policy: Policy) -> Iterator[Facts]:
    """Where a degree matters the agent sees the clause for each, which hides what the readers made of it."""
    if facts.damage is not Damage.NONE:
        yield from (facts.but(damage=degree) for degree in _DEGREES)
    if facts.delayed:
        yield from (facts.but(delay_hours=hours) for hours in (0, policy.triage.perishable_delay_hours))
    yield facts


def _examples(when: str) -> str:
    bracketed = re.search(r"\(([^()]{1,300})\)", when)
    return bracketed[1] if bracketed else when
