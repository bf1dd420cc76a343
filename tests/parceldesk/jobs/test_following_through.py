"""What was promised is checked, and every case ends."""

from rules.commands import RuleOnWorkOrder
from rules.terms import DESK, Verdict


def rule(loop, verdict=Verdict.APPROVED):
    loop.ledger.execute(RuleOnWorkOrder("S1", "maya", loop.state().revision, verdict))


def test_a_promised_day_that_passes_is_a_notice_and_one_honest_message(loop, twilio):
    loop.missed()
    loop.wait_until("2026-03-04 23:59")
    assert loop.triggers() == []
    loop.wait_until("2026-03-05 09:00")
    loop.wait(days=1)
    assert (loop.triggers(), len(twilio.messages)) == (["promise_missed"], 2)
    assert "did not reach you on the day that we told you. We don't have a firm date" in twilio.bodies[-1]


def test_a_promise_that_is_kept_raises_nothing(loop, twilio):
    loop.missed()
    loop.wait_until("2026-03-04 14:00")
    loop.tell("DELIVERED")
    loop.wait(days=3)
    assert (loop.triggers(), len(twilio.messages)) == ([], 1)


def test_the_day_in_the_shipments_list_is_watched_too(loop):
    loop.tell("IN_TRANSIT")
    loop.tell("IN_TRANSIT", "", "S2")
    for shipment_id in ("S1", "S2"):
        loop.describe(shipment_id, promised_by="2026-03-04")
    loop.wait(hours=1)
    loop.tell("DELIVERED", "", "S2")
    loop.wait_until("2026-03-05 09:00")
    assert (loop.triggers("S1"), loop.triggers("S2")) == (["promise_missed"], [])


def test_a_lost_parcel_that_turns_up_before_dispatch_has_its_replacement_is_not_replaced(loop, dispatch, twilio):
    loop.tell("LOST")
    rule(loop)
    loop.clock.advance(minutes=1)
    loop.tell("DELIVERED")
    assert (dispatch.actions, twilio.messages, loop.triggers()) == ([], [], [])
    assert loop.state().case.ending == "delivered"


def test_a_person_decides_where_dispatch_already_has_the_replacement(loop, dispatch):
    loop.tell("LOST")
    rule(loop)
    loop.wait(hours=1)
    loop.tell("DELIVERED")
    assert loop.triggers() == ["replaced_but_moving"]
    rule(loop)
    loop.work()
    assert dispatch.posts[-1]["data"]["withdraws"] == [dispatch.posts[0]["data"]["action_id"]]
    assert loop.state().case.ending == "delivered"


def test_a_parcel_replaced_as_unfit_is_held_if_it_goes_out_again(loop, dispatch):
    loop.tell("DAMAGED", reason="severe_damage")
    loop.wait(days=1)
    taken = loop.scan("OUT_FOR_DELIVERY")
    loop.work()
    assert (taken.outcome, dispatch.actions, loop.state().blocked) == ("exception", ["replace", "hold"], True)
    rule(loop)
    assert loop.state().replacement is not None


def test_a_replacement_with_no_scan_by_its_day_is_a_notice(loop):
    loop.tell("DAMAGED", reason="severe_damage")
    loop.describe("R1", replaces="S1")
    loop.describe("R2", replaces="S1")
    loop.tell("PICKED_UP", "", "R2")
    loop.wait_until("2026-03-06 00:00")
    assert (loop.triggers("R1"), loop.triggers("R2")) == (["replacement_late"], [])


def test_a_parcel_that_never_reached_its_locker_is_a_notice_and_never_not_collected(loop, dispatch, twilio):
    loop.locker()
    loop.missed(attempt=3)
    loop.wait_until("2026-03-07 10:00")
    assert ("never_reached_locker" in loop.triggers(), dispatch.actions, len(twilio.messages)) == (True, ["reroute"], 1)


def test_a_parcel_in_customs_is_told_of_once_and_is_a_notice_after_five_business_days(loop, twilio):
    loop.tell("DELAYED", reason="customs_processing")
    loop.wait(days=2)
    loop.tell("DELAYED", "Still in clearance", reason="customs_processing")
    loop.wait_until("2026-03-10 23:00")
    assert (loop.triggers(), len(twilio.messages)) == ([], 1)
    loop.wait(hours=1)
    assert loop.triggers() == ["customs_processing"]


def test_a_case_that_nothing_more_is_heard_of_is_closed_as_abandoned(loop):
    loop.tell("REFUSED")
    loop.wait(days=10)
    assert loop.triggers() == ["stalled"]
    loop.wait(days=21)
    assert (loop.state().case.write_off, loop.triggers()) == ("abandoned", [])
    loop.wait(days=30)
    assert loop.triggers() == []


def test_one_drivers_run_of_attempts_across_zips_is_one_notice_that_lists_them(loop):
    for number in range(6):
        for driver, zips in (("D7", 3), ("D8", 2)):
            loop.missed(shipment_id=f"{driver}-{number}", driver_id=driver, zip_code=f"6060{number % zips}")
        loop.wait(seconds=50)

    notices = [f"{DESK}driver:{driver}:2026-03-03" for driver in ("D7", "D8")]
    assert [loop.triggers(each) for each in notices] == [["driver_pattern"], []]
    (comment,) = [entry.event.texts["comment"] for entry in loop.ledger.history(notices[0]) if entry.event.texts]
    assert all(f"D7-{number}" in comment for number in range(5))
