"""From a scan to a closed case, through the real SDK, SMTP and webhooks."""

from tests.loop import PHONE


def test_a_customer_who_was_missed_twice_picks_a_locker_and_collects(any_loop, twilio, dispatch):
    loop = any_loop
    loop.locker(free_slots=1)
    loop.missed(attempt=2)
    assert twilio.messages[0]["to"] == PHONE
    assert "2 for a nearby locker" in twilio.bodies[0]
    loop.receipt("delivered")

    dispatch.answers.append(503)
    loop.reply("2")
    assert loop.state().slot == "L1"
    assert len(twilio.messages) == 1  # nothing is promised until dispatch accepts

    loop.wait(seconds=5)
    assert dispatch.actions == ["redeliver", "reroute", "reroute"]
    assert dispatch.posts[-1]["data"]["locker_id"] == "L1"
    assert all(each in twilio.bodies[1] for each in ("5 Market Square", "6AM-10PM", "Fri Mar 6", "home redelivery"))

    loop.wait(hours=5)
    loop.tell("READY_FOR_PICKUP")
    loop.wait(days=1)
    loop.tell("COLLECTED")
    loop.wait(days=10)
    state = loop.state()
    assert (state.case.ending, state.slot, state.timers, state.order) == ("delivered", None, {}, None)
    assert (len(dispatch.posts), len(twilio.messages)) == (3, 3)
    assert "is ready to collect. It is in the locker at 5 Market Square" in twilio.bodies[2]


def test_an_address_hold_met_with_silence_for_48_hours_is_returned(any_loop, twilio, dispatch):
    any_loop.no_address()
    any_loop.wait(hours=47, minutes=59)
    assert dispatch.actions == ["hold"]
    any_loop.wait(minutes=1)
    assert dispatch.actions == ["hold", "return"]
    assert "returning it to the sender" in twilio.bodies[-1]


def test_a_text_held_overnight_is_not_sent_once_the_parcel_is_delivered(any_loop, twilio, smtp):
    any_loop.clock.set("2026-03-03 21:30")
    any_loop.missed()
    any_loop.wait_until("2026-03-04 08:40")
    assert any_loop.message().status == "queued"
    any_loop.tell("DELIVERED")
    any_loop.wait_until("2026-03-04 09:00")
    assert (twilio.messages, smtp.emails) == ([], [])
    assert (any_loop.message().status, any_loop.message().reason) == ("dropped", "the parcel was delivered first")


def test_after_stop_the_next_notice_goes_by_email(any_loop, twilio, smtp):
    any_loop.missed()
    any_loop.reply("STOP")
    any_loop.wait(days=1)
    any_loop.missed(attempt=2)
    assert len(twilio.messages) == 1
    assert [email["To"] for email in smtp.emails] == ["ada@example.com"]
    assert any_loop.state().order is None
