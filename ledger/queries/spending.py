"""What the models have cost, and how often each agent is overturned."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, Subquery, case, exists, func, select, union

from ledger.tables.projections import decisions, model_calls, work_orders
from rules.advice import DecidedBy, Spend
from rules.terms import Verdict
from rules.trajectory import OBJECTIONS, AgentStep, AgentVerdict

WARNING_RATE = 0.4

_ANSWERS_TO = {AgentStep.RESOLUTION: AgentStep.CRITIC, AgentStep.COMMUNICATION: AgentStep.COMMUNICATION_CRITIC}
_DECIDING = (AgentStep.RESOLUTION, AgentStep.CRITIC, AgentStep.ARBITER)
_ADVISED = (DecidedBy.RULES, DecidedBy.MODEL, DecidedBy.FALLBACK)
_RULINGS = (Verdict.APPROVED, Verdict.OVERRIDDEN, Verdict.DISMISSED)


class AgentFigures(NamedTuple):
    agent: str
    calls: int  # failed ones included
    tokens: int
    cost: float
    answers: int  # decisions in which it answered
    overturned: int  # of those, by its critic or by a person

    @property
    def overturn_rate(self) -> float:
        return self.overturned / self.answers if self.answers else 0

    @property
    def warning(self) -> bool:
        return self.overturn_rate > WARNING_RATE


def spent_since(connection: Connection, since: datetime) -> Spend:
    totals = select(func.sum(model_calls.c.tokens), func.sum(model_calls.c.cost))
    tokens, cost = connection.execute(totals.where(model_calls.c.recorded_at >= since)).one()
    return Spend(tokens=tokens or 0, cost=cost or 0)


def agent_figures(connection: Connection, since: datetime) -> list[AgentFigures]:
    """One for each agent that was asked anything, in the order that they work."""
    call = model_calls.c
    sums = (_count(~call.shared), func.sum(call.tokens), func.sum(call.cost), _count(call.first_answer))
    rows = connection.execute(select(call.step, *sums).where(_made_since(since, AgentStep)).group_by(call.step)).all()
    overturned = dict(connection.execute(_overturned(since)).all())
    found = {
        step: AgentFigures(step, int(calls), int(tokens), cost, int(answers), overturned.get(step, 0))
        for step, calls, tokens, cost, answers in rows
    }
    return [found[step] for step in AgentStep if step in found]


def _count(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.count().filter(condition)


def _made_since(since: datetime, steps: Iterable[AgentStep]) -> ColumnElement[bool]:
    return model_calls.c.step.in_(list(steps)) & (model_calls.c.recorded_at >= since)


def _overturned(since: datetime) -> Select[str, int]:
    """Each part selects turns: a shipment, a decision's version and a step."""
    call = model_calls.c
    faulty = select(call.shipment_id, call.version, call.step).where(
        _made_since(since, [AgentStep.COMMUNICATION]), call.verdict == AgentVerdict.FAULTY
    )
    turns = union(faulty, _by_its_critic(since), _by_a_person(since)).subquery()
    its_answer = exists().where(
        *(call[name] == turns.c[name] for name in ("shipment_id", "version", "step")), call.first_answer
    )
    return select(turns.c.step, func.count()).where(its_answer).group_by(turns.c.step)


def _by_its_critic(since: datetime) -> Select[*tuple[Any, ...]]:
    call = model_calls.c
    criticised = case(*((call.step == critic, agent.value) for agent, critic in _ANSWERS_TO.items()), else_="")
    return select(call.shipment_id, call.version, criticised).where(
        _made_since(since, _ANSWERS_TO.values()), call.verdict.in_(sorted(OBJECTIONS))
    )


def _by_a_person(since: datetime) -> Select[*tuple[Any, ...]]:
    """Approving a recommendation overturns the agents that argued against it, just as an override can uphold one."""
    call, rulings = model_calls.c, _rulings(since)
    return (
        select(call.shipment_id, call.version, call.step)
        .join(rulings, (rulings.c.shipment_id == call.shipment_id) & (rulings.c.version == call.version))
        .where(call.resolution.is_not(None))
        .group_by(call.shipment_id, call.version, call.step, rulings.c.ruled)
        .having(call.step.in_(_DECIDING), func.min(call.recorded_at) >= since)
        .having(_count(call.resolution == rulings.c.ruled) == 0)
    )


def _rulings(since: datetime) -> Subquery:
    """Each resolution that a person chose, with the last decision on an exception before it."""
    order, decision = work_orders.c, decisions.c
    return (
        select(order.shipment_id, order.ruled, func.max(decision.version).label("version"))
        .join_from(work_orders, decisions, order.shipment_id == decision.shipment_id)
        .where(order.closed_at >= since, order.verdict.in_(_RULINGS), order.case_id == decision.case_id)
        .where(decision.recorded_at <= order.closed_at, decision.decided_by.in_(_ADVISED))
        .group_by(order.order_id, order.shipment_id, order.ruled)
        .subquery()
    )
