"""How urgent an exception is, and which triggers bring it to a supervisor."""

from playbook.schema import Policy, PriorityRule, Trigger
from playbook.vocabulary import Concern, Person, Priority
from rules.facts import Damage, Facts, Refusal
from rules.plan import Call, Circumstances

# Triggers that come from how a case was handled and not from a row of the policy.
DOUBT = Call(trigger="doubt", person=Person.DECIDES, clause="T8")
DISAGREEMENT = Call(trigger="disagreement", person=Person.DECIDES, clause="T8")
BUDGET_SPENT = Call(trigger="budget_spent", person=Person.DECIDES, clause="T8")
DISPUTED_WORDING = Call(trigger="disputed_wording", person=Person.FOLLOWS_UP, clause="M2")
PERISHABLE_WAIT = Call(trigger="perishable_wait", person=Person.DECIDES, clause="T7")
STILL_BLOCKED = Call(trigger="awaiting_a_person", person=Person.DECIDES, clause="D1")
POSSIBLE_FRAUD = Call(trigger="possible_fraud", person=Person.DECIDES)
NO_ANSWER = Call(trigger="no_answer", person=Person.DECIDES)
UNREACHABLE = Call(trigger="customer_unreachable", person=Person.DECIDES)
MESSAGE_NOT_SENT = Call(trigger="message_not_sent", person=Person.FOLLOWS_UP)
MESSAGE_UNCONFIRMED = Call(trigger="message_unconfirmed", person=Person.FOLLOWS_UP)
SENDING_PAUSED = Call(trigger="sending_paused", person=Person.TOLD)
PROVIDER_TROUBLE = Call(trigger="provider_trouble", person=Person.FOLLOWS_UP)
FEED_SILENT = Call(trigger="feed_silent", person=Person.FOLLOWS_UP, clause="D4")
DISPATCH_REFUSED = Call(trigger="dispatch_refused", person=Person.DECIDES)
NEW_ADDRESS = Call(trigger="new_address", person=Person.DECIDES)
UNCLEAR_ANSWER = Call(trigger="unclear_answer", person=Person.DECIDES)
CUSTOMER_WROTE = Call(trigger="customer_wrote", person=Person.FOLLOWS_UP)
STALLED = Call(trigger="stalled", person=Person.FOLLOWS_UP, clause="D4")
JOB_FAILED = Call(trigger="job_failed", person=Person.DECIDES)

OUTLASTS_DELIVERY = frozenset({"safety", "safety_delivered", POSSIBLE_FRAUD.trigger})


def concerns_of(facts: Facts) -> set[Concern]:
    present = {
        Concern.SAFETY: facts.safety,
        Concern.FRAUD: facts.fraud,
        Concern.DAMAGE: facts.damage is not Damage.NONE or facts.refusal is Refusal.DAMAGED,
        Concern.LOSS: facts.lost or facts.misdelivered,
        Concern.ATTEMPT: facts.counts_as_attempt,
        Concern.REFUSAL: facts.refusal is not Refusal.NONE,
        Concern.NOT_ORDERED: facts.refusal is Refusal.NOT_ORDERED,
    }
    return {concern for concern, is_present in present.items() if is_present}


def priority_of(facts: Facts, parcel: Circumstances, policy: Policy) -> Priority:
    concerns = concerns_of(facts)
    matching = (priority for priority, rule in policy.priorities.items() if _matches(rule, concerns, parcel))
    return min(matching, default=Priority.P4)


def triggered_calls(facts: Facts, parcel: Circumstances, policy: Policy) -> list[Call]:
    concerns = concerns_of(facts)
    return [
        Call(trigger=name, person=trigger.person, clause=trigger.clause)
        for name, trigger in policy.triggers.items()
        if _fires(trigger, facts, concerns, parcel)
    ]


def _matches(rule: PriorityRule, concerns: set[Concern], parcel: Circumstances) -> bool:
    return (
        parcel.tier in rule.tiers
        or parcel.package in rule.packages
        or not concerns.isdisjoint(rule.concerns)
        or (rule.from_attempt is not None and parcel.attempts >= rule.from_attempt)
    )


def _fires(trigger: Trigger, facts: Facts, concerns: set[Concern], parcel: Circumstances) -> bool:
    return (
        trigger.enabled
        and trigger.person is not Person.NOBODY
        and (not trigger.tiers or parcel.tier in trigger.tiers)
        and (not trigger.packages or parcel.package in trigger.packages)
        and (trigger.concern is None or trigger.concern in concerns)
        and (trigger.attempt is None or parcel.attempts == trigger.attempt)
        and (trigger.history_from is None or parcel.history >= trigger.history_from)
        and (trigger.delay_hours_above is None or (facts.delay_hours or 0) > trigger.delay_hours_above)
    )
