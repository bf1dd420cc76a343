"""Runs of scans such as carriers send, with the customer and the desk joining in."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from rules import commands as c
from rules.events import ActionRequested, MessageDrafted
from rules.inputs import ShipmentDetails
from rules.instructions import Directions, Instruction, Source
from rules.policy.plan import Closure
from rules.terms import ActionStatus, MessageStatus, Timer, Verdict
from tests.fakes.clock import TUESDAY
from tests.journey import Journey, locker

FRIDAY = date(2026, 3, 6)


class Story(Journey):
    """Directions are kept as the ledger keeps them."""

    directions, incident = Directions(), None

    @property
    def context(self):
        return replace(super().context, directions=self.directions, incident=self.incident)

    def then(self, status, reason=None, hours=1, **fields):
        self.later(hours=hours).scan(status, reason=reason, **fields)
        return self

    def ask(self, source=Source.PAGE, **asked):
        self.later(minutes=5).do(c.GiveInstruction("S1", source, Instruction(**asked), "maya"))
        self.directions = self.directions.changed_by(Instruction(**asked))
        return self

    def accepted(self):
        for action in self.state.unanswered_actions:
            self.do(c.ReportAction("S1", action.request.action_id, ActionStatus.ACCEPTED))
        return self

    def told(self):
        for message in self.accepted().state.messages.values():
            if message.unsent:
                self.do(c.ReportMessage("S1", message.draft.message_id, MessageStatus.SENT, 1))
        return self

    def approved(self):
        self.rule(Verdict.APPROVED)
        return self

    @property
    def texts(self):
        return [message.texts["sms"] for message in self.all(MessageDrafted)]

    @property
    def triggers(self):
        order = self.state.open_order
        return [referral.trigger for referral in order.referrals] if order else []


def asked_for_friday():
    return Story().then("OUT_FOR_DELIVERY").ask(day=FRIDAY)


@pytest.mark.parametrize("trouble", [("ATTEMPTED", "nobody_home"), ("DELAYED", "weather")])
def test_trouble_before_the_day_that_was_asked_for_does_not_move_it(trouble):
    story = asked_for_friday().told().then(*trouble).told().then("DELAYED", "delay")
    assert [action.by for action in story.all(ActionRequested)] == [FRIDAY] * 3
    assert all("Fri Mar 6" in text for text in story.texts)


def test_a_day_that_a_later_scan_names_takes_the_place_of_the_one_asked_for():
    story = asked_for_friday().told().then("DELAYED", "delay", estimated_delivery=date(2026, 3, 10))
    assert story.state.trip.by == date(2026, 3, 10)


def test_the_day_that_was_asked_for_outlasts_a_question_about_the_door():
    story = asked_for_friday().told().then("ATTEMPTED", "no_access").told().ask(details="Gate 4471")
    assert (story.actions, story.state.trip.by) == (["redeliver", "hold", "redeliver"], FRIDAY)


def test_the_end_of_an_incident_brings_nothing_forward_of_the_day_asked_for():
    story = asked_for_friday().told()
    for story.incident in (Closure(incident_id="inc_1", reason="weather", until=FRIDAY), None):
        story.do(c.FollowIncident("S1"))
    assert [action.by for action in story.all(ActionRequested)] == [FRIDAY, date(2026, 3, 9), FRIDAY]


@pytest.mark.parametrize(
    ("source", "asked", "action"),
    [
        (Source.PAGE, {"locker": True}, "reroute"),
        (Source.PAGE, {"send_back": True}, "return"),
        (Source.PAGE, {"collect": True}, "hold"),
        (Source.STAFF, {"hold": True}, "hold"),
    ],
)
def test_a_driver_who_had_not_heard_does_not_undo_an_instruction(source, asked, action):
    story = Story(lockers=[locker()]).then("OUT_FOR_DELIVERY").ask(source, **asked).told()
    story.then("ATTEMPTED", "nobody_home")
    assert (story.actions, len(story.texts)) == ([action], 1)


def test_a_scuff_leaves_a_redelivery_on_its_way_to_dispatch_and_its_day_watched():
    story = asked_for_friday().then("DAMAGED", "minor_damage").accepted()
    assert (story.actions, story.state.trip.by) == (["redeliver"], FRIDAY)

    story.then("DAMAGED", "minor_damage", note="Another scuff")
    assert Timer.PROMISED_DAY in story.state.timers


def test_details_given_while_a_scan_is_being_decided_reach_dispatch():
    story = Story()
    story.take("DAMAGED", reason="minor_damage")
    story.ask(details="Gate 4471").do(story.advice())
    assert story.last(ActionRequested).texts == {"details": "Gate 4471"}


def test_details_given_during_a_hold_reach_dispatch_when_the_parcel_goes_out():
    story = Story().then("EXCEPTION", "requested_day").told().ask(details="Gate 4471").then("OUT_FOR_DELIVERY")
    assert story.last(ActionRequested).texts == {"details": "Gate 4471"}


@pytest.mark.parametrize(
    "scan", [("RETURNING",), ("READY_FOR_PICKUP",), ("EXCEPTION", "cancelled"), ("DAMAGED", "severe_damage")]
)
def test_details_for_a_parcel_that_is_not_coming_go_to_the_desk_and_ask_for_no_trip(scan):
    story = Story().then(*scan).told().ask(details="Gate 4471")
    assert "redeliver" not in story.actions
    assert (len(story.triggers), story.state.blocked) == (1, False)


def test_nobody_is_told_of_a_missed_day_that_they_never_heard_of():
    story = Story().then("ATTEMPTED", "nobody_home").accepted().then("OUT_FOR_DELIVERY", hours=20)
    story.later(days=1).do(c.FireTimer("S1", Timer.PROMISED_DAY))
    assert (story.triggers, len(story.texts)) == (["promise_missed"], 1)


def test_a_parcel_left_at_a_shop_a_second_time_is_promised_no_redelivery():
    story = Story().then("EXCEPTION", "awaiting_pickup").told().then("OUT_FOR_DELIVERY", hours=20)
    story.then("ATTEMPTED", "nobody_home").told().then("EXCEPTION", "awaiting_pickup")
    assert list(story.state.timers) == [Timer.PICKUP_POINT]
    assert "pickup point" in story.texts[-1]


def test_a_reminder_or_a_late_attempt_changes_nothing_for_a_parcel_that_is_ready_to_collect():
    story = Story().then("ATTEMPTED", "nobody_home").told().then("READY_FOR_PICKUP").told()
    timers = story.state.timers
    story.then("EXCEPTION", "awaiting_pickup", hours=24).then("ATTEMPTED", "nobody_home", at=TUESDAY - timedelta(1))
    assert (story.actions, len(story.texts), story.state.timers) == (["redeliver"], 2, timers)


@pytest.mark.parametrize("reason", ["awaiting_pickup", "requested_day", "customs_processing", "customs_action"])
def test_the_recipient_hears_nothing_of_a_parcels_way_back(reason):
    story = Story().then("REFUSED", "refused").told().then("RETURNING").then("EXCEPTION", reason)
    assert (story.actions, len(story.texts), story.state.phase) == (["return"], 1, "returning")


@pytest.mark.parametrize("scan", [("ATTEMPTED", "nobody_home"), ("EXCEPTION", "returning"), ("READY_FOR_PICKUP",)])
def test_nothing_is_sent_to_someone_who_has_died_whatever_is_scanned_next(scan):
    story = Story().then("EXCEPTION", "deceased").approved().accepted().then("OUT_FOR_DELIVERY").then(*scan)
    assert story.texts == []


@pytest.mark.parametrize(
    ("written_off", "scan"),
    [
        (("LOST", "lost"), ("ATTEMPTED", "nobody_home")),
        (("LOST", "lost"), ("DAMAGED", "minor_damage")),
        (("LOST", "lost"), ("EXCEPTION", "awaiting_pickup")),
        (("DAMAGED", "severe_damage"), ("EXCEPTION", "awaiting_pickup")),
    ],
)
def test_a_person_decides_when_an_exception_shows_a_replaced_parcel(written_off, scan):
    story = Story().then(*written_off)
    if story.state.blocked:
        story.approved()
    story.told().then(*scan)
    assert ("replaced_but_moving" in story.triggers, story.state.blocked, len(story.texts)) == (True, True, 1)


def test_an_attempt_calls_off_a_replacement_that_dispatch_has_not_had():
    story = Story().then("LOST", "lost").approved().then("ATTEMPTED", "nobody_home")
    assert (story.state.replacement, story.actions[-1], story.triggers) == (None, "redeliver", [])


def test_replacing_a_lost_parcel_that_has_moved_since_needs_a_reason():
    story = Story().then("LOST", "lost").then("OUT_FOR_DELIVERY", hours=20)
    with pytest.raises(c.RefusedError, match="scanned since"):
        story.approved()
    story.rule(Verdict.APPROVED, reason="That scan was of an empty box")
    assert story.actions == ["replace"]


def test_a_parcel_that_waits_out_an_incident_has_not_stalled():
    story = Story()
    story.incident = Closure(incident_id="inc_1", reason="weather", until=date(2026, 3, 20))
    story.then("DELAYED", "weather").told().later(days=10).do(c.FireTimer("S1", Timer.STALL))
    assert story.triggers == []


def test_a_new_last_day_at_a_pickup_point_is_told_and_watched():
    story = Story().then("EXCEPTION", "awaiting_pickup", pickup_by=FRIDAY).told()
    story.then("EXCEPTION", "awaiting_pickup", hours=24, pickup_by=date(2026, 3, 12))
    assert "by Thu Mar 12" in story.texts[-1]
    assert story.state.timers[Timer.PICKUP_POINT].date() == date(2026, 3, 13)


@pytest.mark.parametrize(("status", "actions"), [("IN_TRANSIT", ["redeliver"]), ("READY_FOR_PICKUP", [])])
def test_an_incident_moves_the_lists_promise_unless_the_parcel_is_ready_to_collect(status, actions):
    story = Story()
    story.do(c.DescribeParcel("S1", ShipmentDetails(shipment_id="S1", promised_by=FRIDAY)))
    story.then(status).incident = Closure(incident_id="inc_1", reason="weather", until=FRIDAY)
    story.do(c.FollowIncident("S1"))
    assert story.actions == actions
