"""The calls made for one exception: budgeted, shared with equal ones, repaired, and written down."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple

from agents.budget import CHEAP_MODEL_FROM, DailyBudget, Limit, added
from agents.calls import CHARACTERS_PER_TOKEN, M, Model, Reply, Task
from agents.prompting import version_of
from agents.provider import OUTAGES, Provider
from agents.repair import Invalid, parse, repair_task
from agents.sharing import Shared
from rules.advice import Move, Spend
from rules.trajectory import ANSWERS, AgentStep, AgentVerdict

ANSWER_SECONDS = 3_600
MAX_REASONING = 600
_LEAST_SAMPLING_TEMPERATURE = 0.7


class NoAnswerError(Exception):
    """The trajectory says why."""


class BudgetSpentError(Exception):
    pass


def _lifetime(replies: list[Reply]) -> float:
    return 0 if replies[-1].failure in OUTAGES else ANSWER_SECONDS


@dataclass(frozen=True)
class Models:
    """What all cases have in common."""

    provider: Provider
    cheap: Model
    strong: Model
    case_limit: Limit
    daily: DailyBudget
    answers: Shared[list[Reply]] = field(default_factory=lambda: Shared(_lifetime))


class _Consulted(NamedTuple, Generic[M]):
    answer: M | AgentVerdict  # or why there is none
    moves: list[Move]  # if there is an answer, the last is its own
    spend: Spend


Describe = Callable[[M], tuple[AgentVerdict, dict[str, Any], str]]  # an answer's verdict, findings and reasoning


class CaseCalls:
    def __init__(self, models: Models, spent: Spend) -> None:
        self._models = models
        self._spent = spent
        self.moves: list[Move] = []
        self.reasoning: list[str] = []

    @property
    def was_answered(self) -> bool:
        return any(move.verdict in ANSWERS for move in self.moves)

    def note(self, step: AgentStep, verdict: AgentVerdict, **findings: Any) -> None:
        self.moves.append(Move(step=step, verdict=verdict, findings=findings))
        self.reasoning.append("")

    def ask(self, task: Task[M], describe: Describe[M], strong: bool = False) -> M:
        """The answer's move is then the last one."""
        answer = self._enter(self._consult(self._model(strong), task), describe)
        if isinstance(answer, AgentVerdict):
            raise NoAnswerError
        return answer

    def sample(self, task: Task[M], count: int, describe: Describe[M]) -> Sequence[M | AgentVerdict]:
        model = self._model(strong=False)
        if model.temperature is not None:
            model = model._replace(temperature=max(model.temperature, _LEAST_SAMPLING_TEMPERATURE))
        with ThreadPoolExecutor(count) as pool:
            samples = list(pool.map(lambda draw: self._consult(model, task._replace(draw=draw)), range(count)))
        return [self._enter(sample, describe) for sample in samples]

    def _model(self, strong: bool) -> Model:
        models = self._models
        share = models.case_limit.share(self._spent)
        if share >= 1:
            self.note(AgentStep.BUDGET, AgentVerdict.SPENT, share=round(share, 2))
            raise BudgetSpentError
        if strong and share >= CHEAP_MODEL_FROM and models.strong != models.cheap:
            self.note(AgentStep.BUDGET, AgentVerdict.CHEAP_MODEL, share=round(share, 2))
            return models.cheap
        return models.strong if strong else models.cheap

    def _enter(self, consulted: _Consulted[M], describe: Describe[M]) -> M | AgentVerdict:
        self._spent = added(self._spent, consulted.spend)
        self.moves += consulted.moves
        self.reasoning += [""] * len(consulted.moves)
        if not isinstance(consulted.answer, AgentVerdict):
            verdict, findings, reasoning = describe(consulted.answer)
            self.moves[-1] = self.moves[-1].but(verdict=verdict, findings=findings)
            self.reasoning[-1] = " ".join(reasoning.split())[:MAX_REASONING]
        return consulted.answer

    def _consult(self, model: Model, task: Task[M]) -> _Consulted[M]:
        """Samples run this at once, so it changes nothing of the case."""
        answer, moves, spend = self._call(model, task)
        if not isinstance(answer, Invalid):
            return _Consulted(answer, moves, spend)
        mended, repairs, extra = self._call(self._models.cheap, repair_task(task, answer))
        if isinstance(mended, Invalid | AgentVerdict):
            why = AgentVerdict.INVALID if isinstance(mended, Invalid) else mended
            return _Consulted(why, [*moves, *repairs], added(spend, extra))
        repairs[-1] = repairs[-1].but(verdict=AgentVerdict.REPAIRED)
        return _Consulted(mended, [*moves, *repairs, _free(moves[-1])], added(spend, extra))

    def _call(self, model: Model, task: Task[M]) -> tuple[M | Invalid | AgentVerdict, list[Move], Spend]:
        models = self._models
        replies, shared = models.answers.get((model, task), lambda: models.provider.call(model, task))
        answer = replies[-1].failure or parse(task.answer, replies[-1].text)
        moves = [_move(model, task, reply) for reply in replies]
        if shared:
            return answer, [_free(moves[-1])], Spend()
        spend = Spend(tokens=sum(move.tokens for move in moves), cost=sum(move.cost for move in moves))
        models.daily.charge(spend)
        return answer, moves, spend


def _move(model: Model, task: Task[Any], reply: Reply) -> Move:
    if reply.failure is AgentVerdict.BREAKER_OPEN:
        return Move(step=task.name, verdict=reply.failure)
    tokens_in, tokens_out = _tokens(task, reply)
    return Move(
        step=task.name,
        verdict=reply.failure or AgentVerdict.INVALID,  # until it has been read
        model=model.name,
        prompt_version=version_of(task.instructions),
        tokens_in=reply.tokens_in,
        tokens_out=reply.tokens_out,
        tokens_guessed=tokens_in + tokens_out - (reply.tokens_in or 0) - (reply.tokens_out or 0),
        tokens_cached=min(reply.cached, tokens_in),
        cost=model.price.of(tokens_in, tokens_out, reply.cached),
        seconds=reply.seconds,
    )


def _free(move: Move) -> Move:
    return move.but(tokens_in=0, tokens_out=0, tokens_cached=0, tokens_guessed=0, cost=0.0, seconds=0.0, shared=True)


def _tokens(task: Task[Any], reply: Reply) -> tuple[int, int]:
    """Where the server did not say, the budget goes by the length of the text."""
    tokens_in = task.size if reply.tokens_in is None else reply.tokens_in
    tokens_out = len(reply.text) // CHARACTERS_PER_TOKEN if reply.tokens_out is None else reply.tokens_out
    return tokens_in, tokens_out
