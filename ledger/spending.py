"""What the models have cost, and how often each agent is overturned."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Subquery, case, func, select, tuple_

from ledger.tables.projections import decisions, model_calls, work_orders
from rules.advice import DecidedBy, Spend
from rules.moves import ANSWERS, OBJECTIONS, AgentStep, AgentVerdict
from rules.terms import Verdict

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
    turns = _turns(since)
    turn = turns.c
    overturned = (turn.answered == 1) & (_by_its_critic(turns, since) | _by_a_person(turns, since))
    sums = (func.sum(turn[name]).label(name) for name in ("calls", "tokens", "cost", "answered"))
    rows = connection.execute(select(turn.step, *sums, _count(overturned).label("overturned")).group_by(turn.step))
    found = {
        row.step: AgentFigures(row.step, int(row.calls), int(row.tokens), row.cost, int(row.answered), row.overturned)
        for row in rows
    }
    return [found[step] for step in AgentStep if step in found]


def _count(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.sum(case((condition, 1), else_=0))


def _turns(since: datetime) -> Subquery:
    """One row for each agent's part in each decision."""
    call = model_calls.c
    said = {"answered": sorted(ANSWERS), "faulty": [AgentVerdict.FAULTY]}
    return (
        select(call.shipment_id, call.version, call.step, _count(~call.shared).label("calls"))
        .add_columns(func.sum(call.tokens).label("tokens"), func.sum(call.cost).label("cost"))
        .add_columns(*(func.max(case((call.verdict.in_(words), 1), else_=0)).label(n) for n, words in said.items()))
        .where(call.recorded_at >= since)
        .group_by(call.shipment_id, call.version, call.step)
        .subquery()
    )


def _by_its_critic(turns: Subquery, since: datetime) -> ColumnElement[bool]:
    call, turn = model_calls.c, turns.c
    criticised = case(*((call.step == critic, agent.value) for agent, critic in _ANSWERS_TO.items()), else_="")
    objections = select(call.shipment_id, call.version, criticised).where(
        call.recorded_at >= since, call.verdict.in_(sorted(OBJECTIONS))
    )
    return tuple_(turn.shipment_id, turn.version, turn.step).in_(objections) | (turn.faulty == 1)


def _by_a_person(turns: Subquery, since: datetime) -> ColumnElement[bool]:
    """Approving a recommendation overturns the agents that argued against it, just as an override can uphold one."""
    call, turn, rulings = model_calls.c, turns.c, _rulings(since)
    ruled_against = (
        select(call.shipment_id, call.version, call.step)
        .join(rulings, (rulings.c.shipment_id == call.shipment_id) & (rulings.c.version == call.version))
        .where(call.step.in_(_DECIDING), call.resolution.is_not(None))
        .group_by(call.shipment_id, call.version, call.step, rulings.c.ruled)
        .having(_count(call.resolution == rulings.c.ruled) == 0)
    )
    return tuple_(turn.shipment_id, turn.version, turn.step).in_(ruled_against)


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
