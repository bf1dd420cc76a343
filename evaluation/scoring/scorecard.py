"""Everything that `eval` reports, as data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from evaluation.handled import Handled
from evaluation.judges.findings import Finding
from evaluation.judges.panel import Judged, Judgement
from evaluation.scoring.conflicts import LabelConflict, label_conflict
from evaluation.scoring.estimates import Estimate, Share, mean, quantile, share
from evaluation.scoring.grading import Grade, Marked, person_in
from evaluation.scoring.labels import Label
from evaluation.scoring.sweep import Calibration, Point, best_within, calibration, fork, sweep
from evaluation.scoring.trajectory import bad_steps, first_wrong_step, tool_faults
from playbook.clauses import clauses
from playbook.schema import Policy
from playbook.vocabulary import Outcome, Oversight, Resolution, Tone
from rules.frozen import Frozen


class Standing(StrEnum):
    """The judges crossed with the labels."""

    RIGHT = "right"
    WRONG = "wrong"
    BREAKS_PLAYBOOK = "matches_label_breaks_playbook"
    LABEL_BREAKS_PLAYBOOK = "follows_playbook_label_does_not"


class LabelFile(Frozen):
    name: str
    sha256: str
    proceed_counts_as_reschedule: bool


class Figures(Frozen):
    """Each can fail a build."""

    task_completion: Share
    reason_accuracy: Share
    escalation_accuracy: Share
    tone_accuracy: Share
    tool_accuracy: Share
    adherence: Share
    coherence: Share
    silent_errors: Share
    deferred: Share
    sent_to_person: Share
    bad_steps_recovered: Share


class Effort(Frozen):
    """For each exception. The judges' own calls are not counted."""

    median_seconds: Estimate
    p95_seconds: Estimate
    mean_model_seconds: Estimate
    mean_tokens: Estimate
    mean_cost: Estimate
    total_cost: float


class Side(Frozen):
    is_exception: bool
    resolutions: tuple[Resolution, ...]
    people: tuple[Oversight, ...]
    tone: Tone | None
    locker_id: str | None
    reasons: tuple[str, ...]


class Miss(Frozen):
    """A labelled row that is not plainly right."""

    shipment_id: str
    line: int
    label_line: int
    standing: Standing
    grade: Grade
    expected: Side
    got: Side
    first_wrong_step: str | None
    tool_faults: list[str]


class Objection(Finding):
    shipment_id: str | None
    line: int
    judge: str


class Scorecard(Frozen):
    labels: LabelFile
    policy_version: str
    rows: int
    labelled: int
    rejected: int
    decided_by: dict[str, int]
    judge_questions: int  # put to the critic model
    judge_questions_unanswered: int
    figures: Figures
    effort: Effort
    standings: dict[Standing, int]
    misses: list[Miss]
    label_conflicts: list[LabelConflict]
    judge_findings: list[Objection]
    clauses: dict[str, str]  # those cited, each followed by what the operator's own playbook says
    first_wrong_steps: dict[str, int]
    calibration: Calibration | None
    threshold: float
    sweep: list[Point]
    workload: float
    recommended: Point | None  # None where even the fully automatic desk defers more than the workload
    failed_limits: tuple[str, ...] = ()


class Terms(NamedTuple):
    """What a run is scored under."""

    labels: LabelFile
    policy: Policy
    threshold: float
    workload: float


def score(rows: Sequence[Handled], labels: Mapping[int, Label], judged: Judged, terms: Terms) -> Scorecard:
    """`labels` is by the line of the scan. No figure is adjusted for a label that breaks the playbook."""
    marks = [Marked(row, labels[row.line].settled_by(row)) for row in rows if row.line in labels]
    conflicts = _conflicts(marks, judged, terms.policy)
    standings = [_standing(each, judged.by_line.get(each.row.line), each.row.line in conflicts) for each in marks]
    misses = [_miss(*pair) for pair in zip(marks, standings, strict=True) if _is_a_miss(*pair)]
    forks = [fork(each, terms.policy, terms.threshold) for each in marks]
    points, objections = sweep(forks, terms.threshold), _objections(rows, judged)
    return Scorecard(
        labels=terms.labels,
        policy_version=terms.policy.fingerprint,
        rows=len(rows),
        labelled=len(marks),
        rejected=sum(row.outcome is Outcome.REJECTED for row in rows),
        decided_by=Counter(row.decision.decided_by.value for row in rows if row.decision),
        judge_questions=judged.asked,
        judge_questions_unanswered=judged.unanswered,
        figures=_figures(marks, judged),
        effort=_effort(rows),
        standings={standing: standings.count(standing) for standing in Standing},
        misses=misses,
        label_conflicts=list(conflicts.values()),
        judge_findings=objections,
        clauses=_cited([*conflicts.values(), *objections], terms.policy),
        first_wrong_steps=dict(Counter(filter(None, (miss.first_wrong_step for miss in misses))).most_common()),
        calibration=calibration(forks),
        threshold=terms.threshold,
        sweep=points,
        workload=terms.workload,
        recommended=best_within(points, terms.workload, terms.threshold),
    )


