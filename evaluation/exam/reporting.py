"""The exam's results and the shadow's score, as reports."""

from collections.abc import Iterator, Mapping

from agents.roles import Role
from evaluation.exam.marking import Setup
from evaluation.exam.results import Results
from evaluation.exam.shadow import ShadowScore
from evaluation.reports.report import Cell, Figure, Notes, Number, Report, Table
from evaluation.scoring.estimates import Estimate, Share

_SETUPS = {
    Setup.READERS: "Readers alone",
    Setup.AGENT: "Agent alone",
    Setup.DOUBT: "With critic,\nraising doubt",
    Setup.SETTLE: "With critic,\nsettling",
}
_GRADES = {
    "right": "Right",
    "silently_wrong": "Silently wrong",
    "deferred": "Deferred",
    "fell_back": "Fell back",
    "reason_right": "Reason right",
}
_EFFORT = {
    "calls": ("Calls", ".2f"),
    "tokens": ("Tokens", ",.0f"),
    "uncached_prompt_tokens": ("Uncached prompt", ",.0f"),
    "cost": ("Cost", ".2g"),
    "seconds": ("Seconds in calls", ",.1f"),
}
_ADVICE = {
    Role.SHADOW: "Give this model no authority.",
    Role.DOUBT: "Let this model send cases to a person, and no more.",
    Role.SETTLE: "This model may settle the readers' doubt. Run it in shadow on your own scans first.",
}


def exam_report(results: Results) -> Report:
    settling = results.scores[Setup.SETTLE]
    readers = results.scores[Setup.READERS]
    recommended = results.recommendation
    critic = results.critic
    objections = {"A wrong answer": critic.of_wrong_answers, "A right answer": critic.of_right_answers}
    advice = [_ADVICE[recommended.role], recommended.because, f"Set PARCELDESK_MODEL_ROLE={recommended.role}."]
    return Report(
        title=f"Exam: {' and '.join(results.models)}",
        subtitle=f"{len(results.notes):,} notes from {results.labels.name}, {results.doubted:,} of them doubted.",
        figures=[
            Figure("Right", _percent(settling.right), f"readers alone: {_percent(readers.right)}"),
            Figure("Silently wrong", _percent(settling.silently_wrong), f"readers: {_percent(readers.silently_wrong)}"),
            Figure("Deferred", _percent(settling.deferred), f"readers: {_percent(readers.deferred)}"),
            Figure("Fell back", _percent(settling.fell_back)),
        ],
        sections=[
            _grades(results),
            _effort(results),
            _shares("How often the critic objected", "To", objections),
            Notes("About this exam", list(_about(results))),
            Notes("Recommendation", advice),
        ],
    )


def shadow_report(score: ShadowScore) -> Report:
    ruled = {
        "The readers chose as the person did": score.readers_as_ruled,
        "The model chose as the person did": score.model_as_ruled,
        "The model would have needed no person": score.would_have_settled,
        "Of those, it chose as the person did": score.settled_as_ruled,
    }
    automatic = {
        "The model would have asked a person": score.would_have_deferred,
        "The model would have done something else": score.would_have_changed,
    }
    caution = "People were offered the readers' recommendation, which favours the readers."
    return Report(
        title="The model in shadow",
        subtitle=f"Exceptions shadowed: {score.fell_back.of:,}. Fell back: {score.fell_back.count:,}.",
        sections=[
            _shares("Where a person ruled", "Figure", ruled, caution),
            _shares("Where no person had to decide", "Figure", automatic, "Nobody has said which was right."),
        ],
    )


def _grades(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for field, name in _GRADES.items():
        shares = [getattr(results.scores[setup], field) for setup in Setup]
        rows.append([name, *(Number(f"{each.count:,}: {_with_interval(each, '.0%')}") for each in shares)])
    note = "With 95% intervals. A note that fell back is graded too, on what the tables then did."
    return Table("Grades", ["", *_SETUPS.values()], rows, note)


def _effort(results: Results) -> Table:
    setups = (Setup.AGENT, Setup.SETTLE)
    rows: list[list[Cell]] = []
    for field, (name, style) in _EFFORT.items():
        estimates = [getattr(results.scores[setup], field) for setup in setups]
        rows.append([name, *(Number(_with_interval(each, style)) for each in estimates)])
    return Table("Time and cost of a note", ["", "Agent alone", "With critic"], rows, "The readers make no call.")


def _shares(title: str, heading: str, shares: Mapping[str, Share], note: str = "") -> Table:
    rows: list[list[Cell]] = []
    for name, each in shares.items():
        rows.append([name, Number(f"{each.count:,} of {each.of:,}"), Number(_percent(each)), _interval(each, ".0%")])
    return Table(title, [heading, "Count", "Share", "95% interval"], rows, note)


def _percent(share: Share) -> str:
    return "n/a" if share.value is None else f"{share.value:.0%}"


def _interval(estimate: Estimate, style: str) -> str:
    return "" if estimate.low is None else f"{estimate.low:{style}} to {estimate.high:{style}}"


def _with_interval(estimate: Estimate, style: str) -> str:
    if estimate.value is None:
        return "n/a"
    return f"{estimate.value:{style}}\n{_interval(estimate, style)}".strip()


def _about(results: Results) -> Iterator[str]:
    yield "The exam favours notes that the readers doubt, so these shares are not a working day's."
    yield "With critic means with every guard: the checkpoint, samples, dry run and arbiter. No message is written."
    if not results.scores[Setup.SETTLE].cost.value:
        yield "The models have no price in PARCELDESK_MODEL_PRICES, so their cost shows as 0."
    yield f"The policy is {results.policy_version}. The label file's SHA-256 is {results.labels.sha256}."
