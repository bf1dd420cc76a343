"""A case's decisions, each with the rulings on it and what dispatch answered."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rules import events as e
from rules.terms import ActionStatus, Verdict

_SETS_A_COURSE = (Verdict.APPROVED, Verdict.OVERRIDDEN)


@dataclass
class AskedOfDispatch:
    request: e.ActionRequested
    status: ActionStatus = ActionStatus.REQUESTED
    reason: str | None = None  # in dispatch's words


@dataclass
class DecisionShown:
    decided: e.Decided | None  # None for what happened before any decision, or with none
    ruling: e.WorkOrderClosed | None = None  # the one that made this decision
    actions: list[AskedOfDispatch] = field(default_factory=list)
    closings: list[e.WorkOrderClosed] = field(default_factory=list)  # later ones, which set no new course


def decisions_in(events: Iterable[e.Event]) -> list[DecisionShown]:
    """Newest first."""
    shown = [DecisionShown(None)]
    actions: dict[str, AskedOfDispatch] = {}
    ruling = None
    for event in events:
        match event:
            case e.WorkOrderClosed() if event.verdict in _SETS_A_COURSE:
                ruling = event
            case e.WorkOrderClosed():
                shown[-1].closings.append(event)
            case e.Decided() if ruling or event.plan.blocking or not event.plan.carries_on:
                shown.append(DecisionShown(event, ruling))
                ruling = None
            case e.ActionRequested():
                actions[event.action_id] = AskedOfDispatch(event)
                shown[-1].actions.append(actions[event.action_id])
            case e.ActionSettled() if event.action_id in actions:
                actions[event.action_id].status = event.status
                actions[event.action_id].reason = (event.texts or {}).get("reason")
    return [each for each in reversed(shown) if each.decided or each.actions or each.closings]
