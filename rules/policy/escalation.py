"""How urgent an exception is, and which triggers bring it to a supervisor."""

from playbook.schema import Policy, PriorityRule, Trigger
from playbook.vocabulary import Concern, Oversight, Priority
from rules.facts import Damage, Facts, Refusal
from rules.policy.plan import Referral, Snapshot
from rules.policy.rows import own_rows

# Triggers that come from how a case was handled and not from a row of the policy.
DOUBT = Referral(trigger="doubt", person=Oversight.DECIDES, clause="T8")
DISAGREEMENT = Referral(trigger="disagreement", person=Oversight.DECIDES, clause="T8")
BUDGET_SPENT = Referral(trigger="budget_spent", person=Oversight.DECIDES, clause="T8")
DISPUTED_WORDING = Referral(trigger="disputed_wording", person=Oversight.FOLLOWS_UP, clause="M2")
PERISHABLE_WAIT = Referral(trigger="perishable_wait", person=Oversight.DECIDES, clause="T7")
STILL_BLOCKED = Referral(trigger="awaiting_a_person", person=Oversight.DECIDES, clause="D1")
POSSIBLE_FRAUD = Referral(trigger="possible_fraud", person=Oversight.DECIDES)
NO_ANSWER = Referral(trigger="no_answer", person=Oversight.DECIDES)
UNREACHABLE = Referral(trigger="customer_unreachable", person=Oversight.DECIDES)
MESSAGE_NOT_SENT = Referral(trigger="message_not_sent", person=Oversight.FOLLOWS_UP)
MESSAGE_UNCONFIRMED = Referral(trigger="message_unconfirmed", person=Oversight.FOLLOWS_UP)
SENDING_PAUSED = Referral(trigger="sending_paused", person=Oversight.TOLD)
WEBHOOK_DOWN = Referral(trigger="webhook_down", person=Oversight.TOLD)
PROVIDER_TROUBLE = Referral(trigger="provider_trouble", person=Oversight.FOLLOWS_UP)
FEED_SILENT = Referral(trigger="feed_silent", person=Oversight.FOLLOWS_UP, clause="D4")
DISPATCH_REFUSED = Referral(trigger="dispatch_refused", person=Oversight.DECIDES)
NEW_ADDRESS = Referral(trigger="new_address", person=Oversight.DECIDES)
UNCLEAR_ANSWER = Referral(trigger="unclear_answer", person=Oversight.DECIDES)
CUSTOMER_WROTE = Referral(trigger="customer_wrote", person=Oversight.FOLLOWS_UP)
STALLED = Referral(trigger="stalled", person=Oversight.FOLLOWS_UP, clause="D4")
JOB_FAILED = Referral(trigger="job_failed", person=Oversight.DECIDES)
COSTLY_REPLACEMENT = Referral(trigger="costly_replacement", person=Oversight.DECIDES, clause="T9")
CARRIER_CANNOT = Referral(trigger="carrier_cannot", person=Oversight.TOLD)
CUSTOMER_ASKED = Referral(trigger="customer_asked", person=Oversight.DECIDES, clause="I1")
CANNOT_BE_LEFT = Referral(trigger="cannot_be_left", person=Oversight.FOLLOWS_UP, clause="I2")
HOLD_OVERDUE = Referral(trigger="hold_overdue", person=Oversight.DECIDES, clause="D3")
NEVER_ARRIVED = Referral(trigger="never_reached_locker", person=Oversight.TOLD, clause="D2")
NOT_COLLECTED = Referral(trigger="not_collected", person=Oversight.FOLLOWS_UP)
PROMISE_MISSED = Referral(trigger="promise_missed", person=Oversight.TOLD, clause="D6")
REPLACEMENT_LATE = Referral(trigger="replacement_late", person=Oversight.TOLD)
REPLACEMENT_WENT = Referral(trigger="replacement_went", person=Oversight.DECIDES)
DRIVER_PATTERN = Referral(trigger="driver_pattern", person=Oversight.TOLD, clause="N2")

OUTLASTS_DELIVERY = frozenset({"safety", "safety_delivered", POSSIBLE_FRAUD.trigger, REPLACEMENT_WENT.trigger})


def concerns_of(facts: Facts, parcel: Snapshot, policy: Policy) -> set[Concern]:
    present = {
        Concern.SAFETY: facts.safety,
        Concern.FRAUD: facts.fraud,
        Concern.DAMAGE: facts.damage is not Damage.NONE or facts.refusal is Refusal.DAMAGED,
        Concern.LOSS: facts.lost or facts.misdelivered,
        Concern.ATTEMPT: facts.counts_as_attempt,
        Concern.REFUSAL: facts.refusal is not Refusal.NONE,
        Concern.NOT_ORDERED: facts.refusal is Refusal.NOT_ORDERED,
    }
    of_own_rows = {concern for row in own_rows(facts, parcel.package, policy).values() for concern in row.concerns}
    return of_own_rows | {concern for concern, is_present in present.items() if is_present}


def priority_of(facts: Facts, parcel: Snapshot, policy: Policy) -> Priority:
    concerns = concerns_of(facts, parcel, policy)
    matching = (priority for priority, rule in policy.priorities.items() if _matches(rule, concerns, parcel))
    return min(matching, default=Priority.P4)


def triggered_referrals(facts: Facts, parcel: Snapshot, policy: Policy) -> list[Referral]:
    concerns = concerns_of(facts, parcel, policy)
    return [
        Referral(trigger=name, person=trigger.person, clause=trigger.clause)
        for name, trigger in policy.triggers.items()
        if _fires(trigger, facts, concerns, parcel)
    ]


def _matches(rule: PriorityRule, concerns: set[Concern], parcel: Snapshot) -> bool:
    return (
        parcel.tier in rule.tiers
        or parcel.package in rule.packages
        or not concerns.isdisjoint(rule.concerns)
        or (rule.from_attempt is not None and parcel.attempts >= rule.from_attempt)
    )


def _fires(trigger: Trigger, facts: Facts, concerns: set[Concern], parcel: Snapshot) -> bool:
    return (
        trigger.enabled
        and trigger.person is not Oversight.NOBODY
        and (not trigger.tiers or parcel.tier in trigger.tiers)
        and (not trigger.packages or parcel.package in trigger.packages)
        and (trigger.concern is None or trigger.concern in concerns)
        and (trigger.attempt is None or parcel.attempts == trigger.attempt)
        and (trigger.history_from is None or parcel.history >= trigger.history_from)
        and (trigger.delay_hours_above is None or (facts.delay_hours or 0) > trigger.delay_hours_above)
    )
