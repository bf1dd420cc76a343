"""A scorecard as a report."""

from collections.abc import Iterator, Sequence

from evaluation.reports.report import Badge, BarChart, Cell, Figure, LineChart, Mood, Notes, Report, Section, Table
from evaluation.scoring.estimates import Estimate, Share
from evaluation.scoring.grading import Grade
from evaluation.scoring.scorecard import Miss, Scorecard, Side, Standing
from evaluation.scoring.sweep import Point, best_within
from playbook.vocabulary import Person

ROWS_SHOWN = 30

_WORKLOADS = (0.01, 0.02, 0.05, 0.1, 0.2)
_STANDINGS = {
    Standing.RIGHT: "Right",
    Standing.WRONG: "Wrong",
    Standing.BREAKS_PLAYBOOK: "Matches the label but breaks the playbook",
    Standing.LABEL_BREAKS_PLAYBOOK: "Follows the playbook while the label does not",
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
            Figure("Labels that break the playbook", f"{conflicts:,}", mood="warn" if conflicts else "good"),
        ],
        sections=[
            *([Notes("Limits failed", card.failed_limits)] if card.failed_limits else []),
            _figures(card),
            Table("Judges against labels", ["Rows", "Count"], [[_STANDINGS[k], n] for k, n in card.standings.items()]),
            _conflicts(card),
            _findings(card),
            *_misses(card),
            *_sweep(card),
            *_calibration(card),
            Notes("About this run", list(_about(card))),
        ],
    )


def _headline(label: str, share: Share, mood: Mood = "plain") -> Figure:
    return Figure(label, _value(share, ".1%"), _interval(share, ".1%"), mood)


def _value(estimate: Estimate, style: str) -> str:
    return "n/a" if estimate.value is None else format(estimate.value, style)


def _interval(estimate: Estimate, style: str) -> str:
    return "" if estimate.low is None else f"{estimate.low:{style}} to {estimate.high:{style}}"


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _figures(card: Scorecard) -> Table:
    effort, exceptions = card.effort, f"{sum(card.decided_by.values()):,} exceptions"
    shares = [(_words(name), share, ".1%", f"{share.count:,} of {share.of:,}") for name, share in card.figures]
    efforts = [
        ("Median seconds", effort.median_seconds, ".3f", exceptions),
        ("95th percentile seconds", effort.p95_seconds, ".3f", exceptions),
        ("Mean tokens", effort.mean_tokens, ",.0f", exceptions),
        ("Mean cost", effort.mean_cost, ".3g", f"{effort.total_cost:.4g} in all"),
    ]
    rows = [[name, _value(one, style), _interval(one, style), basis] for name, one, style, basis in shares + efforts]
    return Table("Figures", ["Figure", "Value", "95% interval", "From"], rows)


def _listing(title: str, columns: list[str], rows: Sequence[Sequence[Cell]], note: str = "") -> Table:
    cut = f"These are {ROWS_SHOWN} of {len(rows):,}. --format json gives them all." * (len(rows) > ROWS_SHOWN)
    return Table(title, ["Shipment", "Line", *columns], rows[:ROWS_SHOWN], f"{note} {cut}".strip() if rows else "")


def _conflicts(card: Scorecard) -> Table:
    rows: list[list[Cell]] = [
        [one.shipment_id, one.label_line, " ".join(one.clauses), " ".join(one.reasons), one.rests_on]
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
    sides = (_side(side, tones_differ) for side in (expected, got))
    return [miss.shipment_id, miss.line, Badge(miss.grade, _GRADES[miss.grade]), *sides, step]


def _side(side: Side, with_tone: bool) -> str:
    action = " or ".join(side.resolutions) or ("an exception" if side.is_exception else "no exception")
    people = " or ".join(person for person in side.people if person is not Person.NOBODY)
    return ", ".join(filter(None, [action, side.locker_id, people, side.tone if with_tone else None]))


def _sweep(card: Scorecard) -> Iterator[Section]:
    automatic, *_, manual = card.sweep
    in_use = next(point for point in card.sweep if point.threshold is not None and point.threshold <= card.threshold)
    names = {automatic: "fully automatic", manual: "fully manual"}
    for point, name in ((in_use, "as now"), (card.recommended, "recommended")):
        if point:
            names[point] = ", ".join(filter(None, [names.get(point), name]))
    shown = {*names, *(best_within(card.sweep, workload) for workload in _WORKLOADS)}
    rows = [_point(point, names.get(point, "")) for point in card.sweep if point in shown]
    columns = ["Threshold", "Desk", "Deferred", "Sent to a person", "Silent errors", "Cut by"]
    yield Table("The uncertainty threshold", columns, rows, _recommendation(card))
    curve = list(dict.fromkeys((point.deferred, point.silent_errors) for point in card.sweep))
    yield LineChart("Risk against workload", "Deferred", "Silent errors", {"By threshold": curve}, ".0%", ".1%")


def _point(point: Point, name: str) -> list[Cell]:
    shares = (format(value, ".1%") for value in (point.deferred, point.sent_to_person, point.silent_errors))
    threshold = "" if point.threshold is None else f"{point.threshold:g}"
    return [threshold, name, *shares, "" if point.cut is None else f"{point.cut:.0%}"]


def _recommendation(card: Scorecard) -> str:
    within = f"at most {card.workload * 100:g}% deferred"
    if card.recommended is None:
        return f"No threshold keeps to {within}: the playbook alone calls for more than the labels do."
    setting = f"For {within}, these rows are best served by PARCELDESK_DOUBT_THRESHOLD={card.recommended.threshold:g}."
    errors = round(card.sweep[0].silent_errors * card.labelled)
    return setting + f" With {errors} silent when fully automatic, that is too few to tune on." * (errors < 20)


def _calibration(card: Scorecard) -> Iterator[Section]:
    if calibration := card.calibration:
        bins = calibration.bins
        rows: list[list[Cell]] = [[f"{one.confidence:.1%}", f"{one.accuracy:.1%}", one.decisions] for one in bins]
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
    answered = f"{card.judge_questions - card.judge_questions_unanswered:,} of {card.judge_questions:,}"
    model = f"and the critic model, which answered {answered} questions" if card.judge_questions else "with no model"
    yield f"The judges used rules {model}. They saw no label."
