import pytest

from evaluation.judges.coherence import coherence_findings
from playbook.vocabulary import Resolution, Step
from tests.evaluation.cases import POLICY, handled, tampered
from tests.journey import locker

MISSED = {"attempted": True}


def reasons(row):
    return " ".join(found.reason for found in coherence_findings(row, row.decision, POLICY))


def reworded(row, old, new):
    assert old in row.message.text
    return row._replace(message=row.message._replace(text=row.message.text.replace(old, new)))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Parceldesk", "Us", "leaves out who we are"),
        ("Mar 4", "Mar 5", "leaves out the date"),
        ("try again", "send a replacement", "speaks of REPLACE"),
        ("try again", "leave it in a locker", "speaks of REROUTE_TO_LOCKER"),
        ("try again", "add a credit and try again", "credit that was not given"),
        ("Ada", "{name}", "placeholder"),
        ("try again", "try and try again " * 15, "segments"),
    ],
)
def test_a_message_must_say_what_was_decided_and_nothing_else(old, new, reason):
    row = handled(MISSED)
    assert reasons(row) == ""
    assert reason in reasons(reworded(row, old, new))


@pytest.mark.parametrize("left_out", ["5 Market Square", "6AM-10PM", "home redelivery"])
def test_a_locker_message_needs_the_address_the_hours_and_a_way_out(left_out):
    row = reworded(handled(MISSED, attempt=3, lockers=[locker()]), left_out, "")
    assert [found.clauses for found in coherence_findings(row, row.decision, POLICY)] == [("M3",)]


def test_a_message_may_not_quote_the_driver():
    note = "rude woman would not come down to the door again"
    assert "quotes" in reasons(reworded(handled(MISSED)._replace(note=note), "try again", note))


def test_a_customer_called_locker_is_promised_no_locker():
    assert reasons(handled(MISSED, name="Locker Sender")) == ""


def test_the_customer_is_written_to_unless_a_person_has_yet_to_decide():
    missed = handled(MISSED)
    assert "told nothing" in reasons(missed._replace(message=None))
    assert "before a person has decided" in reasons(handled({"lost": True})._replace(message=missed.message))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"resolution": Resolution.NOT_APPLICABLE}, "N/A"),
        ({"resolution": Resolution.REROUTE_TO_LOCKER}, "no locker is named"),
        ({"steps": (Step.HOLD_AT_DEPOT,)}, "both held and"),
        ({"clauses": ()}, "cites no clause"),
    ],
)
def test_a_decision_must_hold_together(change, reason):
    assert reason in reasons(tampered(handled({"lost": True}), **change))
