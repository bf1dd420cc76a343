"""A scorecard as a report."""

from collections.abc import Iterator, Sequence

from evaluation.reports.report import (
    Badge,
    BarChart,
    Cell,
    Figure,
    LineChart,
    Mood,
    Notes,
    Number,
    Report,
    Section,
    Table,
)
from evaluation.scoring.estimates import Estimate, Share
from evaluation.scoring.grading import Grade
from evaluation.scoring.scorecard import Effort, Miss, Scorecard, Side, Standing
from evaluation.scoring.sweep import Point, best_within
from playbook.vocabulary import Oversight

ROWS_SHOWN = 30

_ENOUGH_ERRORS = 20
_TRAJECTORY = ("silent_errors", "deferred", "sent_to_person", "bad_steps_recovered")
_WORKLOADS = (0.01, 0.02, 0.05, 0.1, 0.2)
_STANDINGS = {
    Standing.RIGHT: "Right",
    Standing.WRONG: "Wrong",
    Standing.BREAKS_PLAYBOOK: "Matches the label but breaks the playbook",
    Standing.LABEL_BREAKS_PLAYBOOK: "Follows the playbook while the label does not",
}
_PEOPLE: dict[tuple[Oversight, ...], str] = {
    (Oversight.TOLD,): "a supervisor is told",
    (Oversight.DECIDES,): "a person decides",
    (Oversight.TOLD, Oversight.DECIDES): "escalated",
}
_GRADES: dict[Grade, Mood] = {Grade.RIGHT: "good", Grade.DEFERRED: "warn", Grade.SILENT: "bad"}


def scorecard_report(card: Scorecard) -> Report:
    figures, conflicts = card.figures, len(card.label_conflicts)
    return Report(
        title=f"Evaluation: {card.labels.name}",
        subtitle=f"{card.labelled:,} of {card.rows:,} rows labelled, under policy {card.policy_version}.",
        figures=[
            _headline("Task completion", figures.task_completion),
            _headline("Escalation accuracy", figures.escalation_accuracy),
            _headline("Silent errors", figures.silent_errors, "bad" if figures.silent_errors.count else "good"),
            _headline("Sent to a person", figures.sent_to_person),
            Figure("Label conflicts", f"{conflicts:,}", "with the playbook", mood="warn" if conflicts else "good"),
        ],
        sections=[
            *([Notes("Limits failed", card.failed_limits)] if card.failed_limits else []),
            *_figures(card),
            _standings(card),
            _effort(card.effort),
            *_sweep(card),
            *_calibration(card),
            _conflicts(card),
            _findings(card),
            *([Table("Clauses cited", ["Clause", "Text"], list(card.clauses.items()))] if card.clauses else []),
            *_misses(card),
            Notes("About this run", list(_about(card))),
        ],
    )


def _headline(label: str, share: Share, mood: Mood = "plain") -> Figure:
    return Figure(label, _value(share, _style(share)), _interval(share, _style(share)), mood)


def _style(share: Share) -> str:
    """Enough places that one miss in a large file never shows as 100%."""
    return f".{max(1, len(str(share.of)) - 2)}%"


def _value(estimate: Estimate, style: str) -> str:
    return "n/a" if estimate.value is None else format(estimate.value, style)


def _interval(estimate: Estimate, style: str) -> str:
    return "" if estimate.low is None else f"{estimate.low:{style}} to {estimate.high:{style}}"


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _figures(card: Scorecard) -> Iterator[Table]:
    rows = {
        name: [*_row(_words(name), one, _style(one)), Number(f"{one.count:,} of {one.of:,}")]
        for name, one in card.figures
    }
    columns, trajectory = ["Figure", "Value", "95% interval", "From"], [rows.pop(name) for name in _TRAJECTORY]
    yield Table("Accuracy", columns, list(rows.values()))
    yield Table("Trajectories", columns, trajectory, "A row that is not as labelled is deferred if a person is asked.")


def _effort(effort: Effort) -> Table:
    rows = [
        _row("Median latency, seconds", effort.median_seconds, ".3f"),
        _row("95th percentile latency", effort.p95_seconds, ".3f"),
        _row("Mean seconds in model calls", effort.mean_model_seconds, ".3f"),
        _row("Mean tokens", effort.mean_tokens, ",.0f"),
        _row("Mean cost", effort.mean_cost, ".3g"),
    ]
    note = f"Latency includes waiting for the rest of the batch. The cost in all is {effort.total_cost:.4g}."
    return Table("Time and cost of an exception", ["Figure", "Value", "95% interval"], rows, note)


def _row(name: str, estimate: Estimate, style: str) -> list[Cell]:
    return [name, Number(_value(estimate, style)), Number(_interval(estimate, style))]


def _standings(card: Scorecard) -> Table:
    rows: list[list[Cell]] = [[_STANDINGS[standing], count] for standing, count in card.standings.items()]
    note = "Wrong counts every other row that is not as labelled, even one that was put to a person."
    return Table("Judges against labels", ["Rows", "Count"], rows, note)


def _listing(title: str, columns: list[str], rows: Sequence[Sequence[Cell]], note: str = "") -> Table:
    cut = f"These are {ROWS_SHOWN} of {len(rows):,}. --format json gives them all." * (len(rows) > ROWS_SHOWN)
    return Table(title, ["Shipment", "Line", *columns], rows[:ROWS_SHOWN], f"{note} {cut}".strip() if rows else "")


def _conflicts(card: Scorecard) -> Table:
    rows: list[list[Cell]] = [
        [one.shipment_id, one.label_line, " ".join(one.clauses), " ".join(one.reasons), f"the {one.rests_on}"]
        for one in sorted(card.label_conflicts, key=lambda one: one.rests_on == "reading")
    ]
    note = (
        "Lines are the label file's, and every figure takes these labels as they are. Where a conflict rests on "
        "the reading, check the driver's note: either the label is wrong or the note was misread."
    )
    return _listing("Labels that break the playbook", ["Clauses", "Why", "Rests on"], rows, note)


