"""The policy's codes in a dispatcher's words."""

import re

from playbook.vocabulary import Resolution, Step

# Only names that do not read well as they are.
_LABELS = {
    "VIP": "VIP",
    "SMS": "SMS",
    "N/A": "No exception",
    "RESCHEDULE": "Redeliver",
    "HOLD_AT_DEPOT": "Hold at the depot",
    "ASK_CUSTOMER": "Ask the customer",
    "PROCEED": "Let it proceed",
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
    "awaiting_a_person": "Still waiting for a person",
    "cannot_be_left": "Cannot be left as asked",
    "carrier_cannot": "The carrier cannot do it",
    "customer_asked": "Customer's request",
    "driver_pattern": "Many failed attempts by one driver",
    "hold_overdue": "Held too long",
    "promise_missed": "Promised day missed",
    "replacement_went": "Replaced, and now turned up",
    "replaced_but_moving": "Replaced, but still moving",
    "not_received": "Says it was not received",
    "instruction": "A request",
    "moved": "Recipient has moved",
    "deceased": "Recipient has died",
    "returning": "On its way back",
    "requested_day": "Later day requested",
    "unexplained": "No reason given",
    "job_failed": "A job keeps failing",
}
_CODES = re.compile(rf"\b(?:RESCHEDULE, (HOLD_AT_DEPOT)|({'|'.join([*Resolution, *Step])}))\b")


def words(name: str) -> str:
    return name.replace("_", " ").lower()


def label(name: str | None) -> str:
    if not name:
        return ""
    return _LABELS.get(name) or words(name).capitalize()


def without_codes(clause: str) -> str:
    """A clause names resolutions and steps as the policy's file does. A hold is not called a redelivery."""
    return _CODES.sub(lambda code: label(code[1] or code[2]).lower(), clause)
