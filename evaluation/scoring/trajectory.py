"""How the agents got to an answer: which of them ran, where it first went wrong, and what the checks put right."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from evaluation.scoring.grading import Marked, is_same_action
from evaluation.scoring.labels import Label
from evaluation.steps import acted_on
from playbook.vocabulary import Resolution
from rules.advice import DecidedBy, Move
from rules.events import Decided
from rules.trajectory import OBJECTIONS, AgentStep, AgentVerdict

TRIAGE = "triage"
ESCALATION = "escalation"

_WRITERS = {AgentStep.COMMUNICATION, AgentStep.COMMUNICATION_CRITIC}
_PROPOSALS = {AgentVerdict.PROPOSED, AgentVerdict.REPAIRED}
_MALFORMED = {AgentVerdict.INVALID, AgentVerdict.CUT_OFF, AgentVerdict.FAULTY}
_THROWN_OUT = {
    *(AgentVerdict.MISSING_CLAUSE, AgentVerdict.UNSEEN_CLAUSE, AgentVerdict.CONTRADICTION, AgentVerdict.REPEATED),
    AgentVerdict.REVISE,
}
_STOPPED_AT_THE_GATE = {AgentVerdict.INJECTION, AgentVerdict.NO_CLAUSE, AgentVerdict.NO_DATA, AgentVerdict.NO_ACTION}
_CALLS_A_PERSON = {
    *(AgentVerdict.DOUBTED, AgentVerdict.DISAGREED, AgentVerdict.VETOED, AgentVerdict.SPENT),
    *_STOPPED_AT_THE_GATE,
    *OBJECTIONS,
}


def tool_faults(marked: Marked) -> list[str]:
    """Rules and agents that should have run and did not, or ran and should not have."""
    decision, is_exception = marked.row.decision, marked.label.is_exception
    if decision is None:
        return ["No agent saw the exception."] if is_exception else []
    if not is_exception:
        return ["The agents ran on a scan that is no exception."]
    return [fault for fault, is_present in _tool_checks(decision, marked.label).items() if is_present]


def first_wrong_step(marked: Marked) -> str:
    """For a row that does not match its label."""
    decision, label = marked.row.decision, marked.label
    if decision is None or not label.is_exception:
        return TRIAGE
    if not is_same_action(decision.plan, label):
        return _where_the_action_went_wrong(acted_on(decision.trajectory), label)
    if marked.tone_is_right is False:
        return AgentStep.COMMUNICATION
    if not (decision.plan.blocking and decision.opinion.referrals):
        return ESCALATION
    moves = reversed(acted_on(decision.trajectory))
    return next((move.step for move in moves if move.verdict in _CALLS_A_PERSON), ESCALATION)


def bad_steps(marked: Marked) -> int:
    """Agents' answers that were malformed, thrown out by a checkpoint or a critic, or wrong by the label."""
    moves = marked.row.decision.trajectory if marked.row.decision and marked.label.is_exception else ()
    return sum(
        move.verdict in _MALFORMED or _is_wrong(move, marked.label) or _was_thrown_out(after)
        for move, after in _answers(moves)
    )


def _tool_checks(decision: Decided, label: Label) -> dict[str, bool]:
    moves, plan = acted_on(decision.trajectory), decision.plan
    ran = {move.step for move in moves}
    by_model = {move.step for move in moves if move.model}
    excused = any(move.verdict in _STOPPED_AT_THE_GATE | {AgentVerdict.SPENT} for move in moves)
    acted_on_a_model = decision.decided_by is DecidedBy.MODEL and not plan.blocking
    wants_a_locker = label.resolutions == (Resolution.REROUTE_TO_LOCKER,)
    return {
        "The resolution agent did not run.": AgentStep.RESOLUTION not in ran and not excused,
        "No critic saw the model's answer.": acted_on_a_model and AgentStep.CRITIC not in ran,
        "No locker was looked for.": wants_a_locker and not plan.lockers and "L1" not in plan.clauses,
        "A model was called on an injection.": _reads_an_injection(decision) and bool(by_model),
        "A message was written while a person has to decide.": plan.blocking and not by_model.isdisjoint(_WRITERS),
        "The arbiter ran with no disagreement.": AgentStep.ARBITER in ran and not plan.blocking,
    }


def _reads_an_injection(decision: Decided) -> bool:
    return decision.exception is not None and decision.exception.reading.facts.injection


def _where_the_action_went_wrong(moves: Sequence[Move], label: Label) -> str:
    """The critic, if it sent back a right answer. The dry run, if the table overruled one."""
    wrong = [_is_wrong(move, label) for move in moves if move.verdict in _PROPOSALS and "resolution" in move.findings]
    if not wrong or wrong[0] or not label.resolutions:
        return AgentStep.RESOLUTION
    if not any(wrong):
        return AgentStep.DRY_RUN
    return AgentStep.CRITIC if any(move.verdict == AgentVerdict.REVISE for move in moves) else AgentStep.CHECKPOINT


def _answers(moves: Sequence[Move]) -> Iterator[tuple[Move, Sequence[Move]]]:
    """Each answer, with the moves that checked it."""
    answering = _PROPOSALS | _MALFORMED | {AgentVerdict.DRAFTED}
    starts = [place for place, move in enumerate(moves) if move.verdict in answering]
    return ((moves[start], moves[start + 1 : end]) for start, end in zip_longest(starts, starts[1:]))


def _is_wrong(move: Move, label: Label) -> bool:
    proposed = move.findings.get("resolution")
    return bool(proposed and label.resolutions) and proposed not in label.resolutions


def _was_thrown_out(checks: Sequence[Move]) -> bool:
    return any(move.verdict in _THROWN_OUT for move in checks)
