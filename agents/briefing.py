"""The task contract: what each agent is shown of a case, and what it must answer."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import Any

from agents.answers import Arbitration, Critique, Noted, Resolved
from agents.calls import Task
from agents.examples import examples
from agents.handbook import Handbook
from agents.masking import masked
from agents.prompting import as_data, prompt
from playbook.schema import Policy
from playbook.vocabulary import Package, Status, Tier
from rules.advice import Brief
from rules.facts import Damage, Facts
from rules.policy.lockers import consider_lockers, first_eligible
from rules.policy.rows import rows_for
from rules.policy.situations import damage_of
from rules.trajectory import AgentStep

# These change no decision, and leaving them out lets parcels that came by different routes share an answer.
_IN_THE_NETWORK = frozenset({Status.LABEL_CREATED, Status.PICKED_UP, Status.SCANNED, Status.IN_TRANSIT})
_DEGREES = (Damage.MINOR, Damage.MODERATE, Damage.SEVERE)
_WORTH_SHOWING = 0.2  # the least chance of a rival reading whose clauses are paid for


class Briefing:
    """Nothing in a task names the shipment or a time, so equal cases make equal tasks."""

    def __init__(self, brief: Brief, handbook: Handbook) -> None:
        self._brief = brief
        self._handbook = handbook
        self.clauses: dict[str, str] = {}
        self.show_clauses_for(brief.reading.facts)
        for rival in brief.reading.rivals:
            if rival.chance >= _WORTH_SHOWING:
                self.show_clauses_for(rival.facts)

    def show_clauses_for(self, facts: Facts) -> None:
        policy = self._handbook.policy
        parcel = self._brief.snapshot
        ids = []
        for near in _neighbours(facts.but(injection=False), policy):
            ids += [each.row.clause for each in rows_for(near, parcel, policy)]
            if damage_of(near, parcel, policy) != near.damage:
                ids.append("T5")
        if len({each.row.resolution for each in rows_for(facts, parcel, policy)}) > 1:
            ids.append("T6")  # which of them wins
        self.clauses |= self._texts_of(ids)

    def resolution(self, draw: int, **feedback: object) -> Task[Resolved]:
        data = as_data(clauses=self.clauses, other_notes=self._other_notes, **self._case, **feedback)
        answer = self._handbook.with_reasons(Resolved, self._brief.reading.given)
        return Task(AgentStep.RESOLUTION, self._handbook.resolution_prompt, data, answer, max_tokens=300, draw=draw)

    def critic(self, findings: dict[str, Any]) -> Task[Critique]:
        data = as_data(clauses=self.clauses, **self._case, findings=self._explained(findings))
        return Task(AgentStep.CRITIC, prompt("critic"), data, Critique, max_tokens=200)

    def sample(self) -> Task[Noted]:
        """Facts alone: the table says which outcome they lead to."""
        given = self._brief.reading.given
        data = as_data(other_notes=self._other_notes, status=self._brief.status, note=self._note, given_reason=given)
        answer = self._handbook.with_reasons(Noted, given)
        return Task(AgentStep.UNCERTAINTY, self._handbook.resolution_prompt, data, answer, max_tokens=100)

    def arbiter(self, first: dict[str, Any], second: dict[str, Any], cited: Iterable[str]) -> Task[Arbitration]:
        disputed = [point for point in first if point in second and first[point] != second[point]]
        data = as_data(
            **self._scan,
            first={point: first[point] for point in disputed},
            second={point: second[point] for point in disputed},
            clauses=self._texts_of(cited),
        )
        return Task(AgentStep.ARBITER, prompt("arbiter"), data, Arbitration, max_tokens=200)

    def _texts_of(self, ids: Iterable[str]) -> dict[str, str]:
        return {each: self._handbook.clauses[each] for each in self._handbook.known(ids)}

    def _explained(self, findings: dict[str, Any]) -> dict[str, Any]:
        """The critic is not shown the list of reasons, so it is told what these ones mean."""
        reasons = self._handbook.policy.reasons
        meanings = {name: reasons[name].means for name in findings["reasons"] if name in reasons}
        return findings | {"reasons": meanings}

    @cached_property
    def _note(self) -> str:
        return masked(self._brief.note, self._brief.private)

    @cached_property
    def _other_notes(self) -> dict[str, str]:
        if self._brief.reading.given:
            return {}
        return examples().like(self._note, self._handbook.in_notes)

    @cached_property
    def _scan(self) -> dict[str, object]:
        """What is usual goes without saying."""
        parcel = self._brief.snapshot
        scan: dict[str, object] = {"status": self._brief.status, "note": self._note}
        scan["given_reason"] = self._brief.reading.given
        if parcel.package is not Package.STANDARD:
            scan["package"] = parcel.package
        if parcel.delivered:
            scan["delivered"] = True
        if parcel.attempts > 1:
            scan["attempts"] = parcel.attempts
            scan["locker_eligible"] = bool(first_eligible(consider_lockers(parcel, self._handbook.policy)))
        return scan

    @cached_property
    def _case(self) -> dict[str, object]:
        brief = self._brief
        case = self._scan | {"earlier_reasons": brief.carried.reasons}
        if brief.snapshot.tier is not Tier.STANDARD:
            case["tier"] = brief.snapshot.tier
        statuses = (sighting.status for sighting in brief.timeline if sighting.status not in _IN_THE_NETWORK)
        timeline = [status for status, _ in groupby(statuses)]
        if timeline != [brief.status]:
            case["timeline"] = timeline
        return case


def _neighbours(facts: Facts, policy: Policy) -> Iterator[Facts]:
    """Where a degree matters the agent sees the clause for each, which hides what the readers made of it."""
    if facts.damage is not Damage.NONE:
        yield from (facts.but(damage=degree) for degree in _DEGREES)
    if facts.delayed:
        yield from (facts.but(delay_hours=hours) for hours in (0, policy.triage.perishable_delay_hours))
    yield facts
