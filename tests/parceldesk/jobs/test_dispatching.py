"""Actions reach dispatch signed, in order and under one key, and a refusal is undone."""

import pytest

from parceldesk.jobs.lanes import Lane, claim_due
from parceldesk.providers import Providers
from parceldesk.sending_control import resume_sending, sending_status
from rules.cases.react import JobKind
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
                "withdraws": [],
                "address": None,
                "reason": "nobody_home",
                "carrier": None,
                "merchant_id": None,
                "order_id": None,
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


def test_an_action_that_is_being_retried_never_follows_a_later_one(any_loop, dispatch):
    dispatch.answers.append(503)
    any_loop.no_address()
    any_loop.clock.advance(seconds=1)
    any_loop.tell("REFUSED", "Customer refused the parcel")
    any_loop.wait(seconds=5)
    any_loop.wait(minutes=5)
    assert dispatch.actions == ["hold", "return"]
    assert dispatch.posts[0]["data"]["sequence"] < dispatch.posts[1]["data"]["sequence"]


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


def always_fail_for(dispatch, monkeypatch, prefix):
    answer = dispatch.answer

    def answer_unless_named(request, body):
        usual = answer(request, body)
        return (500, b"{}") if dispatch.posts[-1]["data"]["shipment_id"].startswith(prefix) else usual

    monkeypatch.setattr(dispatch, "answer", answer_unless_named)


def test_an_action_that_alone_keeps_failing_ends_before_a_person_with_nothing_promised(loop, dispatch, monkeypatch):
    always_fail_for(dispatch, monkeypatch, "BAD")
    loop.missed(shipment_id="BAD")
    for number in range(7):
        loop.missed(shipment_id=f"S{number}")
        loop.wait(minutes=10)
    assert (loop.triggers("BAD"), loop.message("BAD").status) == (["dispatch_refused"], "dropped")
    assert "never confirmed" in loop.texts("reason", "BAD")[0]
    assert loop.state("desk:dispatch").order is None


def test_actions_that_always_fail_cannot_keep_another_waiting(loop, dispatch, monkeypatch):
    always_fail_for(dispatch, monkeypatch, "BAD")
    for number in range(6):
        loop.tell("ADDRESS_ISSUE", "Address not found", f"BAD{number}", package_type="PERISHABLE")
    for _ in range(10):
        loop.wait(seconds=30)
    loop.missed()
    loop.wait(seconds=30)
    assert loop.message().status == "sent"


def test_an_outage_is_one_notice_and_what_is_still_current_goes_when_it_ends(any_loop, twilio, dispatch):
    loop, names = any_loop, [f"S{number}" for number in range(8)]
    dispatch.usual = 503
    for name in names:
        loop.customer(f"C-{name}")
        loop.missed(shipment_id=name, customer_id=f"C-{name}")
    for _ in range(30):
        loop.wait(seconds=30)
    loop.tell("DELIVERED", shipment_id="S7", customer_id="C-S7")
    assert len(dispatch.posts) <= 3 + 30
    assert (loop.triggers("desk:dispatch"), len(loop.texts("comment", "desk:dispatch"))) == (["webhook_down"], 1)
    assert sending_status(loop.ledger, Providers())["Dispatch"] == "down: it last answered 503"
    assert ([loop.triggers(name) for name in names], twilio.messages) == ([[]] * 8, [])

    dispatch.usual = 200
    dispatch.posts.clear()
    loop.wait(minutes=1)
    assert sorted(post["data"]["shipment_id"] for post in dispatch.posts) == names[:7]
    assert (set(dispatch.actions), len(twilio.messages), loop.triggers("desk:dispatch")) == ({"redeliver"}, 7, [])


def test_retry_after_holds_back_every_action_for_that_long(loop, dispatch):
    dispatch.answers.append(429)
    dispatch.headers = {"Retry-After": "300"}
    loop.missed()
    loop.missed(shipment_id="S2")
    loop.wait(seconds=299)
    assert len(dispatch.posts) == 1
    loop.wait(seconds=1)
    assert len(dispatch.posts) == 3


def test_a_410_pauses_dispatch_and_refuses_nothing(loop, twilio, dispatch):
    dispatch.answers.append(410)
    loop.missed()
    loop.missed(shipment_id="S2")
    loop.wait(hours=1)
    assert (len(dispatch.posts), loop.triggers("desk:dispatch"), loop.triggers()) == (1, ["sending_paused"], [])
    resume_sending(loop.ledger)
    loop.work()
    assert (len(twilio.messages), loop.triggers("desk:dispatch")) == (2, [])


def test_with_no_webhook_an_action_is_recorded_and_the_customer_is_told(depot, twilio):
    depot.customer()
    depot.scan("ATTEMPTED", "Nobody home")
    depot.work()
    assert ([action.status for action in depot.state().actions.values()], len(twilio.messages)) == (["recorded"], 1)


@pytest.mark.parametrize(
    ("before", "status"),
    [(["drop"], "accepted"), ([504, 429], "accepted"), ([429], "refused"), ([503], "refused"), ([], "refused")],
)
def test_a_409_after_a_try_that_went_unanswered_means_that_dispatch_has_it(any_loop, twilio, dispatch, before, status):
    dispatch.answers.extend([*before, 409])
    any_loop.missed()
    for _ in before:
        any_loop.wait(minutes=1)
    first, *_ = any_loop.state().actions.values()
    assert (first.status, bool(twilio.messages)) == (status, status == "accepted")


def test_so_does_a_409_after_a_worker_died_with_the_action_in_hand(any_loop, dispatch):
    any_loop.scan("ATTEMPTED", "Nobody home")
    claim_due(any_loop.ledger, Lane(JobKind.DISPATCH, list), 1)
    dispatch.answers.append(409)
    any_loop.wait(minutes=1)
    assert [action.status for action in any_loop.state().actions.values()] == ["accepted"]
