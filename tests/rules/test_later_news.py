"""What a further scan, an older scan or a deadline may and may not undo."""

from datetime import timedelta

import pytest

from rules import commands as c
from rules.cases.preview import preview
from rules.events import Decided
from rules.instructions import Instruction, Source
from rules.policy.plan import Disposition
from rules.terms import ActionStatus, MessageStatus, ReplyKind, Timer, Verdict
from tests.fakes.clock import TUESDAY
from tests.journey import Journey, locker

EARLIER = TUESDAY - timedelta(hours=2)


def told(parcel):
    """Dispatch accepts, the customer gets the message, and an hour passes."""
    for action in parcel.state.unanswered_actions:
        parcel.do(c.ReportAction("S1", action.request.action_id, ActionStatus.ACCEPTED))
    parcel.do(c.ReportMessage("S1", parcel.state.message_id, MessageStatus.SENT, 1))
    return parcel.later(hours=1)


def test_a_second_replacement_that_a_person_insists_on_is_ordered():
    parcel = Journey()
    parcel.report(lost=True)
    parcel.rule(Verdict.APPROVED)
    told(parcel).report(lost=True)

    parcel.rule(Verdict.OVERRIDDEN, disposition=Disposition(resolution="REPLACE"), reason="Lost twice")

    assert parcel.actions == ["replace", "replace"]


@pytest.mark.parametrize(
    ("facts", "veto"), [({"damage": "severe"}, "unfit_for_delivery"), ({"attempted": True, "attempt": 3}, "no_grounds")]
)
def test_closing_as_no_exception_needs_a_reason_where_the_delivery_would_break_a_veto(facts, veto):
    parcel = Journey("VIP")
    parcel.report(**facts)
    dismissal = c.RuleOnWorkOrder("S1", "maya", parcel.state.revision, Verdict.DISMISSED)
    assert preview(parcel.state, parcel.context, parcel.policy, dismissal).vetoes == (veto,)

    with pytest.raises(c.RefusedError, match="Give a reason"):
        parcel.rule(Verdict.DISMISSED)
    parcel.rule(Verdict.DISMISSED, reason="The wrong parcel was scanned")

    assert parcel.actions == ["hold", "redeliver"]


@pytest.mark.parametrize("facts", [{"delayed": True}, {"address": "unit_missing"}, {"no_access": True}])
def test_an_older_scan_does_not_ask_again_what_the_customer_has_answered(facts):
    parcel = Journey()
    parcel.report(address="unit_missing")
    told(parcel).do(c.TakeReply("S1", "r1", ReplyKind.DETAILS, "Apt 4"))

    plan = told(parcel).scan("EXCEPTION", facts=facts, at=EARLIER)

    assert (plan.asks, parcel.actions[-1], Timer.ANSWER in parcel.state.timers) == (False, "redeliver", False)


def test_an_older_scan_of_damage_still_counts_after_the_customer_has_answered():
    parcel = Journey()
    parcel.report(address="unit_missing")
    told(parcel).do(c.TakeReply("S1", "r1", ReplyKind.DETAILS, "Apt 4"))

    assert parcel.scan("DAMAGED", facts={"damage": "severe"}, at=EARLIER).resolution == "REPLACE"


@pytest.mark.parametrize("order", [list, reversed])
def test_the_longer_of_two_undecided_delays_counts_in_either_order(order):
    parcel = Journey(package="PERISHABLE")
    for at, hours in order([(EARLIER, 1), (TUESDAY, 6)]):
        parcel.take("DELAYED", facts={"delayed": True, "delay_hours": hours}, at=at)

    parcel.do(parcel.advice())

    assert parcel.last(Decided).plan.resolution == "REPLACE"


@pytest.mark.parametrize(
    ("facts", "timer"),
    [({"address": "not_found"}, Timer.ANSWER), ({"attempted": True, "attempt": 3}, Timer.DEPOT_HOLD)],
)
def test_a_hold_gets_its_deadline_back_when_a_person_lets_it_go_on(facts, timer):
    parcel = Journey()
    parcel.report(**facts)
    told(parcel).scan("SCANNED", facts={"safety": True})
    assert not parcel.state.timers

    parcel.rule(Verdict.APPROVED)

    assert list(told(parcel).state.timers) == [timer]


def test_an_address_problem_does_not_replace_an_open_question_about_damage():
    parcel = Journey()
    parcel.report(damage="moderate")

    assert told(parcel).report(address="not_found").situation == "moderate_damage"


def test_a_second_delivery_scan_leaves_a_misdelivery_with_a_person():
    parcel = Journey()
    parcel.scan("DELIVERED", facts={"misdelivered": True})

    parcel.later(minutes=1).scan("DELIVERED", "Photo uploaded")

    assert parcel.state.blocked


