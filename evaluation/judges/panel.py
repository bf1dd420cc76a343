"""Put each decision before both judges."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from evaluation.asking import Ask
from evaluation.handled import Handled
from evaluation.judges.adherence import adherence_findings
from evaluation.judges.coherence import coherence_findings
from evaluation.judges.critic import Question, answer_to, questions_about
from evaluation.judges.findings import Finding
from playbook.clauses import clauses
from playbook.schema import Policy

_QUESTIONS_AT_ONCE = 16  # the provider's own cap applies too


class Judgement(NamedTuple):
    adherence: list[Finding]
    coherence: list[Finding]


class Judged(NamedTuple):
    by_line: dict[int, Judgement]
    asked: int = 0  # questions put to the model
    unanswered: int = 0


def judge(rows: Sequence[Handled], policy: Policy, ask: Ask | None = None) -> Judged:
    """The model can add a finding and never take one away."""
    by_line = {
        row.line: Judgement(adherence_findings(row, decision, policy), coherence_findings(row, decision, policy))
        for row in rows
        if (decision := row.decision)
    }
    if ask is None:
        return Judged(by_line)
    texts = clauses(policy)
    asked = [(row.line, one) for row in rows if row.decision for one in questions_about(row, row.decision)]
    answers = _answers([question for _, question in asked], ask, texts)
    for line, question in asked:
        getattr(by_line[line], question.judge).extend(answers[question] or ())
    return Judged(by_line, len(answers), sum(answer is None for answer in answers.values()))


def _answers(questions: list[Question], ask: Ask, texts: dict[str, str]) -> dict[Question, list[Finding] | None]:
    """Equal questions share an answer."""
    distinct = list(dict.fromkeys(questions))
    with ThreadPoolExecutor(_QUESTIONS_AT_ONCE) as pool:
        return dict(zip(distinct, pool.map(lambda question: answer_to(question, ask, texts), distinct), strict=True))
