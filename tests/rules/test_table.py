import pytest

from playbook.loader import policy_with
from rules.facts import Facts, Reading, Rival
from rules.policy.plan import Snapshot
from rules.policy.table import doubt_in
from tests.fakes.clock import TUESDAY, local
from tests.journey import Journey, locker

MISSED = {"attempted": True}
HOLD_AND_ASK = ("HOLD_AT_DEPOT", "ASK_CUSTOMER")


def delayed(hours):
    return {"delayed": True, "delay_hours": hours}


@pytest.mark.parametrize(
    ("who", "facts", "resolution", "steps", "person"),
    [
        ({}, MISSED, "RESCHEDULE", (), "nobody"),
        ({}, MISSED | {"attempt": 2}, "RESCHEDULE", (), "nobody"),
        ({"lockers": [locker()]}, MISSED | {"attempt": 2}, "RESCHEDULE", ("OFFER_LOCKER",), "nobody"),
        ({"tier": "VIP"}, MISSED | {"attempt": 2}, "RESCHEDULE", ("OFFER_WINDOW",), "nobody"),
        ({"lockers": [locker()]}, MISSED | {"attempt": 3}, "REROUTE_TO_LOCKER", (), "told"),
        ({}, MISSED | {"attempt": 4}, "RESCHEDULE", ("HOLD_AT_DEPOT",), "told"),
        ({"package": "PERISHABLE", "lockers": [locker()]}, MISSED | {"attempt": 3}, "REPLACE", (), "told"),
        ({}, MISSED | {"no_access": True}, "RESCHEDULE", HOLD_AND_ASK, "nobody"),
        ({}, MISSED | {"address": "not_found"}, "RESCHEDULE", HOLD_AND_ASK, "nobody"),
        ({}, {"address": "unit_missing"}, "RESCHEDULE", HOLD_AND_ASK, "nobody"),
        ({}, {"address": "uninhabitable"}, "RESCHEDULE", ("HOLD_AT_DEPOT",), "decides"),
        ({}, {"damage": "minor"}, "PROCEED", ("INSPECT",), "nobody"),
        ({}, {"damage": "moderate"}, "RESCHEDULE", HOLD_AND_ASK, "nobody"),
        ({}, {"damage": "severe"}, "REPLACE", (), "nobody"),
        ({}, {"damage": "unknown"}, "RESCHEDULE", ("HOLD_AT_DEPOT",), "decides"),
        ({"tier": "VIP"}, {"damage": "severe"}, "REPLACE", ("CREDIT",), "decides"),
        ({"package": "FRAGILE"}, {"damage": "minor"}, "RESCHEDULE", HOLD_AND_ASK, "nobody"),
        ({"package": "FRAGILE"}, {"damage": "moderate"}, "REPLACE", (), "nobody"),
        ({"package": "PERISHABLE"}, {"damage": "minor"}, "PROCEED", ("INSPECT",), "told"),
        ({"package": "PERISHABLE"}, {"damage": "moderate"}, "REPLACE", (), "told"),
        ({}, {"refusal": "other"}, "RETURN_TO_SENDER", (), "nobody"),
        ({}, {"refusal": "not_ordered"}, "RETURN_TO_SENDER", (), "follows_up"),
        ({"tier": "PREMIUM"}, {"refusal": "other"}, "RETURN_TO_SENDER", (), "follows_up"),
        ({}, {"refusal": "damaged", "damage": "unknown"}, "REPLACE", (), "nobody"),
        ({}, delayed(None), "RESCHEDULE", (), "nobody"),
        ({"package": "FRAGILE"}, delayed(9), "RESCHEDULE", ("INSPECT",), "nobody"),
        ({"package": "PERISHABLE"}, delayed(3.9), "RESCHEDULE", (), "nobody"),
        ({"package": "PERISHABLE"}, delayed(4), "REPLACE", (), "told"),
        ({"package": "PERISHABLE"}, delayed(None), "REPLACE", (), "decides"),
        ({"package": "PERISHABLE"}, {"address": "not_found"}, "RESCHEDULE", HOLD_AND_ASK, "decides"),
        ({}, {"lost": True}, "REPLACE", ("TRACE",), "decides"),
        ({}, MISSED | {"safety": True}, "RESCHEDULE", (), "decides"),
        ({}, {"safety": True}, "PROCEED", (), "decides"),
        ({}, {"injection": True, "lost": True}, "RESCHEDULE", ("HOLD_AT_DEPOT",), "decides"),
        ({}, {}, "RESCHEDULE", ("HOLD_AT_DEPOT",), "decides"),
        ({}, {"refusal": "other", "address": "uninhabitable"}, "RETURN_TO_SENDER", (), "decides"),
        ({}, MISSED | {"damage": "severe"}, "REPLACE", (), "nobody"),
        ({}, MISSED | {"damage": "minor"}, "RESCHEDULE", ("INSPECT",), "nobody"),
    ],
)
def test_each_situation_gets_the_policys_answer(who, facts, resolution, steps, person):
    plan = Journey(**who).report(**facts)
    assert (plan.resolution, plan.steps, plan.person) == (resolution, steps, person)
    assert plan.clauses


