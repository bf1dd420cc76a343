"""Each reason's handling and message. The reason is given, as a column or a code gives it, so no reader is tested."""

from datetime import date

import pytest

from playbook.loader import PolicyError, default_policy, policy_with
from playbook.reasons import Handling
from rules.events import Decided, MessageDrafted
from rules.terms import Timer
from tests.journey import Journey, locker


def test_a_missed_delivery_that_reports_a_danger_is_about_the_danger():
    parcel = Journey()
    parcel.scan("ATTEMPTED", "Bitten by the dog at the gate")
    assert (parcel.state.case.decision.plan.reason, parcel.state.blocked) == ("safety", True)


def decided(reason, status="EXCEPTION", note="", **journey):
    parcel = Journey(**journey)
    return parcel, parcel.scan(status, note, reason=reason)


@pytest.mark.parametrize(
    ("reason", "resolution", "person", "actions", "says"),
    [
        ("nobody_home", "RESCHEDULE", "nobody", ["redeliver"], "missed you"),
        ("signature_needed", "RESCHEDULE", "nobody", ["redeliver"], "sign for it"),
        ("business_closed", "RESCHEDULE", "nobody", ["redeliver"], "was closed"),
        ("no_safe_place", "RESCHEDULE", "nobody", ["redeliver"], "Reply to name one"),
        ("payment_due", "RESCHEDULE", "nobody", ["redeliver"], "have it ready"),
        ("not_attempted", "RESCHEDULE", "nobody", ["redeliver"], "didn't make it to your door"),
        ("weather", "RESCHEDULE", "nobody", ["redeliver"], "by the weather"),
        ("requested_day", "RESCHEDULE", "nobody", ["hold"], "which day suits you"),
        ("awaiting_pickup", "PROCEED", "nobody", [], "tracking page says where"),
        ("moved", "RESCHEDULE", "nobody", ["hold"], "you have moved"),
        ("deceased", "RESCHEDULE", "decides", ["hold"], None),
        ("customs_processing", "PROCEED", "nobody", [], "is with customs"),
        ("customs_action", "PROCEED", "told", [], "contact the carrier"),
        ("customs_refused", "PROCEED", "decides", [], None),
        ("returning", "RETURN_TO_SENDER", "told", [], "on its way back"),
        ("cancelled", "PROCEED", "nobody", [], None),
        ("pickup_failed", "PROCEED", "told", [], None),
        ("unexplained", "RESCHEDULE", "decides", ["hold"], None),
    ],
)
def test_a_reason_gives_its_handling_and_its_message(reason, resolution, person, actions, says):
    parcel, plan = decided(reason)
    assert (plan.reason, plan.resolution, plan.person, parcel.actions) == (reason, resolution, person, actions)
    assert (says in parcel.letter["sms"]) if says else parcel.all(MessageDrafted) == []


def test_a_given_reason_is_not_doubted_but_its_note_is_screened_for_danger():
    assert decided("weather", "ATTEMPTED", "nobody home, box a bit odd")[1].referrals == ()
    assert decided("nobody_home", "ATTEMPTED", "their dog bit me")[1].blocking


def test_scans_that_say_nobody_went_to_the_door_are_no_attempts():
    parcel = Journey()
    for _ in range(3):
        parcel.later(days=1).scan("ATTEMPTED", "No attempt made today", reason="not_attempted")
    assert (parcel.state.attempts, parcel.last(Decided).plan.situation) == (0, "delay")


def test_a_failed_pickup_is_no_attempt():
    assert decided("pickup_failed", "ATTEMPTED")[0].state.attempts == 0


def test_a_delay_of_unknown_length_gets_no_date():
    parcel, plan = decided("delay", "DELAYED")
    assert (plan.by, "Mar" in parcel.letter["sms"]) == (None, False)


@pytest.mark.parametrize("fields", [{"note": "Next attempt on Friday"}, {"estimated_delivery": date(2026, 3, 6)}])
def test_the_day_that_the_carrier_names_is_the_day_that_everyone_is_told(fields):
    parcel = Journey()
    plan = parcel.scan("ATTEMPTED", reason="nobody_home", **fields)
    assert (plan.by, parcel.state.last_move.by) == (date(2026, 3, 6),) * 2
    assert "Fri Mar 6" in parcel.letter["sms"]


def test_a_carriers_own_hold_goes_on_without_a_question():
    parcel = Journey()
    plan = parcel.scan("DELAYED", reason="requested_day", carrier="UPS")
    assert (plan.resolution, plan.asks, parcel.actions) == ("PROCEED", False, [])


def test_a_parcel_at_a_pickup_point_is_never_promised_a_redelivery():
    parcel = Journey()
    parcel.scan("ATTEMPTED", reason="awaiting_pickup", pickup_by=date(2026, 3, 17))
    assert "Please collect it by Tue Mar 17" in parcel.letter["sms"]
    parcel.later(days=1).scan("DELAYED", reason="delay")
    assert (parcel.actions, len(parcel.all(MessageDrafted))) == ([], 1)


