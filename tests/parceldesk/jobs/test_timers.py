"""The policy's deadlines. The clock starts on Tuesday 3 March 2026, at 10:00 in Chicago."""

from datetime import timedelta

import pytest

from parceldesk.jobs.timers import FEED
from playbook.loader import load_policy
from rules.cases.timers import stalled_if_before, stalls_at
from rules.commands import RuleOnWorkOrder
from rules.events import TimerFired, WorkOrderRaised
from rules.terms import Verdict
from tests.fakes.clock import local
from tests.loop import Loop


def fired(loop, shipment_id="S1"):
    return [event.timer for event in loop.events(TimerFired, shipment_id)]


def acknowledge(loop, shipment_id):
    loop.ledger.execute(RuleOnWorkOrder(shipment_id, "sam", loop.state(shipment_id).revision, Verdict.ACKNOWLEDGED))


def test_a_deadline_fires_once_however_often_the_worker_restarts(any_loop, open_depot, db_url, twilio, dispatch):
    any_loop.no_address()
    for hours in (24, 30, 1):
        restarted = Loop(open_depot(db_url), twilio)
        restarted.wait(hours=hours)
        restarted.ledger.database.close()
    assert (fired(any_loop), dispatch.actions) == (["answer"], ["hold", "return"])


def test_the_time_to_answer_starts_when_the_customer_is_asked(loop, dispatch):
    loop.clock.set("2026-03-03 21:30")
    loop.no_address()
    loop.wait_until("2026-03-04 09:00")
    loop.wait_until("2026-03-06 08:59")
    assert dispatch.actions == ["hold"]
    loop.wait(minutes=1)
    assert dispatch.actions == ["hold", "return"]


@pytest.mark.parametrize(
    ("tier", "scan", "hours", "actions", "triggers"),
    [
        ("VIP", ("ADDRESS_ISSUE", "Address not found"), 72, ["hold"], ["no_answer"]),
        ("STANDARD", ("ATTEMPTED", "Gate locked, no access code"), 48, ["hold"], ["no_answer"]),
        ("STANDARD", ("DAMAGED", "One corner crushed, contents shifting"), 48, ["hold", "replace"], []),
    ],
)
def test_silence_ends_as_the_policy_says(loop, dispatch, tier, scan, hours, actions, triggers):
    loop.customer(tier=tier)
    loop.tell(*scan)
    loop.wait(hours=hours, minutes=-1)
    assert fired(loop) == []
    loop.wait(minutes=1)
    assert (dispatch.actions, loop.triggers()) == (actions, triggers)


@pytest.mark.parametrize("status", ["DELIVERED", "OUT_FOR_DELIVERY"])
def test_a_parcel_that_moves_on_is_not_returned_for_silence(loop, dispatch, status):
    loop.no_address()
    loop.wait(hours=47)
    loop.tell(status)
    loop.wait(hours=2)
    assert (fired(loop), dispatch.actions) == ([], ["hold"])


def test_an_uncollected_parcel_goes_to_the_depot_and_then_back_on_business_days(loop, twilio, dispatch):
    loop.clock.set("2026-05-21 10:00")  # the Thursday before Memorial Day
    loop.locker(free_slots=1)
    loop.missed(attempt=3)
    loop.wait(hours=2)
    loop.tell("READY_FOR_PICKUP")
    loop.wait_until("2026-05-27 23:59")
    assert dispatch.actions == ["reroute"]
    loop.wait(minutes=1)
    assert (dispatch.actions, loop.state().slot) == (["reroute", "hold"], None)
    loop.wait_until("2026-05-28 09:00")
    assert "at our depot until Thu Jun 4" in twilio.bodies[-1]
    loop.wait_until("2026-06-04 23:59")
    assert dispatch.actions == ["reroute", "hold"]
    loop.wait(minutes=1)
    assert dispatch.actions == ["reroute", "hold", "return"]


def test_days_spent_reaching_the_locker_are_not_the_customers(loop, dispatch):
    loop.locker()
    loop.missed(attempt=3)
    loop.wait(days=2)
    loop.tell("READY_FOR_PICKUP")
    loop.wait_until("2026-03-10 23:59")
    assert dispatch.actions == ["reroute"]
    loop.wait(minutes=1)
    assert dispatch.actions == ["reroute", "hold"]


def test_a_work_order_falls_overdue_once_unless_it_is_decided_in_time(loop):
    loop.tell("LOST", "Cannot be located", "S1")
    loop.tell("LOST", "Cannot be located", "S2")
    loop.wait(minutes=29)
    loop.ledger.execute(RuleOnWorkOrder("S2", "sam", loop.state("S2").revision, Verdict.APPROVED))
    assert not loop.state().order.overdue
    loop.wait(minutes=1)
    loop.wait(hours=1)
    assert (fired(loop), loop.state().order.overdue, fired(loop, "S2")) == (["work_order"], True, [])


def test_a_shipment_with_no_scan_for_three_business_days_is_a_notice_that_comes_back(any_loop):
    any_loop.clock.set("2026-03-05 10:00")
    for shipment_id, status in {"S1": "IN_TRANSIT", "S2": "IN_TRANSIT", "S3": "DELIVERED"}.items():
        any_loop.tell(status, "", shipment_id)
    any_loop.wait_until("2026-03-10 23:59")
    any_loop.tell("SCANNED", "", "S2")
    assert any_loop.triggers() == []
    any_loop.wait(minutes=1)
    assert [any_loop.triggers(each) for each in ("S1", "S2", "S3")] == [["stalled"], [], []]
    acknowledge(any_loop, "S1")
    any_loop.wait(days=3)
    assert (fired(any_loop), any_loop.triggers()) == (["stall"], [])
    any_loop.wait(days=4)
    assert (fired(any_loop), any_loop.triggers()) == (["stall", "stall"], ["stalled"])


def test_the_sweep_looks_for_exactly_the_shipments_that_have_stalled():
    policy = load_policy(None)
    moments = [
        local("2026-10-28 00:00") + timedelta(hours=7 * step) for step in range(120)
    ]  # holidays, and a clock change
    for now in moments:
        assert [at < stalled_if_before(now, policy) for at in moments] == [
            stalls_at(at, policy) <= now for at in moments
        ]


def test_a_feed_silent_for_two_working_hours_is_a_notice_that_the_next_scan_closes(any_loop):
    any_loop.clock.set("2026-03-06 17:00")
    any_loop.tell("IN_TRANSIT")
    any_loop.wait_until("2026-03-09 08:59")
    assert any_loop.triggers(FEED) == []
    any_loop.wait(minutes=1)
    any_loop.wait(hours=3)
    assert (any_loop.triggers(FEED), len(any_loop.events(WorkOrderRaised, FEED))) == (["feed_silent"], 1)
    any_loop.tell("SCANNED")
    assert any_loop.triggers(FEED) == []


def test_an_acknowledged_silence_is_not_raised_again_but_the_next_one_is(loop):
    loop.tell("IN_TRANSIT")
    loop.wait(hours=2)
    acknowledge(loop, FEED)
    loop.wait(hours=1)
    assert loop.triggers(FEED) == []
    loop.tell("SCANNED")
    loop.wait(hours=2)
    assert loop.triggers(FEED) == ["feed_silent"]