def test_an_older_scan_fills_blanks_but_does_not_change_the_address():
    parcel = Journey(lockers=[locker(), locker("L2", zip_code="10001")])
    parcel.scan("IN_TRANSIT", zip_code="10001", size=None)
    parcel.scan("PICKED_UP", at=EARLIER, zip_code="60601")

    assert parcel.later(hours=2).scan("ATTEMPTED", attempt_number=3, zip_code=None, size=None).locker_id == "L2"


def test_a_failed_attempt_on_the_way_back_does_not_cancel_the_return():
    parcel = Journey()
    parcel.scan("REFUSED")
    told(parcel).scan("RETURNING")

    plan = parcel.later(hours=3).scan("ATTEMPTED", "Dock closed")

    assert (plan.resolution, parcel.actions) == ("RETURN_TO_SENDER", ["return"])


def test_a_person_decides_on_a_perishable_that_was_not_collected():
    parcel = Journey(package="PERISHABLE", lockers=[locker(refrigerated=True)])
    parcel.report(attempted=True, attempt=3)
    told(parcel).later(hours=2).scan("READY_FOR_PICKUP")
    parcel.now = parcel.state.timers[Timer.LOCKER_PICKUP]

    parcel.do(c.FireTimer("S1", Timer.LOCKER_PICKUP))

    assert (parcel.state.blocked, parcel.last(Decided).plan.triggers) == (True, ("perishable_wait",))


def staff_ask(parcel, **fields):
    parcel.do(c.GiveInstruction("S1", Source.STAFF, Instruction(**fields), by="maya"))
    return told(parcel)


@pytest.mark.parametrize("days_early", [1, 2])
def test_a_third_attempt_before_the_day_asked_for_leaves_that_day_standing(days_early):
    parcel = Journey(lockers=[locker()])
    parcel.report(attempted=True, attempt=2)
    friday = TUESDAY.date() + timedelta(days=3)
    staff_ask(told(parcel), day=friday)

    early = parcel.later(days=3 - days_early).report(attempted=True, attempt=3)
    on_the_day = told(parcel).later(days=days_early).report(attempted=True, attempt=4)

    assert (early.redelivers, early.by) == (True, friday)
    assert on_the_day.resolution == "REROUTE_TO_LOCKER"


def called_back():
    parcel = Journey()
    parcel.scan("EXCEPTION", reason="returning")
    return staff_ask(told(parcel), day=TUESDAY.date() + timedelta(days=2))


@pytest.mark.parametrize("late_scans", [[], [TUESDAY + timedelta(minutes=5)]])
def test_a_parcel_that_staff_call_back_is_delivered_and_not_returned(late_scans):
    parcel = called_back()
    for at in late_scans:
        parcel.scan("RETURNING", at=at)

    parcel.later(days=2).scan("DELIVERED")

    assert (parcel.state.tracking.progress.status, parcel.state.case.ending) == ("DELIVERED", "delivered")


def test_a_late_scan_of_its_return_leaves_the_promised_day_watched():
    parcel = called_back()
    before = parcel.state

    parcel.scan("RETURNING", at=TUESDAY + timedelta(minutes=5))

    assert (parcel.state.phase, parcel.state.timers) == (before.phase, before.timers)
    assert Timer.PROMISED_DAY in before.timers


def test_a_parcel_that_is_called_back_and_turned_round_again_is_returned():
    parcel = called_back()
    parcel.scan("RETURNING")

    parcel.later(days=2).scan("DELIVERED")

    assert parcel.state.case.ending == "returned"


@pytest.mark.parametrize("package", ["STANDARD", "PERISHABLE"])
def test_a_delay_of_a_cancelled_parcel_promises_nothing(package):
    parcel = Journey(package=package)
    parcel.scan("EXCEPTION", reason="cancelled")
    case_id = parcel.state.case.case_id

    plans = [parcel.later(hours=5).scan("DELAYED", "van broke down, 6 hours late") for _ in range(2)]

    assert {(plan.resolution, plan.referrals) for plan in plans} == {("PROCEED", ())}
    assert (parcel.actions, parcel.state.messages, parcel.state.timers) == ([], {}, {})
    assert (parcel.state.case.case_id, parcel.state.case.write_off) == (case_id, "cancelled")


def test_a_parcel_that_reaches_a_pickup_point_while_its_cancellation_is_decided_is_not_waited_for():
    parcel = Journey()
    parcel.take("EXCEPTION", reason="cancelled")
    parcel.later(seconds=1).take("READY_FOR_PICKUP")

    parcel.do(parcel.advice())

    assert (parcel.state.case.write_off, parcel.state.timers, parcel.state.messages) == ("cancelled", {}, {})


def test_a_parcel_that_reaches_a_pickup_point_while_a_scuff_is_decided_is_announced():
    parcel = Journey()
    parcel.take("DAMAGED", facts={"damage": "minor"})
    parcel.later(seconds=1).take("READY_FOR_PICKUP")

    parcel.do(parcel.advice())

    assert parcel.state.phase == "awaiting_pickup"
    assert "collect" in parcel.letter["sms"]
