"""Which labelled exceptions an exam puts to the models, and what a right answer is."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from importlib.resources import files
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from evaluation.gate import was_doubted
from evaluation.handled import Handled
from evaluation.scoring.grading import Grade, grade, is_same_reason
from evaluation.scoring.labels import Label
from playbook.schema import Policy
from playbook.vocabulary import Channel, Tone
from rules.advice import Advice, Brief, Spend, advised_plan
from rules.events import Decided
from rules.policy.local import policy_for
from rules.policy.plan import Plan
from rules.policy.table import outcome_of, plan_for
from rules.reading import facts_for
from rules.trajectory import AgentVerdict

BUNDLED_NOTES = Path(str(files("evaluation.exam"))) / "notes.csv"


class Question(NamedTuple):
    brief: Brief
    label: Label
    policy: Policy  # the parcel's own
    by_readers: Advice
    is_doubted: bool

    def plan_under(self, advice: Advice) -> Plan:
        brief = self.brief
        return advised_plan(advice.opinion, brief.reading, brief.carried, brief.snapshot, self.policy)

    def grade(self, plan: Plan) -> Grade:
        """By what becomes of the parcel. Another reason with the same outcome is right."""
        if self.label.resolutions or not self.label.reasons:
            return grade(plan, self.label._replace(reasons=()))
        if outcome_of(plan) in map(outcome_of, self._labelled_plans()):
            return Grade.RIGHT
        return Grade.DEFERRED if plan.blocking else Grade.SILENT

    def has_its_reason(self, plan: Plan) -> bool | None:
        return is_same_reason(plan, self.label) if self.label.reasons else None

    def _labelled_plans(self) -> Iterable[Plan]:
        """A label gives no delay's length and no day, so those are taken as the readers found them."""
        brief = self.brief
        read = brief.reading.facts
        for reason in self.label.reasons:
            facts = facts_for(brief.status, [reason], read.delay_hours, self.policy)
            yield plan_for(facts.but(day=read.day, from_a_carrier=read.from_a_carrier), brief.snapshot, self.policy)


def questions_from(rows: Iterable[Handled], labels: Mapping[int, Label], policy: Policy) -> list[Question]:
    """`rows` were rehearsed with no model. Those that no model would ever see are left out."""
    questions = []
    for row in rows:
        if row.decision is None or row.line not in labels:
            continue
        gate = row.decision.trajectory[0]
        if gate.verdict == AgentVerdict.PASSED:
            questions.append(_question(row, row.decision, labels[row.line].settled_by(row), policy))
    return questions


def chosen(questions: Iterable[Question], most: int) -> list[Question]:
    """Half are doubted by the readers, as far as there are enough. The same notes and readers give the same choice."""
    shuffled = sorted(questions, key=lambda question: sha256(question.brief.note.encode(errors="replace")).digest())
    doubted = [question for question in shuffled if question.is_doubted]
    plain = [question for question in shuffled if not question.is_doubted]
    doubted = doubted[: max(most // 2, most - len(plain))]
    plain = plain[: most - len(doubted)]
    return [question for pair in zip_longest(doubted, plain) for question in pair if question]


def _question(row: Handled, decision: Decided, label: Label, policy: Policy) -> Question:
    exception = decision.exception
    assert exception
    brief = Brief(
        shipment_id=label.shipment_id,
        status=exception.status,
        note=row.note,
        reading=exception.reading,
        carried=exception.carried,
        snapshot=decision.snapshot,
        timeline=(),
        private=row.private,
        channel=Channel.EMAIL,  # the exam writes no message
        tone=Tone.FORMAL,
        spent=Spend(),
    )
    by_readers = Advice(decision.decided_by, decision.opinion, decision.trajectory)
    return Question(brief, label, policy_for(decision.snapshot, policy), by_readers, was_doubted(decision))