def _figures(marks: list[Marked], judged: Judged) -> Figures:
    grades = [each.grade for each in marks]
    return Figures(
        task_completion=share(each.is_complete for each in marks if each.label.checks_triage),
        reason_accuracy=share(right for each in marks if (right := each.reason_is_right) is not None),
        escalation_accuracy=share(right for each in marks if (right := each.escalation_is_right) is not None),
        tone_accuracy=share(right for each in marks if (right := each.tone_is_right) is not None),
        tool_accuracy=share(not tool_faults(each) for each in marks),
        adherence=share(not judgement.adherence for judgement in judged.by_line.values()),
        coherence=share(not judgement.coherence for judgement in judged.by_line.values()),
        silent_errors=share(grade is Grade.SILENT for grade in grades),
        deferred=share(grade is Grade.DEFERRED for grade in grades),
        sent_to_person=share(person_in(each.plan) is Oversight.DECIDES for each in marks),
        bad_steps_recovered=share(each.is_complete for each in marks for _ in range(bad_steps(each))),
    )


def _effort(rows: Sequence[Handled]) -> Effort:
    seconds = [row.seconds for row in rows if row.seconds is not None]
    trajectories = [row.decision.trajectory for row in rows if row.decision]
    costs = [sum(move.cost for move in moves) for moves in trajectories]
    return Effort(
        median_seconds=quantile(seconds, 0.5),
        p95_seconds=quantile(seconds, 0.95),
        mean_model_seconds=mean([sum(move.seconds for move in moves) for moves in trajectories]),
        mean_tokens=mean([sum(move.tokens for move in moves) for moves in trajectories]),
        mean_cost=mean(costs),
        total_cost=sum(costs),
    )


def _conflicts(marks: list[Marked], judged: Judged, policy: Policy) -> dict[int, LabelConflict]:
    decided = (each for each in marks if each.row.decision)
    # The rules judge a decision on the facts as read. Only the model reads the note again.
    challenged = {line for line, each in judged.by_line.items() if any(f.found_by == "model" for f in each.adherence)}
    found = (label_conflict(each, policy, each.row.line in challenged) for each in decided)
    return {conflict.line: conflict for conflict in found if conflict}


def _standing(marked: Marked, judgement: Judgement | None, label_conflicts: bool) -> Standing:
    breaks = judgement is not None and any(judgement)
    if marked.matches:
        return Standing.BREAKS_PLAYBOOK if breaks else Standing.RIGHT
    return Standing.LABEL_BREAKS_PLAYBOOK if label_conflicts and not breaks else Standing.WRONG


def _is_a_miss(marked: Marked, standing: Standing) -> bool:
    return standing is not Standing.RIGHT or bool(tool_faults(marked))


def _miss(marked: Marked, standing: Standing) -> Miss:
    (row, label), plan = marked, marked.plan
    return Miss(
        shipment_id=label.shipment_id,
        line=row.line,
        label_line=label.line,
        standing=standing,
        grade=marked.grade,
        expected=Side(**{name: getattr(label, name) for name in Side.model_fields}),
        got=Side(
            is_exception=plan is not None,
            resolutions=(plan.resolution,) if plan else (),
            people=(person_in(plan),),
            tone=row.message.tone if row.message else None,
            locker_id=plan.locker_id if plan else None,
            reasons=(plan.reason,) if plan else (),
        ),
        first_wrong_step=None if marked.matches else first_wrong_step(marked),
        tool_faults=tool_faults(marked),
    )


def _cited(citing: Sequence[LabelConflict | Objection], policy: Policy) -> dict[str, str]:
    ids = {clause for each in citing for clause in each.clauses}
    return {clause: text for clause, text in clauses(policy).items() if clause in ids}


def _objections(rows: Sequence[Handled], judged: Judged) -> list[Objection]:
    return [
        Objection(**dict(finding), shipment_id=row.shipment_id, line=row.line, judge=judge)
        for row in rows
        if row.decision
        for judge, findings in judged.by_line[row.line]._asdict().items()
        for finding in findings
    ]