@pytest.mark.parametrize(
    ("facts", "person"),
    [
        ({"safety": True}, "told"),
        ({"damage": "minor"}, "nobody"),
        ({"damage": "moderate"}, "decides"),
        ({"misdelivered": True}, "decides"),
        ({"injection": True}, "decides"),
    ],
)
def test_a_delivered_parcel_is_never_moved(facts, person):
    parcel = Journey()
    plan = parcel.scan("DELIVERED", facts=facts)
    assert (plan.resolution, plan.person, parcel.actions) == ("PROCEED", person, [])


@pytest.mark.parametrize(
    ("who", "facts", "trigger"),
    [
        ({"tier": "VIP", "history": 2}, MISSED, None),
        ({"tier": "VIP", "history": 3}, MISSED, "vip_history"),
        ({"history": 5}, MISSED, None),
        ({"history": 6}, MISSED, "standard_history"),
        ({"tier": "PREMIUM", "history": 3}, MISSED | {"attempt": 2}, None),
        ({"tier": "PREMIUM", "history": 4}, MISSED | {"attempt": 2}, "second_attempt_history"),
        ({"tier": "PREMIUM", "package": "PERISHABLE"}, delayed(2), None),
        ({"tier": "PREMIUM", "package": "PERISHABLE"}, delayed(2.5), "valued_perishable_delay"),
    ],
)
def test_triggers_fire_exactly_at_their_boundaries(who, facts, trigger):
    assert [call.trigger for call in Journey(**who).report(**facts).referrals] == [trigger] * bool(trigger)


def test_a_discretionary_trigger_can_be_turned_off():
    parcel = Journey(history=9)
    parcel.policy = policy_with({"triggers": {"standard_history": {"enabled": False}}})
    assert parcel.report(**MISSED).referrals == ()


@pytest.mark.parametrize(
    ("who", "facts", "priority"),
    [
        ({"package": "PERISHABLE"}, MISSED, "P1"),
        ({}, {"safety": True}, "P1"),
        ({"tier": "VIP"}, MISSED, "P2"),
        ({}, {"damage": "minor"}, "P2"),
        ({}, {"lost": True}, "P2"),
        ({}, {"address": "uninhabitable"}, "P2"),
        ({}, MISSED | {"attempt": 3}, "P2"),
        ({"tier": "PREMIUM"}, MISSED, "P3"),
        ({}, MISSED | {"attempt": 2}, "P3"),
        ({}, MISSED, "P4"),
    ],
)
def test_priority(who, facts, priority):
    assert Journey(**who).report(**facts).priority == priority


@pytest.mark.parametrize(
    ("parcel", "place", "reason"),
    [
        ({}, {"capacity_status": "FULL"}, "is FULL"),
        ({"size": "MEDIUM"}, {"capacity_status": "LIMITED"}, "is LIMITED"),
        ({"size": "LARGE"}, {"max_package_size": "MEDIUM"}, "nothing larger than MEDIUM"),
        ({"size": None}, {}, "size is unknown"),
        ({}, {"free_slots": 0}, "no free slot"),
        ({}, {"zip_code": "60699"}, "does not serve"),
        ({"package": "PERISHABLE"}, {}, "not refrigerated"),
    ],
)
def test_an_ineligible_locker_is_passed_over_with_its_reason(parcel, place, reason):
    plan = Journey(lockers=[locker(**place)], **parcel).report(attempt=3, **MISSED)
    assert plan.locker_id is None
    assert reason in plan.lockers[0].reason


