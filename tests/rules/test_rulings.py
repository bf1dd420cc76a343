from datetime import timedelta

import pytest

from rules.commands import Assign, RefusedError, RuleOnWorkOrder, StaleError
from rules.events import Decided
from rules.policy.plan import Disposition
from rules.terms import Ending, Verdict
from tests.journey import Journey, locker


@pytest.fixture
def broken():
    """A VIP's severely damaged parcel: a person decides, and REPLACE is recommended."""
    parcel = Journey("VIP", lockers=[locker(capacity_status="FULL")])
    parcel.report(damage="severe")
    return parcel


def test_approval_releases_the_action_the_credit_and_the_message(broken):
    broken.rule(Verdict.APPROVED)
    assert broken.actions == ["hold", "replace", "credit"]
    assert "replacement" in broken.letter["email"]
    assert (broken.state.order.closed_by, broken.state.case.ending) == ("maya", Ending.REPLACED)


def test_a_ruling_made_on_an_old_page_is_refused(broken):
    seen = broken.state.revision
    broken.later(hours=1).scan("DELAYED")
    with pytest.raises(StaleError):
        broken.do(RuleOnWorkOrder("S1", "maya", seen, Verdict.APPROVED))


def test_the_second_of_two_colleagues_is_told_who_was_first(broken):
    broken.rule(Verdict.APPROVED)
    with pytest.raises(StaleError, match="maya"):
        broken.rule(Verdict.DISMISSED)


def test_a_claim_does_not_take_a_colleagues_work_order_or_make_their_page_stale(broken):
    seen = broken.state.revision
    broken.do(Assign("S1", "maya", "maya", only_if_free=True))
    with pytest.raises(StaleError, match="maya"):
        broken.do(Assign("S1", "owen", "owen", only_if_free=True))
    assert broken.state.revision == seen


def test_an_override_takes_a_reason(broken):
    with pytest.raises(RefusedError, match="reason"):
        broken.rule(Verdict.OVERRIDDEN, disposition=Disposition(resolution="RESCHEDULE"))


def test_a_person_may_override_one_of_the_last_three_vetoes_and_it_is_recorded(broken):
    broken.rule(
        Verdict.OVERRIDDEN, disposition=Disposition(resolution="RESCHEDULE"), reason="Only the outer box is wet"
    )
    assert broken.last(Decided).vetoes_overridden == ("unfit_for_delivery",)
    assert "redeliver" in broken.actions
    assert not broken.later(days=1).scan("DELAYED").blocking


def test_no_one_may_send_a_parcel_to_a_full_locker(broken):
    with pytest.raises(RefusedError, match="V1"):
        broken.rule(
            Verdict.OVERRIDDEN, disposition=Disposition(resolution="REROUTE_TO_LOCKER", locker_id="L1"), reason="Nearby"
        )


def test_no_one_may_redeliver_a_delivered_parcel():
    parcel = Journey()
    parcel.scan("DELIVERED", facts={"misdelivered": True})
    with pytest.raises(RefusedError, match="V2"):
        parcel.rule(Verdict.OVERRIDDEN, disposition=Disposition(resolution="RESCHEDULE"), reason="Fetch it back")


def test_a_blocking_work_order_cannot_just_be_acknowledged(broken):
    with pytest.raises(RefusedError, match="needs a decision"):
        broken.rule(Verdict.ACKNOWLEDGED)


def test_acknowledging_a_notice_changes_nothing_else():
    parcel = Journey(history=6)
    parcel.scan("ATTEMPTED")
    assert [event.name for event in parcel.rule(Verdict.ACKNOWLEDGED)] == ["work_order_closed"]


def test_closing_as_no_exception_lets_the_held_parcel_go(broken):
    broken.rule(Verdict.DISMISSED, reason="The note was about another parcel")
    assert (broken.actions, broken.state.case.ending) == (["hold", "redeliver"], Ending.DISMISSED)


def test_an_edited_text_still_says_who_we_are_and_how_to_stop():
    parcel = Journey()
    parcel.report(lost=True)
    parcel.rule(Verdict.APPROVED, message="We have found a new one for you {name}.")
    assert parcel.letter["sms"] == "Parceldesk: We have found a new one for you {name}. Reply STOP to opt out."


def test_an_edited_text_past_two_segments_is_refused():
    parcel = Journey()
    parcel.report(lost=True)
    with pytest.raises(RefusedError, match="2 SMS segments"):
        parcel.rule(Verdict.APPROVED, message="word " * 70)


@pytest.mark.parametrize(
    ("who", "facts", "allowed"),
    [
        ({}, {"lost": True}, timedelta(minutes=30)),
        ({}, {"safety": True}, timedelta(minutes=15)),
        ({}, {"refusal": "not_ordered"}, timedelta(hours=24)),
    ],
)
def test_work_order_deadlines(who, facts, allowed):
    parcel = Journey(**who)
    parcel.report(**facts)
    assert parcel.state.order.due_at - parcel.now == allowed
