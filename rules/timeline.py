"""Events in a dispatcher's words, for `explain` and the inbox's timeline."""

from collections.abc import Iterable
from datetime import UTC, date, tzinfo
from typing import NamedTuple

from playbook.vocabulary import ActionKind, Outcome, Status, Step
from rules import events as e
from rules.advice import DecidedBy
from rules.facts import Facts
from rules.instructions import Directions, Instruction
from rules.labels import label
from rules.labels import words as words
from rules.policy.plan import Disposition, Referral
from rules.terms import ActionStatus, ReplyKind, Timer, Verdict

_DECIDERS = {
    DecidedBy.RULES: "the policy",
    DecidedBy.MODEL: "the agents",
    DecidedBy.FALLBACK: "the policy, with no model to ask",
    DecidedBy.PERSON: "a person",
    DecidedBy.CUSTOMER: "the customer",
    DecidedBy.DEADLINE: "a deadline",
}
_ACTIONS = {
    ActionKind.REDELIVER: "redeliver",
    ActionKind.HOLD: "hold it",
    ActionKind.REROUTE: "take it to",
    ActionKind.REPLACE: "send a replacement",
    ActionKind.RETURN: "return it",
    ActionKind.CREDIT: "credit",
}
_ANSWERS = {
    ActionStatus.REQUESTED: "Dispatch has not answered yet",
    ActionStatus.ACCEPTED: "Dispatch accepted",
    ActionStatus.RECORDED: "Action recorded, with no dispatch webhook to send it to",
    ActionStatus.REFUSED: "Dispatch refused",
    ActionStatus.WITHDRAWN: "Action withdrawn before dispatch had it",
}
_DEADLINES = {
    Timer.ANSWER: "the customer's answer",
    Timer.LOCKER_PICKUP: "collection from the locker",
    Timer.DEPOT_HOLD: "the hold at the depot",
    Timer.WORK_ORDER: "the work order",
    Timer.STALL: "the next scan",
    Timer.HOLD_REVIEW: "another look at the hold",
    Timer.PICKUP_POINT: "collection from the pickup point",
    Timer.STILL_WAITING: "the parcel to move on",
    Timer.PROMISED_DAY: "the promised delivery",
    Timer.REPLACEMENT: "the replacement's first scan",
    Timer.ABANDON: "giving the parcel up",
}
_REPLIES = {
    ReplyKind.UNCLEAR: "not all of it was understood",
    ReplyKind.INSTRUCTION: "a request",
    ReplyKind.AUTOMATIC: "an automatic reply",
}
_ASKED_FOR = {
    "address": "a new address",
    "details": "directions for the driver",
    "safe_place": "a safe place",
    "neighbour": "it to be left with a neighbour",
    "release": "delivery to the door",
    "locker": "a locker",
    "locker_id": "a locker",
    "collect": "collection at the depot",
    "hold": "a hold",
    "send_back": "a return",
    "replace": "a replacement",
    "credit": "a credit",
    "message": "a message of their own",
    "strike_attempt": "an attempt to be struck",
    "delivered": "it to be marked as delivered",
}
_PART_OF_A_HOLD = (Step.HOLD_AT_DEPOT, Step.ASK_CUSTOMER)


class Telling(NamedTuple):
    headline: str
    quote: str | None = None  # someone's own words, if they have not been erased


def decider(by: DecidedBy) -> str:
    return _DECIDERS[by]


def disposition_title(disposition: Disposition) -> str:
    if disposition.holds and disposition.asks:
        return "Hold and ask the customer"
    if disposition.holds:
        return "Hold at the depot"
    if disposition.locker_id:
        return f"Send to locker {disposition.locker_id}"
    return label(disposition.resolution)


def further_steps(disposition: Disposition) -> str:
    """Those that its title does not name."""
    named = _PART_OF_A_HOLD if disposition.holds else ()
    return ", ".join(words(step) for step in disposition.steps if step not in named)


def action_in_words(action: e.ActionRequested, currency: str = "") -> str:
    parts = [_ACTIONS[action.kind]]
    if action.locker_id:
        parts.append(action.locker_id)
    if action.amount:
        parts.append(f"{currency}{action.amount:g}")
    if action.by and action.kind not in (ActionKind.HOLD, ActionKind.REROUTE):
        parts.append(f"by {day_in_words(action.by)}")
    if action.steps:
        parts.append(f"({', '.join(map(words, action.steps))})")
    if action.withdraws:
        parts.append("in place of what it was asked before")
    return " ".join(parts)


def answer_in_words(status: ActionStatus) -> str:
    return _ANSWERS[status]


def disposition_in_words(disposition: Disposition) -> str:
    """With the resolution's own code, as records give it."""
    place = f" {disposition.locker_id}" if disposition.locker_id else ""
    steps = f" ({', '.join(map(words, disposition.steps))})" if disposition.steps else ""
    return f"{disposition.resolution}{place}{steps}"


def referrals_in_words(referrals: Iterable[Referral]) -> str:
    return ", ".join(dict.fromkeys(words(referral.trigger) for referral in referrals))


def facts_in_words(facts: Facts) -> list[str]:
    """The reasons come first. Then only what they do not already say."""
    said = [words(reason) for reason in facts.reasons]
    details = facts.model_dump(exclude_defaults=True, exclude={"reasons", "day", "delay_hours", "from_a_carrier"})
    if not said:
        said = [_fact_in_words(name, value) for name, value in details.items()]
    if facts.delay_hours is not None:
        said.append(f"{facts.delay_hours:g} h late")
    elif facts.delayed:
        said.append("length unknown")
    if facts.day:
        said.append(f"for {day_in_words(facts.day)}")
    return said


