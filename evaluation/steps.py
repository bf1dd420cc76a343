"""What a recorded trajectory shows of the agents' work."""

from collections.abc import Sequence

from rules.advice import Move
from rules.events import Decided
from rules.trajectory import OBJECTIONS, AgentStep


def doubt_is_the_readers(trajectory: Sequence[Move]) -> bool:
    """It came from the local note readers, and not from sampling a model."""
    trajectory = acted_on(trajectory)
    gated = any(move.step == AgentStep.UNCERTAINTY for move in trajectory)
    return gated and not any(move.model for move in trajectory)


def acted_on(trajectory: Sequence[Move]) -> Sequence[Move]:
    """Without the work of a model in shadow, which comes between the gate and the tables' own steps."""
    for place, move in enumerate(trajectory):
        if move.step == AgentStep.SHADOW:
            return (trajectory[0], *trajectory[place + 1 :])
    return trajectory


def disputed_clauses(decision: Decided) -> set[str]:
    """Those that the critic named in objecting, or else the ones that the decision rests on. Wording is left out."""
    objections = [move for move in decision.trajectory if move.step == AgentStep.CRITIC and move.verdict in OBJECTIONS]
    cited = (move.findings.get("clauses") for move in objections)
    named = {str(clause) for clauses in cited if isinstance(clauses, list) for clause in clauses}
    return named or (set(decision.plan.clauses) if objections else set())
