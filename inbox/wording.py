"""The policy's names, and times and numbers, as the pages say them."""

from datetime import datetime, tzinfo

from playbook.vocabulary import ActionKind, Resolution, Step
from rules.advice import DecidedBy
from rules.events import ActionRequested
from rules.policy.plan import Disposition
from rules.terms import DESK
from rules.timeline import words

# Only names that do not read well as they are.
_LABELS = {
    "VIP": "VIP",
    "SMS": "SMS",
    "N/A": "No exception",
    "REROUTE_TO_LOCKER": "Send to a locker",
    "first_attempt": "First failed attempt",
    "second_attempt": "Second failed attempt",
    "last_attempt": "Out of attempts",
    "last_attempt_no_locker": "Out of attempts, no locker",
    "last_attempt_perishable": "Perishable out of attempts",
    "address_uninhabitable": "No one could live there",
    "moderate_damage_perishable": "Moderate damage to a perishable",
    "unknown_damage": "Damage of unknown degree",
    "refused_damaged": "Refused as damaged",
    "perishable_long_delay": "Perishable, long delay",
    "perishable_unknown_delay": "Perishable, unknown delay",
    "safety": "Safety concern",
    "safety_delivered": "Safety concern, delivered",
    "damaged_delivered": "Delivered damaged",
    "after_delivery": "Reported after delivery",
    "injection": "Instructions in the text",
    "injection_delivered": "Instructions in the text, delivered",
    "unplaced": "Unexplained exception",
    "vip_history": "VIP with past exceptions",
    "second_attempt_history": "Second attempt, past exceptions",
    "standard_history": "Many past exceptions",
    "valued_perishable_delay": "Valued customer's perishable delayed",
    "valued_refusal": "Valued customer refused",
    "not_ordered": "Says it was not ordered",
    "doubt": "The note is ambiguous",
    "disagreement": "Agents disagree",
    "budget_spent": "Model budget spent",
    "perishable_wait": "Perishable would wait",
    "no_answer": "No answer from the customer",
    "new_address": "Customer gave a new address",
    "unclear_answer": "Customer's answer is unclear",
    "job_failed": "A job keeps failing",
}
_AGENTS = {
    "resolution": "Resolution agent",
    "communication": "Communication agent",
    "readers": "Note readers",
    "table": "Policy table",
}
_DECIDERS = {
    DecidedBy.RULES: "the policy",
    DecidedBy.MODEL: "the agents",
    DecidedBy.FALLBACK: "the policy, with no model to ask",
    DecidedBy.PERSON: "a person",
    DecidedBy.CUSTOMER: "the customer",
    DecidedBy.DEADLINE: "a deadline",
}
_DISPOSITIONS = {Resolution.RESCHEDULE: "Redeliver", Resolution.PROCEED: "Let it proceed"}
_NAMED_BY_THE_COURSE = (Step.HOLD_AT_DEPOT, Step.ASK_CUSTOMER)
_ACTIONS = {
    ActionKind.HOLD: "hold it",
    ActionKind.REPLACE: "send a replacement",
    ActionKind.RETURN: "return it",
    ActionKind.REROUTE: "take it to",
}


def label(name: str | None) -> str:
    return _LABELS.get(name) or words(name).capitalize() if name else ""


def agent_name(step: str) -> str:
    return _AGENTS.get(step) or label(step)


def decider(by: DecidedBy) -> str:
    return _DECIDERS[by]


def subject(shipment_id: str) -> str:
    """What a work order is about: a shipment, or a part of the desk itself."""
    return f"Desk: {shipment_id.split(':')[1]}" if shipment_id.startswith(DESK) else shipment_id


def disposition_title(disposition: Disposition) -> str:
    if disposition.holds:
        return "Hold and ask the customer" if disposition.asks else "Hold at the depot"
    if disposition.locker_id:
        return f"Send to locker {disposition.locker_id}"
    return _DISPOSITIONS.get(disposition.resolution) or label(disposition.resolution)


def further_steps(disposition: Disposition) -> str:
    return ", ".join(
        words(step) for step in disposition.steps if not (disposition.holds and step in _NAMED_BY_THE_COURSE)
    )


def action_in_words(action: ActionRequested, currency: str) -> str:
    amount = action.amount and f"{currency}{action.amount:g}"
    is_for_a_day = action.kind not in (ActionKind.HOLD, ActionKind.REROUTE)
    day = is_for_a_day and action.by and f"by {action.by:%a %b} {action.by.day}"
    steps = action.steps and f"({', '.join(map(words, action.steps))})"
    parts = (_ACTIONS.get(action.kind, action.kind), action.locker_id, amount, day, steps)
    return " ".join(str(part) for part in parts if part)


def span(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    for limit, unit, name in ((60, 1, "s"), (2 * 3600, 60, "min"), (48 * 3600, 3600, "h")):
        if seconds < limit:
            return f"{seconds / unit:.0f} {name}"
    return f"{seconds / 86400:,.0f} days"


def time_left(due_at: datetime, now: datetime) -> str:
    seconds = (due_at - now).total_seconds()
    return f"in {span(max(60, seconds))}" if seconds > 0 else f"{span(max(60, -seconds))} overdue"


def moment(at: datetime, zone: tzinfo, now: datetime) -> str:
    local, today = at.astimezone(zone), now.astimezone(zone)
    year = "" if local.year == today.year else f" {local.year}"
    return f"{local:%b} {local.day}{year}, {local:%H:%M}"


def share(part: float, whole: float) -> str:
    """Never rounded to none or to all unless it is."""
    if not whole:
        return "–"
    percent = 100 * part / whole
    return "<1%" if 0 < percent < 1 else ">99%" if 99 < percent < 100 else f"{percent:.0f}%"


def cost(amount: float) -> str:
    """In the currency of the configured prices, which is not known here. A model with no price has no cost to show."""
    return "–" if not amount else "<0.01" if amount < 0.01 else f"{amount:,.2f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
