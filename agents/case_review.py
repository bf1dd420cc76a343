"""Where the agents stand on one exception. Each step reads this and adds to it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from agents.briefing import Briefing
from agents.case_calls import CaseCalls
from agents.handbook import Handbook
from playbook.rows import Row
from playbook.schema import Policy
from playbook.vocabulary import Resolution, Step, Veto
from rules.advice import Brief, Opinion, View, advised_plan
from rules.facts import Facts
from rules.messages.script import Wording
from rules.policy.lockers import consider_lockers, first_eligible
from rules.policy.plan import Disposition, Plan, Referral
from rules.policy.table import outcome_of, plan_for
from rules.policy.vetoes import broken_vetoes


class Proposal(NamedTuple):
    view: View
    facts: Facts
    plan: Plan  # what the table makes of those facts
    unsure: bool

    @property
    def by_the_table(self) -> View:
        return View(agent="table", disposition=self.plan.disposition, facts=self.facts, clauses=self.plan.clauses)


@dataclass
class CaseReview:
    brief: Brief
    handbook: Handbook
    calls: CaseCalls
    proposal: Proposal | None = None
    rejected: list[Proposal] = field(default_factory=list)
    objection: tuple[View, str] | None = None  # the critic's last, with its gap
    saw_danger: bool = False  # in the latest answer, even one that was dropped
    opinion: Opinion = field(default_factory=Opinion)
    wording: Wording | None = None

    @property
    def policy(self) -> Policy:
        return self.handbook.policy

    @cached_property
    def briefing(self) -> Briefing:
        return Briefing(self.brief, self.handbook)

    @cached_property
    def local(self) -> Plan:
        return self.plan_for(self.brief.reading.facts)

    @property
    def readers(self) -> View:
        return View(
            agent="readers",
            disposition=self.local.disposition,
            facts=self.brief.reading.facts,
            clauses=self.local.clauses,
        )

    @property
    def plan(self) -> Plan:
        brief = self.brief
        return advised_plan(self.opinion, brief.reading, brief.carried, brief.snapshot, self.policy)

    def plan_for(self, facts: Facts) -> Plan:
        return plan_for(facts, self.brief.snapshot, self.policy)

    def disposition(self, resolution: Resolution, cited: tuple[str, ...]) -> Disposition:
        """No agent names steps or a locker. The steps are the cited clause's, where that gives this resolution."""
        parcel = self.brief.snapshot
        steps: tuple[Step, ...] = ()
        for row in self._rows():
            applied = row.as_it_applies(parcel.tier, parcel.package)
            if applied.clause in cited and applied.resolution is resolution:
                steps = tuple(sorted(applied.steps, key=lambda step: step.rank))
        locker_id = None
        if resolution is Resolution.REROUTE_TO_LOCKER:
            locker_id = first_eligible(consider_lockers(parcel, self.policy))
        return Disposition(resolution=resolution, steps=steps, locker_id=locker_id)

    def _rows(self) -> list[Row]:
        own_rows = [reason.row for reason in self.policy.reasons.values() if reason.row]
        return [*self.policy.situations.values(), *own_rows]

    def outcome(self, facts: Facts) -> Hashable:
        """Readings with the same outcome need not be told apart."""
        plan = self.plan_for(facts)
        promised_day = plan.by if facts.day != self.brief.reading.facts.day else self.local.by
        return outcome_of(plan), promised_day

    def differs(self, facts: Facts) -> bool:
        return self.outcome(facts) != self.outcome(self.brief.reading.facts)

    def vetoes(self, disposition: Disposition, facts: Facts) -> list[Veto]:
        """A parcel that the readers found unfit stays unfit, whatever a model reads."""
        parcel = self.brief.snapshot
        return broken_vetoes(disposition, facts, parcel.but(unfit=parcel.unfit or self.local.unfit), self.policy)

    def refer(self, *referrals: Referral, views: tuple[View, ...] = ()) -> None:
        opinion = self.opinion
        self.opinion = opinion.but(referrals=(*opinion.referrals, *referrals), views=views or opinion.views)

    def recommend(self, view: View) -> None:
        """To the person who decides. A view that breaks a veto gives way to the readers'."""
        facts = view.facts or self.brief.reading.facts
        if self.vetoes(view.disposition, facts):
            view, facts = self.readers, self.brief.reading.facts
        self.opinion = self.opinion.but(
            facts=facts.but(safety=facts.safety or self.saw_danger), recommendation=view.disposition
        )


def findings_of(view: View) -> dict[str, Any]:
    findings = findings_in(view.facts) if view.facts else {}
    return findings | {"resolution": view.disposition.resolution, "clauses": list(view.clauses)}


def findings_in(facts: Facts) -> dict[str, Any]:
    findings: dict[str, Any] = {"reasons": list(facts.reasons)}
    if facts.delay_hours:
        findings["delay_hours"] = facts.delay_hours
    if facts.day:
        findings["day"] = facts.day.isoformat()
    return findings
