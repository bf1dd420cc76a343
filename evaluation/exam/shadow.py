"""What a model in shadow would have done, against what people then ruled."""

from collections.abc import Iterable

from evaluation.scoring.estimates import Share, share
from evaluation.scoring.rulings import History, rulings_in
from playbook.vocabulary import Oversight, Resolution
from rules.advice import DecidedBy, Move
from rules.events import Decided
from rules.frozen import Frozen
from rules.trajectory import AgentStep


class ShadowScore(Frozen):
    fell_back: Share  # of all the exceptions that it shadowed
    # Of those that the readers decided without a person.
    would_have_changed: Share
    would_have_deferred: Share
    # Of those that a person ruled on.
    readers_as_ruled: Share
    model_as_ruled: Share
    would_have_settled: Share
    settled_as_ruled: Share  # of those that it would have settled


def shadow_score(decisions: Iterable[Decided], ruled: Iterable[History]) -> ShadowScore:
    shadowed = [(decision.plan, move) for decision in decisions if (move := _shadow_in(decision))]
    automatic = [(plan, move) for plan, move in shadowed if not plan.blocking]
    readers_agree, model_agrees, settled, settled_rightly = [], [], [], []
    for history in ruled:
        for _, decision, ruling in rulings_in(history):
            move = _shadow_in(decision)
            if move is None:
                continue
            # A dismissal says that nothing was wrong.
            resolution = ruling.resolution
            if resolution is Resolution.NOT_APPLICABLE:
                resolution = Resolution.PROCEED
            agrees = move.findings["resolution"] == resolution
            readers_agree.append(decision.plan.resolution is resolution)
            model_agrees.append(agrees)
            settled.append(decision.plan.blocking and not _defers(move))
            if settled[-1]:
                settled_rightly.append(agrees)
    return ShadowScore(
        fell_back=share(move.findings["decided_by"] == DecidedBy.FALLBACK for _, move in shadowed),
        would_have_changed=share(
            move.findings["resolution"] != plan.resolution and not _defers(move) for plan, move in automatic
        ),
        would_have_deferred=share(_defers(move) for _, move in automatic),
        readers_as_ruled=share(readers_agree),
        model_as_ruled=share(model_agrees),
        would_have_settled=share(settled),
        settled_as_ruled=share(settled_rightly),
    )


def _shadow_in(decision: Decided) -> Move | None:
    return next((move for move in decision.trajectory if move.step == AgentStep.SHADOW), None)


def _defers(move: Move) -> bool:
    return move.findings["person"] == Oversight.DECIDES