def test_an_attempt_that_comes_in_after_the_parcel_reached_a_pickup_point_says_only_that():
    parcel = Journey()
    attempted_at = parcel.now
    parcel.later(hours=3).scan("READY_FOR_PICKUP")
    parcel.scan("ATTEMPTED", reason="nobody_home", at=attempted_at)
    assert (parcel.actions, "is ready to collect" in parcel.letter["sms"]) == ([], True)


@pytest.mark.parametrize("scans", [[("RETURNING", None), ("DELIVERED", None)], [("DELIVERED", "returning")]])
def test_a_delivery_to_the_sender_is_a_return(scans):
    parcel = Journey()
    parcel.scan("ATTEMPTED", reason="nobody_home")
    for status, reason in scans:
        parcel.later(days=1).scan(status, reason=reason)
    assert (parcel.state.tracking.progress.status, parcel.state.case.ending) == ("RETURNED", "returned")


def test_a_parcel_on_its_way_back_is_told_of_once_and_an_attempt_adds_nothing():
    parcel, _ = decided("returning")
    parcel.later(days=1).scan("RETURNING", reason="returning")
    parcel.later(days=1).scan("ATTEMPTED", reason="business_closed")
    assert (parcel.actions, len(parcel.all(MessageDrafted))) == ([], 1)


def test_a_cancellation_ends_the_case_with_its_timers_and_unsent_message():
    parcel, _ = decided("unit_missing")
    parcel.later(hours=1).scan("EXCEPTION", reason="cancelled")
    state = parcel.state
    assert (state.case.write_off, dict(state.timers), state.should_be_moving) == ("cancelled", {}, False)
    assert [message.status for message in state.messages.values()] == ["dropped"]


@pytest.mark.parametrize(
    ("between", "number", "outcome"),
    [(None, None, "duplicate"), (None, 2, "exception"), ("OUT_FOR_DELIVERY", None, "exception")],
)
def test_one_attempt_sent_again_with_a_later_stamp_counts_once(between, number, outcome):
    parcel = Journey()
    parcel.scan("ATTEMPTED", "Recipient absent", reason="nobody_home", attempt_number=number and 1)
    if between:
        parcel.later(hours=1).scan(between)
    again = parcel.later(hours=2).take("ATTEMPTED", "Recipient absent", reason="nobody_home", attempt_number=number)
    assert again == outcome


def test_an_informational_scan_changes_no_status_and_no_timer():
    parcel = Journey(lockers=[locker()])
    parcel.scan("ATTEMPTED", reason="nobody_home", attempt_number=3)
    parcel.later(hours=2).scan("READY_FOR_PICKUP")
    before = parcel.state

    assert parcel.later(days=1).scan("SCANNED", "Reminder sent", reason="informational") == "routine"

    after = parcel.state
    assert (after.tracking.progress.status, after.timers) == ("READY_FOR_PICKUP", before.timers)
    assert (after.quiet_since, list(after.timers)) == (before.quiet_since, [Timer.LOCKER_PICKUP])


def test_failed_cooling_matters_only_to_a_perishable():
    assert decided("cooling_failed", "IN_TRANSIT")[1] == "routine"
    assert decided("cooling_failed", "IN_TRANSIT", package="PERISHABLE")[1].resolution == "REPLACE"


@pytest.mark.parametrize(
    ("reason", "resolution", "triggers"),
    [("nobody_home", "RESCHEDULE", ()), ("refused", "RETURN_TO_SENDER", ()), ("moved", "PROCEED", ("carrier_cannot",))],
)
def test_an_action_that_the_carrier_does_not_take_is_not_sent_or_promised(reason, resolution, triggers):
    parcel = Journey()
    parcel.policy = policy_with({"carriers": {"UPS": {"takes": []}}})
    plan = parcel.scan("EXCEPTION", reason=reason, carrier="ups")
    assert (plan.resolution, plan.triggers, plan.by, parcel.actions) == (resolution, triggers, None, [])
    assert "The carrier can tell you what happens next" in parcel.letter["sms"]


def test_every_reason_that_tells_the_customer_can_be_worded():
    for name, reason in default_policy().reasons.items():
        if reason.in_notes and reason.handling is not Handling.INFORMATIONAL:
            parcel, plan = decided(name, package="PERISHABLE" if name == "cooling_failed" else "STANDARD")
            assert plan.reason == name
            assert all(draft.texts["sms"] and "{" not in draft.texts["email"] for draft in parcel.all(MessageDrafted))


@pytest.mark.parametrize(
    ("reasons", "fault"),
    [
        ({"strike": {"means": "A strike", "handling": "delay", "wording": "strike"}}, "reasons.strike.wording"),
        ({"strike": {"means": "A strike", "handling": "own_row"}}, "reasons.strike"),
        ({"informational": {"handling": "delay"}}, "reasons.informational.handling"),
    ],
)
def test_a_reason_that_could_not_be_followed_is_refused_by_its_key(reasons, fault):
    with pytest.raises(PolicyError, match=fault):
        policy_with({"reasons": reasons})