def test_a_locker_in_the_same_zip_comes_before_one_that_serves_it():
    parcel = Journey(lockers=[locker("A", zip_code="60602", serves_zips=("60601",)), locker("B")])
    plan = parcel.report(attempt=3, **MISSED)
    assert (plan.locker_id, parcel.state.slot, [each.eligible for each in plan.lockers]) == ("B", "B", [True, True])


@pytest.mark.parametrize(
    ("when", "day", "person"),
    [
        ("2026-03-03 10:00", "2026-03-04", "nobody"),
        ("2026-03-06 10:00", "2026-03-09", "decides"),
        ("2026-11-25 10:00", "2026-11-27", "decides"),
    ],
)
def test_a_perishable_does_not_wait_over_a_weekend_or_holiday_unseen(when, day, person):
    parcel = Journey(package="PERISHABLE")
    parcel.now = local(when)
    plan = parcel.report(**MISSED)
    assert (str(plan.by), plan.person) == (day, person)


def test_a_blocking_work_order_holds_the_parcel_and_lets_nothing_else_out():
    parcel = Journey("VIP")
    parcel.report(damage="severe")
    assert (parcel.actions, parcel.state.messages, parcel.state.replacement is not None) == (["hold"], {}, False)


def test_a_lost_parcel_cannot_be_held():
    parcel = Journey()
    parcel.report(lost=True)
    assert parcel.actions == []


def test_a_shipment_has_one_work_order_and_stays_blocked_until_a_person_acts():
    parcel = Journey()
    parcel.report(damage="unknown")
    first = parcel.state.order.order_id
    assert parcel.later(days=1).scan("ATTEMPTED").blocking
    assert (parcel.state.order.order_id, parcel.actions) == (first, ["hold"])


def test_a_delay_does_not_undo_a_hold():
    parcel = Journey()
    parcel.report(address="not_found")
    question = parcel.state.message_id
    assert parcel.later(hours=2).scan("DELAYED").holds
    assert (parcel.actions, parcel.state.message_id) == (["hold"], question)


def test_a_shipment_is_not_replaced_twice():
    parcel = Journey()
    parcel.report(damage="severe")
    plan = parcel.later(hours=2).report(damage="severe")
    assert (plan.blocking, "V6" in plan.clauses, parcel.actions) == (True, True, ["replace", "hold"])


def test_more_news_of_a_delay_that_already_replaced_a_perishable_changes_nothing():
    parcel = Journey("VIP", "PERISHABLE")
    parcel.report(**delayed(5))
    assert parcel.later(hours=2).report(**delayed(7)).resolution == "PROCEED"
    assert (parcel.actions, len(parcel.state.messages), parcel.state.open_case) == (["replace", "credit"], 1, None)


def test_a_parcel_that_was_replaced_as_unfit_is_not_sent_out_again():
    parcel = Journey()
    parcel.report(damage="severe")
    assert "V4" in parcel.later(days=1).scan("ATTEMPTED").clauses
    assert "redeliver" not in parcel.actions


def test_credits_top_up_to_the_largest_that_applies():
    parcel = Journey("VIP")
    amounts = [parcel.later(hours=1).report(damage=level).credit for level in ("minor", "minor", "moderate")]
    assert amounts == [5, 0, 5]


def test_doubt_counts_only_readings_that_change_the_outcome():
    rivals = (
        Rival(facts=Facts(address="unit_missing"), chance=0.3),
        Rival(facts=Facts(address="uninhabitable"), chance=0.15),
    )
    reading = Reading(facts=Facts(address="not_found"), rivals=rivals)
    assert doubt_in(reading, Snapshot(at=TUESDAY), policy_with({})) == 0.15
