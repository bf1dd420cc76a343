"""Events in a dispatcher's words, for `explain` and the inbox's timeline."""

from collections.abc import Iterable
from typing import NamedTuple

from playbook.vocabulary import Outcome
from rules import events as e
from rules.advice import DecidedBy
from rules.facts import Facts
from rules.policy.plan import Disposition, Referral


class Telling(NamedTuple):
    headline: str
    quote: str | None = None  # someone's own words, if they have not been erased


def words(name: str) -> str:
    return name.replace("_", " ").lower()


def disposition_in_words(disposition: Disposition) -> str:
    place = f" {disposition.locker_id}" if disposition.locker_id else ""
    steps = f" ({', '.join(map(words, disposition.steps))})" if disposition.steps else ""
    return f"{disposition.resolution}{place}{steps}"


def referrals_in_words(referrals: Iterable[Referral]) -> str:
    return ", ".join(dict.fromkeys(words(referral.trigger) for referral in referrals))


def facts_in_words(facts: Facts) -> list[str]:
    said = facts.model_dump(exclude_defaults=True)
    if facts.delay_hours is not None:
        said["delayed"] = f"{said.pop('delay_hours'):g} h"
    elif facts.delayed:
        said["delayed"] = "length unknown"
    return [words(name) if value is True else f"{words(name)}: {words(value)}" for name, value in said.items()]


def tell(event: e.Event) -> Telling:
    texts = event.texts or {}
    quotes = (texts.get(name) for name in ("note", "reply", "comment", "reason", "details"))
    if isinstance(event, e.MessageDrafted):
        return Telling(f"{event.channel} drafted, {words(event.tone)}", texts.get(event.channel.lower()))
    return Telling(_headline(event), next(filter(None, quotes), None))


def _headline(event: e.Event) -> str:
    match event:
        case e.ScanRecorded():
            return f"Scanned {event.status}" + ("" if event.outcome is Outcome.ROUTINE else f" ({event.outcome})")
        case e.CaseOpened():
            return f"Case opened; the customer had {event.history} before it"
        case e.CaseClosed():
            return f"Case closed: {event.ending}"
        case e.ExceptionRaised():
            return f"Read as {event.priority}: {', '.join(facts_in_words(event.reading.facts)) or 'nothing clear'}"
        case e.Decided():
            who = f"the {event.decided_by}" if event.decided_by is not DecidedBy.PERSON else "a person"
            return f"{'Recommended' if event.plan.blocking else 'Decided'} by {who}: {disposition_in_words(event.plan)}"
        case e.SlotReserved() | e.SlotReleased():
            return f"{words(event.name).capitalize()} in {event.locker_id}"
        case e.ActionRequested():
            details = [event.kind, event.locker_id, event.amount and f"{event.amount:g}", event.by and f"by {event.by}"]
            return f"Dispatch asked to {' '.join(str(detail) for detail in details if detail)}"
        case e.ActionSettled():
            return f"Action {event.status}"
        case e.MessageMoved():
            return f"{event.channel} {words(event.status)}" + (f": {event.reason}" if event.reason else "")
        case e.ReplyReceived():
            return f"The customer replied: {words(event.choice or event.kind)}"
        case e.TimerSet():
            return f"{words(event.timer).capitalize()} deadline set for {event.due_at:%Y-%m-%d %H:%M} UTC"
        case e.TimerCancelled() | e.TimerFired():
            return (
                f"{words(event.timer).capitalize()} deadline {'passed' if type(event) is e.TimerFired else 'cancelled'}"
            )
        case e.WorkOrderRaised():
            return f"Work order, {event.priority}: {referrals_in_words(event.referrals)}"
        case e.WorkOrderAssigned():
            return f"{event.by} assigned the work order to {event.assignee or 'nobody'}"
        case e.WorkOrderSnoozed():
            return f"{event.by} {'snoozed' if event.until else 'woke'} the work order"
        case e.Commented():
            return f"{event.by} commented"
        case e.WorkOrderClosed():
            return f"Work order {event.verdict}" + (f" by {event.by}" if event.by else "")
    return words(event.name).capitalize()
