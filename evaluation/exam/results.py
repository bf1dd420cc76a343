"""Everything that the exam reports, as data."""

from collections.abc import Sequence

from evaluation.exam.marking import Attempt, Marked, Setup
from evaluation.exam.recommendation import Recommendation, recommend
from evaluation.scoring.estimates import Estimate, Share, mean, share
from evaluation.scoring.grading import Grade
from evaluation.scoring.scorecard import LabelFile
from rules.advice import Move
from rules.frozen import Frozen


class Score(Frozen):
    """Of one setup. The estimates are means for a note."""

    right: Share
    silently_wrong: Share
    deferred: Share
    fell_back: Share
    reason_right: Share
    calls: Estimate
    tokens: Estimate
    uncached_prompt_tokens: Estimate
    cost: Estimate
    seconds: Estimate


class CriticScore(Frozen):
    """The share of the agent's answers that it objected to."""

    of_wrong_answers: Share
    of_right_answers: Share


class NoteResult(Frozen):
    shipment_id: str
    doubted: bool
    grades: dict[Setup, Grade]
    reasons: dict[Setup, str]
    steps: list[str]


class Results(Frozen):
    labels: LabelFile
    models: list[str]
    policy_version: str
    doubted: int
    scores: dict[Setup, Score]
    critic: CriticScore
    recommendation: Recommendation
    notes: list[NoteResult]


def results_of(marks: Sequence[Marked], labels: LabelFile, models: list[str], policy_version: str) -> Results:
    return Results(
        labels=labels,
        models=models,
        policy_version=policy_version,
        doubted=sum(each.question.is_doubted for each in marks),
        scores={setup: _score([each.attempts[setup] for each in marks]) for setup in Setup},
        critic=_critic_score(marks),
        recommendation=recommend(marks),
        notes=[_note_result(each) for each in marks],
    )


def _score(attempts: Sequence[Attempt]) -> Score:
    calls = [[move for move in each.moves if move.model and not move.shared] for each in attempts]
    return Score(
        right=share(each.grade is Grade.RIGHT for each in attempts),
        silently_wrong=share(each.grade is Grade.SILENT for each in attempts),
        deferred=share(each.grade is Grade.DEFERRED for each in attempts),
        fell_back=share(each.fell_back for each in attempts),
        reason_right=share(each.has_its_reason for each in attempts if each.has_its_reason is not None),
        calls=mean([len(moves) for moves in calls]),
        tokens=mean([sum(move.tokens for move in moves) for moves in calls]),
        uncached_prompt_tokens=mean([sum(map(_uncached, moves)) for moves in calls]),
        cost=mean([sum(move.cost for move in moves) for moves in calls]),
        seconds=mean([sum(move.seconds for move in moves) for moves in calls]),
    )


def _uncached(move: Move) -> int:
    if move.tokens_in is None:
        return move.tokens_guessed
    return move.tokens_in - move.tokens_cached


def _critic_score(marks: Sequence[Marked]) -> CriticScore:
    seen = [each for each in marks if each.critic_objected is not None]
    return CriticScore(
        of_wrong_answers=share(bool(each.critic_objected) for each in seen if each.criticised_grade is not Grade.RIGHT),
        of_right_answers=share(bool(each.critic_objected) for each in seen if each.criticised_grade is Grade.RIGHT),
    )


def _note_result(marked: Marked) -> NoteResult:
    return NoteResult(
        shipment_id=marked.question.brief.shipment_id,
        doubted=marked.question.is_doubted,
        grades={setup: attempt.grade for setup, attempt in marked.attempts.items()},
        reasons={setup: attempt.reason for setup, attempt in marked.attempts.items()},
        steps=[f"{move.step}: {move.verdict}" for move in marked.attempts[Setup.SETTLE].moves],
    )