def _fact_in_words(name: str, value: object) -> str:
    if value is True:
        return words(name)
    if name == "damage":
        return f"{value} damage"
    return f"{words(name)}: {words(str(value))}"


def day_in_words(day: date) -> str:
    return f"{day:%a %b} {day.day}"


def instruction_in_words(event: e.InstructionGiven) -> str:
    asked = [_ASKED_FOR.get(name) or words(name) for name in event.asks_for if name != "day"]
    if event.day:
        asked.insert(0, f"delivery on {day_in_words(event.day)}")
    return ", ".join(dict.fromkeys(asked))


def tell(event: e.Event, zone: tzinfo = UTC) -> Telling:
    return Telling(_headline(event, zone), _quote(event))


def _quote(event: e.Event) -> str | None:
    texts = event.texts or {}
    if isinstance(event, e.MessageDrafted):
        return texts.get(event.channel.lower())
    if isinstance(event, e.InstructionGiven) and "instruction" in texts:
        given = Instruction.model_validate_json(texts["instruction"])
        said = (Directions().changed_by(given).for_dispatch(), texts.get("reason"))
        return "\n".join(filter(None, said)) or None
    quotes = (texts.get(name) for name in ("note", "reply", "comment", "reason", "details"))
    return next(filter(None, quotes), None)


def _scanned(status: Status) -> str:
    return "Scanned" if status is Status.SCANNED else f"Scanned: {words(status)}"


def _headline(event: e.Event, zone: tzinfo) -> str:
    match event:
        case e.ScanRecorded(status=Status.SCANNED, outcome=Outcome.ROUTINE):
            return "Scanned"
        case e.ScanRecorded(outcome=Outcome.ROUTINE):
            return _scanned(event.status)
        case e.ScanRecorded(status=Status.EXCEPTION, outcome=Outcome.EXCEPTION):
            return _scanned(event.status)
        case e.ScanRecorded():
            return f"{_scanned(event.status)} ({event.outcome})"
        case e.CaseOpened():
            return f"Case opened; the customer had {event.history} before it"
        case e.CaseClosed():
            return f"Case closed: {event.write_off or event.ending}"
        case e.MessageDrafted():
            return f"{label(event.channel)} drafted, {words(event.tone)}"
        case e.InstructionGiven(waits=True):
            return f"The customer asked for {instruction_in_words(event)}, which a person has to confirm"
        case e.InstructionGiven():
            return f"{event.by or 'The customer'} asked for {instruction_in_words(event)}"
        case e.AttemptStruck():
            return f"{event.by} struck an attempt from the count"
        case e.ReasonGiven():
            return f"{event.by} gave the reason: {words(event.reason)}"
        case e.IncidentChanged():
            return f"Incident {event.stage}, to {day_in_words(event.until)}" + (f", by {event.by}" if event.by else "")
        case e.ArrivedForPickup():
            return f"Ready to collect until {day_in_words(event.by)}" if event.by else "Ready to collect"
        case e.TurnedRound():
            return "On its way back to the sender"
        case e.Abandoned():
            return "Given up, after too long with no scan"
        case e.ExceptionRaised():
            return f"Read as {event.priority}: {', '.join(facts_in_words(event.reading.facts)) or 'nothing clear'}"
        case e.Decided():
            verb = "Recommended" if event.plan.blocking else "Decided"
            return f"{verb} by {decider(event.decided_by)}: {disposition_title(event.plan)}"
        case e.SlotReserved() | e.SlotReleased():
            return f"{words(event.name).capitalize()} in {event.locker_id}"
        case e.ActionRequested():
            return f"Dispatch asked to {action_in_words(event)}"
        case e.ActionSettled():
            return answer_in_words(event.status)
        case e.MessageMoved():
            return f"{label(event.channel)} {words(event.status)}" + (f": {event.reason}" if event.reason else "")
        case e.ReplyReceived():
            return f"The customer replied: {_REPLIES.get(event.kind) or words(event.choice or event.kind)}"
        case e.TimerSet():
            due = event.due_at.astimezone(zone)
            return f"Deadline set for {_deadline(event.timer)}: {due:%b} {due.day}, {due:%H:%M %Z}"
        case e.TimerCancelled():
            return f"Deadline cancelled for {_deadline(event.timer)}"
        case e.TimerFired():
            return f"Deadline passed for {_deadline(event.timer)}"
        case e.WorkOrderRaised():
            reasons = dict.fromkeys(label(referral.trigger) for referral in event.referrals)
            return f"Work order, {event.priority}: {'; '.join(reasons)}"
        case e.WorkOrderAssigned():
            return f"{event.by} assigned the work order to {event.assignee or 'nobody'}"
        case e.WorkOrderSnoozed():
            return f"{event.by} {'snoozed' if event.until else 'woke'} the work order"
        case e.Commented():
            return f"{event.by} commented"
        case e.WorkOrderClosed(verdict=Verdict.OVERTAKEN):
            return "Work order closed, as it is no longer needed"
        case e.WorkOrderClosed():
            return f"Work order {event.verdict}" + (f" by {event.by}" if event.by else "")
    return words(event.name).capitalize()


def _deadline(timer: Timer) -> str:
    return _DEADLINES.get(timer) or words(timer)
