"""Actions reach dispatch signed, in order and under one key, and a refusal is undone."""

import pytest

from rules.commands import RuleOnWorkOrder
from rules.terms import Verdict

LEAKING = ("DAMAGED", "Box is leaking and soaked through")


def test_an_action_says_what_to_do_and_names_no_one(loop, dispatch):
    loop.locker()
    loop.missed(attempt=3)
    ((action_id, action),) = loop.state().actions.items()
    assert dispatch.keys == [action_id]
    assert dispatch.posts == [
        {
            "type": "action.reroute",
            "timestamp": "2026-03-03T16:00:00Z",
            "data": {
                "action_id": action_id,
                "action": "reroute",
                "shipment_id": "S1",
                "sequence": action.version,
                "case_id": loop.state().case.case_id,
                "customer_id": "C1",
                "priority": "P2",
                "steps": [],
                "locker_id": "L1",
                "by": "2026-03-06",
                "amount": 0,
                "details": None,
            },
        }
    ]


def test_a_replacement_and_its_credit_are_both_accepted_before_either_is_promised(loop, smtp, dispatch):
    loop.customer(tier="PREMIUM")
    dispatch.answers.extend([200, 503])
    loop.tell(*LEAKING, package_type="PERISHABLE")
    assert not smtp.emails
    loop.wait(seconds=5)
    assert (dispatch.actions, dispatch.posts[-1]["data"]["amount"]) == (["replace", "credit", "credit"], 10)
    assert "$10 credit" in smtp.bodies[0]


@pytest.mark.parametrize("answer", [500, 429, 401, 302, "drop"])
def test_anything_short_of_a_verdict_is_posted_again_under_the_same_key(loop, twilio, dispatch, answer):
    dispatch.answers.append(answer)
    loop.missed()
    assert not twilio.messages
    loop.wait(seconds=5)
    assert (len(dispatch.keys), len(set(dispatch.keys)), len(twilio.messages)) == (2, 1, 1)


def test_a_later_action_never_overtakes_one_that_is_being_retried(any_loop, dispatch):
    dispatch.answers.append(503)
    any_loop.no_address()
    any_loop.clock.advance(seconds=1)
    any_loop.tell("REFUSED", "Customer refused the parcel")
    any_loop.wait(seconds=5)
    assert dispatch.actions == ["hold", "hold", "return"]
    assert dispatch.posts[1]["data"]["sequence"] < dispatch.posts[2]["data"]["sequence"]


def test_an_action_is_not_retried_once_the_parcel_is_delivered(loop, dispatch):
    dispatch.answers.append(503)
    loop.missed()
    loop.clock.advance(seconds=1)
    loop.tell("DELIVERED")
    loop.wait(hours=1)
    assert dispatch.actions == ["redeliver"]


def test_a_refused_reroute_frees_the_slot_withdraws_the_message_and_goes_to_a_person(any_loop, twilio, dispatch):
    any_loop.locker(free_slots=1)
    any_loop.missed(attempt=2)
    dispatch.answers.append(409)
    any_loop.reply("2")
    state, message = any_loop.state(), any_loop.message()
    assert (state.slot, state.blocked, any_loop.triggers()) == (None, True, ["dispatch_refused"])
    assert (message.status, message.reason, len(twilio.messages)) == ("dropped", "dispatch refused what it promised", 1)
    assert any_loop.texts("reason") == ['409 {"reason": "no van today"}']
    assert dispatch.actions == ["redeliver", "reroute", "hold"]

    any_loop.missed(attempt=3, shipment_id="S2")
    assert any_loop.state("S2").slot == "L1"


def test_a_refused_replacement_reopens_the_case_and_a_person_can_ask_again(loop, twilio, dispatch):
    dispatch.answers.append(422)
    loop.tell(*LEAKING)
    assert (loop.state().case.ending, twilio.messages) == (None, [])
    loop.ledger.execute(RuleOnWorkOrder("S1", "sam", loop.state().revision, Verdict.APPROVED))
    loop.work()
    assert (dispatch.actions, loop.state().case.ending) == (["replace", "hold", "replace"], "replaced")
    assert len(set(dispatch.keys)) == 3
    assert "replacement" in twilio.bodies[0]


def test_dispatch_that_refuses_everything_is_not_asked_for_ever(loop, dispatch):
    dispatch.usual = 400
    loop.missed()
    loop.wait(hours=1)
    assert (dispatch.actions, loop.triggers()) == (["redeliver", "hold"], ["dispatch_refused"])


def test_dispatch_that_never_answers_ends_before_a_person_with_nothing_promised(loop, twilio, dispatch):
    dispatch.usual = 503
    loop.missed()
    for _ in range(7):
        loop.wait(minutes=10)
    assert (dispatch.actions.count("redeliver"), loop.triggers(), twilio.messages) == (8, ["dispatch_refused"], [])
    assert "never confirmed" in loop.texts("reason")[0]


def test_with_no_webhook_an_action_is_recorded_and_the_customer_is_told(depot, twilio):
    depot.customer()
    depot.scan("ATTEMPTED", "Nobody home")
    depot.work()
    assert ([action.status for action in depot.state().actions.values()], len(twilio.messages)) == (["recorded"], 1)
