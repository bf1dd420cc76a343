"""Where the agents stand on one exception. Each step reads this and adds to it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from agents.answers import labels_of
from agents.briefing import Briefing, Handbook
from agents.casework import Casework
from playbook.schema import Policy
from playbook.vocabulary import Resolution, Step, Veto
from rules.advice import Brief, Opinion, View, advised_plan
from rules.facts import Facts, combined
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
class Hearing:
    brief: Brief
    handbook: Handbook
    work: Casework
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

    def with_known(self, noted: Facts) -> Facts:
        """A model's reading, with earlier scans' facts and any danger that the readers saw."""
        facts = combined(self.brief.carried, noted)
        return facts.but(safety=True) if self.brief.reading.facts.safety else facts

    def plan_for(self, facts: Facts) -> Plan:
        return plan_for(facts, self.brief.snapshot, self.policy)

    def disposition(self, resolution: Resolution, steps: Iterable[Step]) -> Disposition:
        """No agent picks a locker: a reroute goes to the first eligible one, if there is one."""
        reroutes = resolution is Resolution.REROUTE_TO_LOCKER
        locker_id = first_eligible(consider_lockers(self.brief.snapshot, self.policy)) if reroutes else None
        return Disposition(
            resolution=resolution, steps=tuple(sorted(set(steps), key=lambda s: s.rank)), locker_id=locker_id
        )

    def differs(self, plan: Plan) -> bool:
        return outcome_of(plan) != outcome_of(self.local)

    def vetoes(self, disposition: Disposition, facts: Facts) -> list[Veto]:
        """A parcel that the readers found unfit stays unfit, whatever a model reads."""
        parcel = self.brief.snapshot
        return broken_vetoes(disposition, facts, parcel.but(unfit=parcel.unfit or self.local.unfit), self.policy)

    def call(self, *calls: Referral, views: tuple[View, ...] = ()) -> None:
        self.opinion = self.opinion.but(referrals=(*self.opinion.referrals, *calls), views=views or self.opinion.views)

    def recommend(self, view: View) -> None:
        """To the person who decides. A view that breaks a veto gives way to the readers'."""
        facts = view.facts or self.brief.reading.facts
        if self.vetoes(view.disposition, facts):
            view, facts = self.readers, self.brief.reading.facts
        self.opinion = self.opinion.but(
            facts=facts.but(safety=facts.safety or self.saw_danger), recommendation=view.disposition
        )


def findings_of(view: View) -> dict[str, Any]:
    facts = {"facts": labels_of(view.facts), "delay_hours": view.facts.delay_hours} if view.facts else {}
    return facts | {
        "resolution": view.disposition.resolution,
        "steps": list(view.disposition.steps),
        "clauses": list(view.clauses),
    }
