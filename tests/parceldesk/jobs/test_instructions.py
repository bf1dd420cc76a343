"""An instruction, from each source, through to dispatch and the customer."""

from datetime import date

import pytest

from ledger.privacy.access_details import forget_access
from playbook.vocabulary import Resolution
from rules.commands import GiveInstruction, InstructionError, RefusedError, RuleOnWorkOrder
from rules.instructions import Instruction, Source
from rules.policy.plan import HOLD, PROCEED, Disposition
from rules.terms import Verdict

FRIDAY = date(2026, 3, 6)


def ask(loop, source=Source.STAFF, shipment_id="S1", reason="", **asked):
    loop.clock.advance(minutes=1)
    loop.ledger.execute(GiveInstruction(shipment_id, source, Instruction(**asked), "maya", reason=reason))
    loop.work()


def rule(loop, verdict, disposition=None, reason="", **more):
    loop.ledger.execute(RuleOnWorkOrder("S1", "maya", loop.state().revision, verdict, disposition, reason, **more))
    loop.work()


def last(dispatch):
    return dispatch.posts[-1]["data"]


@pytest.mark.parametrize("source", [Source.PAGE, Source.STAFF, Source.API])
@pytest.mark.parametrize("status", ["IN_TRANSIT", "ATTEMPTED"])
def test_a_day_reaches_dispatch_and_the_customer_is_told_the_same(loop, dispatch, twilio, source, status):
    loop.tell(status)
    ask(loop, source, day=FRIDAY)
    assert (last(dispatch)["action"], last(dispatch)["by"], loop.triggers()) == ("redeliver", "2026-03-06", [])
    assert "deliver it on Fri Mar 6" in twilio.bodies[-1]


def test_the_latest_of_two_stands_and_directions_go_with_every_later_action(loop, dispatch):
    loop.missed()
    ask(loop, Source.PAGE, day=FRIDAY, safe_place="the porch")
    ask(loop, Source.PAGE, neighbour="number 16")
    assert (last(dispatch)["by"], last(dispatch)["details"]) == ("2026-03-06", "Leave with neighbour: number 16")
    ask(loop, day=date(2026, 3, 5))
    assert (last(dispatch)["by"], last(dispatch)["details"]) == ("2026-03-05", "Leave with neighbour: number 16")


@pytest.mark.parametrize("status", ["IN_TRANSIT", "ATTEMPTED"])
def test_a_day_that_can_be_kept_takes_the_place_of_one_that_waited_for_a_person(loop, dispatch, status):
    loop.tell(status)
    ask(loop, Source.PAGE, day=date(2026, 4, 3))
    assert loop.triggers() == ["customer_asked"]
    ask(loop, Source.PAGE, day=FRIDAY)
    assert (last(dispatch)["action"], last(dispatch)["by"], loop.triggers()) == ("redeliver", "2026-03-06", [])


def test_but_not_where_more_than_the_day_would_be_lost_with_it(loop):
    loop.missed()
    ask(loop, Source.PAGE, day=date(2026, 4, 3), details="Gate code 4412")
    ask(loop, Source.PAGE, day=FRIDAY)
    assert loop.triggers() == ["customer_asked"]


def test_a_new_address_from_staff_goes_to_dispatch_in_both_fields(loop, dispatch, twilio):
    loop.no_address()
    ask(loop, address="9 Elm Court, Fairview")
    assert (last(dispatch)["address"], last(dispatch)["details"]) == (
        "9 Elm Court, Fairview",
        "New address: 9 Elm Court, Fairview",
    )
    assert "It will go to: 9 Elm Court, Fairview" in twilio.bodies[-1]


@pytest.mark.parametrize(
    ("asked", "trigger"),
    [({"address": "9 Elm Court"}, "new_address"), ({"day": date(2026, 4, 1)}, "customer_asked")],
)
@pytest.mark.parametrize("status", ["IN_TRANSIT", "ATTEMPTED"])
def test_what_a_customer_may_not_decide_goes_to_a_person_who_can(loop, dispatch, status, asked, trigger):
    loop.tell(status)
    ask(loop, Source.PAGE, **asked)
    assert (loop.triggers(), last(dispatch)["action"], last(dispatch)["address"]) == ([trigger], "hold", None)

    rule(loop, Verdict.APPROVED, instruction=Instruction(**asked))
    assert (loop.triggers(), last(dispatch)["action"]) == ([], "redeliver")
    assert last(dispatch)["address"] == asked.get("address")


def test_details_never_hold_a_parcel_that_is_out_for_delivery(loop, dispatch):
    loop.tell("OUT_FOR_DELIVERY")
    ask(loop, Source.PAGE, details="Flat 4B")
    assert (dispatch.actions, last(dispatch)["details"], last(dispatch)["by"]) == (["redeliver"], "Flat 4B", None)
    assert loop.state().case is None


@pytest.mark.parametrize("facts", [{"value": 201}, {"signature_required": "yes"}, {"amount_due": 12}])
def test_a_parcel_that_needs_someone_is_not_left_on_a_customers_word(loop, dispatch, facts):
    loop.describe(**facts)
    loop.missed()
    ask(loop, Source.PAGE, safe_place="the porch")
    assert (loop.triggers(), dispatch.actions) == (["cannot_be_left"], ["redeliver"])
    with pytest.raises(RefusedError, match="I2"):
        ask(loop, safe_place="the porch")
    ask(loop, safe_place="the porch", reason="The merchant agrees")
    assert last(dispatch)["details"] == "Safe place: the porch"