def _findings(card: Scorecard) -> Table:
    rows: list[list[Cell]] = [
        [one.shipment_id, one.line, f"{one.judge}, by {one.found_by}", " ".join(one.clauses), one.reason]
        for one in card.judge_findings
    ]
    return _listing("What the judges found in decisions", ["Judge", "Clauses", "Why"], rows)


def _misses(card: Scorecard) -> Iterator[Section]:
    rows = [_miss(one) for one in sorted(card.misses, key=lambda one: one.grade is not Grade.SILENT)]
    yield _listing("Rows to look at", ["Grade", "Label", "Decision", "Went wrong at"], rows)
    if card.first_wrong_steps:
        yield BarChart("First step that went wrong", {_words(k): n for k, n in card.first_wrong_steps.items()}, ",")


def _miss(miss: Miss) -> list[Cell]:
    step = _words(miss.first_wrong_step) if miss.first_wrong_step else " ".join(miss.tool_faults) or "See the judges"
    expected, got = miss.expected, miss.got
    tones_differ = None not in (expected.tone, got.tone) and expected.tone != got.tone
    sides = (_side(side, tones_differ, with_reason=bool(expected.reasons)) for side in (expected, got))
    return [miss.shipment_id, miss.line, Badge(miss.grade, _GRADES[miss.grade]), *sides, step]


def _side(side: Side, with_tone: bool, with_reason: bool) -> str:
    action = " or ".join(side.resolutions) or ("an exception" if side.is_exception else "no exception")
    people = _PEOPLE.get(side.people)
    reason = " or ".join(side.reasons) if with_reason else None
    return ", ".join(filter(None, [reason, action, side.locker_id, people, side.tone if with_tone else None]))


def _sweep(card: Scorecard) -> Iterator[Section]:
    automatic, *_, manual = card.sweep
    in_use = next(point for point in card.sweep if point.threshold == card.threshold)
    names = {automatic: "fully automatic", manual: "fully manual"}
    for point, name in ((in_use, "as now"), (card.recommended, "recommended")):
        if point:
            names[point] = "\n".join(filter(None, [names.get(point), name]))
    shown = {*names, *(best_within(card.sweep, workload, card.threshold) for workload in _WORKLOADS)}
    rows = [_point(point, names.get(point, "")) for point in card.sweep if point in shown]
    columns = ["Desk", "Threshold", "Deferred", "To a person", "Silent", "Cut by"]
    yield Table("The uncertainty threshold", columns, rows, _recommendation(card))
    curve = list(dict.fromkeys((point.deferred, point.silent_errors) for point in card.sweep))
    marks = {"As now": in_use, "Recommended": card.recommended}
    lines = {"By threshold": curve} | {name: [(one.deferred, one.silent_errors)] for name, one in marks.items() if one}
    yield LineChart("Risk against workload", "Deferred", "Silent errors", lines, ".0%", ".1%")


def _point(point: Point, name: str) -> list[Cell]:
    shares = (Number(f"{value:.1%}") for value in (point.deferred, point.sent_to_person, point.silent_errors))
    return [name, point.threshold, *shares, None if point.cut is None else Number(f"{point.cut:.0%}")]


def _recommendation(card: Scorecard) -> str:
    within = f"at most {card.workload * 100:g}% deferred"
    if card.recommended is None:
        return f"No threshold keeps to {within}: the playbook alone calls for more than the labels do."
    verb = "keep" if card.recommended.threshold == card.threshold else "set"
    setting = f"For {within} on rows like these, {verb} PARCELDESK_DOUBT_THRESHOLD={card.recommended.threshold:g}."
    errors = round(card.sweep[0].silent_errors * card.labelled)
    return setting + f" Silent errors when fully automatic: {errors}, too few to tune on." * (errors < _ENOUGH_ERRORS)


def _calibration(card: Scorecard) -> Iterator[Section]:
    if calibration := card.calibration:
        bins = calibration.bins
        rows: list[list[Cell]] = [
            [Number(f"{one.confidence:.1%}"), Number(f"{one.accuracy:.1%}"), one.decisions] for one in bins
        ]
        note = f"Expected calibration error {calibration.ece:.3f}; Brier score {calibration.brier:.3f}. 0 is best."
        yield Table("Calibration", ["Confidence", "Right", "Decisions"], rows, note)
        lines = {"Measured": [(one.confidence, one.accuracy) for one in bins], "Perfect": [(0.0, 0.0), (1.0, 1.0)]}
        yield LineChart("Confidence against accuracy", "Confidence", "Right", lines, ".0%", ".0%")


def _about(card: Scorecard) -> Iterator[str]:
    yield f"The label file's SHA-256 is {card.labels.sha256}."
    if card.labels.proceed_counts_as_reschedule:
        yield "The label file knows no PROCEED, so PROCEED counts as RESCHEDULE."
    if card.rejected:
        yield f"Rejected scan rows: {card.rejected:,}. Each counts as no exception."
    if card.decided_by:
        yield f"Exceptions decided by {', '.join(f'{who}: {n:,}' for who, n in card.decided_by.items())}."
    if card.effort.mean_tokens.value and not card.effort.total_cost:
        yield "The models have no price in PARCELDESK_MODEL_PRICES, so their cost shows as 0."
    answered = f"{card.judge_questions - card.judge_questions_unanswered:,} of {card.judge_questions:,}"
    model = f"and the critic model, which answered {answered} questions" if card.judge_questions else "with no model"
    yield f"The judges used rules {model}. They saw no label."