@pytest.mark.parametrize(
    ("asked", "action", "says"),
    [
        ({"locker": True}, "reroute", "5 Market Square"),
        ({"collect": True}, "hold", "at our depot"),
        ({"hold": True}, "hold", "holding it"),
        ({"send_back": True}, "return", "to the sender"),
        ({"replace": True}, "replace", "replacement"),
        ({"credit": 5}, "credit", "$5 credit"),
    ],
)
def test_staff_can_act_on_a_parcel_with_no_case(loop, dispatch, twilio, asked, action, says):
    loop.locker()
    loop.tell("IN_TRANSIT")
    ask(loop, **asked)
    assert (dispatch.actions, says in twilio.bodies[-1]) == ([action], True)


@pytest.mark.parametrize(
    ("asked", "fault"),
    [
        ({"day": date(2026, 3, 2)}, "past_day"),
        ({"day": date(2026, 3, 7)}, "not_worked"),
        ({"address": "  "}, "empty"),
        ({}, "empty"),
        ({"day": FRIDAY, "send_back": True}, "contradiction"),
        ({"locker": True}, "no_locker_near"),
        ({"credit": -1}, "bad_amount"),
    ],
)
def test_bad_input_gets_its_cause_and_changes_nothing(loop, asked, fault):
    loop.missed()
    version = loop.state().version
    with pytest.raises(InstructionError) as refusal:
        ask(loop, **asked)
    assert (refusal.value.fault, loop.state().version) == (fault, version)


def test_a_delivered_parcel_takes_no_day(loop):
    loop.missed()
    ask(loop, delivered=True)
    assert loop.state().case.ending == "delivered"
    with pytest.raises(InstructionError, match="already been delivered"):
        ask(loop, day=FRIDAY)


def test_a_message_cannot_name_a_day_that_dispatch_is_not_told(loop, twilio):
    loop.missed()
    with pytest.raises(RefusedError, match="names Fri Mar 6, but dispatch has Wed Mar 4"):
        ask(loop, message="We will deliver it on Friday.")
    ask(loop, message="We will deliver it on Friday.", day=FRIDAY)
    assert "We will deliver it on Friday." in twilio.bodies[-1]


def test_a_struck_attempt_does_not_count_towards_the_limit(loop):
    loop.missed(attempt=2)
    ask(loop, strike_attempt=True)
    loop.wait(days=1)
    loop.missed(attempt=3)
    assert loop.state().case.decision.plan.situation == "second_attempt"


def test_access_details_go_with_the_next_parcel_in_place_of_a_question_until_they_are_removed(loop, dispatch):
    def locked_out(shipment_id):
        loop.wait(hours=1)
        loop.tell("ATTEMPTED", "", shipment_id, reason="no_access")
        return last(dispatch)["action"], last(dispatch)["details"]

    assert locked_out("S1") == ("hold", None)
    ask(loop, Source.PAGE, details="Gate 4471")
    assert locked_out("S2") == ("redeliver", "Gate 4471")
    loop.wait(hours=23)
    assert locked_out("S2") == ("hold", None)  # they did not work, so now we ask
    with loop.ledger.transaction() as transaction:
        forget_access(transaction.connection, "C1")
    assert locked_out("S3") == ("hold", None)


def test_letting_a_held_parcel_proceed_past_its_last_attempt_goes_against_a_veto(loop, dispatch):
    loop.missed(attempt=3)
    rule(loop, Verdict.OVERRIDDEN, PROCEED, "They rang")
    assert (loop.state().case.decision.vetoes_overridden, dispatch.actions) == (("no_grounds",), ["hold", "redeliver"])


@pytest.mark.parametrize(
    ("scan", "first"),
    [
        ({"status": "REFUSED", "reason": "not_ordered"}, "return"),
        ({"status": "ATTEMPTED", "attempt_number": 3}, "reroute"),
        ({"status": "IN_TRANSIT", "reason": "cooling_failed", "package_type": "PERISHABLE"}, "replace"),
    ],
)
@pytest.mark.parametrize("disposition", [PROCEED, Disposition(resolution=Resolution.RESCHEDULE)])
def test_an_override_withdraws_at_dispatch_what_it_takes_the_place_of(loop, dispatch, scan, first, disposition):
    loop.locker()
    loop.tell(**scan)
    rule(loop, Verdict.OVERRIDDEN, disposition, "The scan was wrong")
    assert dispatch.actions == [first, "redeliver"]
    assert last(dispatch)["withdraws"] == [dispatch.posts[0]["data"]["action_id"]]
    assert (loop.state().slot, loop.state().replacement) == (None, None)


def test_an_approved_hold_has_a_deadline_and_can_be_released(loop, dispatch):
    loop.tell("EXCEPTION", reason="unknown_damage")
    rule(loop, Verdict.APPROVED, HOLD)
    loop.wait(days=8)
    assert loop.triggers() == ["hold_overdue"]
    ask(loop, release=True)
    assert (loop.triggers(), dispatch.actions) == ([], ["hold", "redeliver"])
