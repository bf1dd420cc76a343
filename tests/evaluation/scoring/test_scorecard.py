import pytest

from evaluation.scoring.estimates import mean, quantile, share
from evaluation.scoring.limits import failed_limits, read_limit
from evaluation.scoring.reporting import scorecard_report
from evaluation.scoring.scorecard import Standing
from playbook.vocabulary import Capacity, Resolution
from tests.evaluation.cases import NO_EXCEPTION, ROUTINE, handled, label, scored, tampered
from tests.journey import locker

MISSED, LOST = {"attempted": True}, {"lost": True}
FULL = [locker(capacity_status=Capacity.FULL)]


def standing(card):
    (found,) = (name for name, count in card.standings.items() if count)
    return found


@pytest.mark.parametrize(
    ("row", "its_label", "grade"),
    [
        (ROUTINE, NO_EXCEPTION, "right"),
        (ROUTINE, label("REPLACE"), "silent"),
        (handled(MISSED), NO_EXCEPTION, "silent"),
        (handled(LOST), NO_EXCEPTION, "deferred"),
        (handled(MISSED), label("REPLACE|RESCHEDULE"), "right"),
        (handled(MISSED), label("RESCHEDULE", "YES"), "silent"),
        (handled(LOST), label("REPLACE", "YES"), "right"),
        (handled(LOST), label("REPLACE", "N/A"), "right"),
        (handled(LOST), label("REPLACE", "YES", expected_person="told"), "deferred"),
        (handled(LOST), label("RESCHEDULE", "YES"), "deferred"),
        (handled(MISSED, history=9), label("RESCHEDULE"), "deferred"),
        (handled(MISSED, history=9), label("REPLACE", "YES"), "silent"),
        (handled(MISSED, history=9), label("RESCHEDULE", "YES", expected_person="decides"), "silent"),
        (handled(MISSED, rival=(LOST, 0.4)), label("RESCHEDULE", "N/A"), "deferred"),
        (handled({"refusal": "not_ordered"}), label("RETURN_TO_SENDER"), "right"),
        (handled(MISSED, 3, lockers=[locker()]), label("REROUTE_TO_LOCKER", "YES", expected_locker="L2"), "silent"),
    ],
)
def test_a_row_is_right_or_deferred_to_a_person_or_a_silent_error(row, its_label, grade):
    figures = scored((row, its_label)).figures
    assert (figures.silent_errors.count, figures.deferred.count) == (grade == "silent", grade == "deferred")


def test_a_task_is_complete_with_the_right_action_and_tone_whoever_is_told():
    figures = scored(
        (handled(MISSED), label("RESCHEDULE", "YES", "CASUAL")),
        (handled(MISSED), label("RESCHEDULE", "NO", "FORMAL")),
        (handled(LOST), label("REPLACE", "YES", "FORMAL")),
        (ROUTINE, NO_EXCEPTION),
    ).figures
    counts = [
        (one.count, one.of) for one in (figures.task_completion, figures.escalation_accuracy, figures.tone_accuracy)
    ]
    assert counts == [(3, 4), (2, 3), (1, 2)]


def test_a_label_that_demands_a_full_locker_breaks_the_playbook_and_still_counts_against_the_score():
    card = scored((handled(MISSED, 3, lockers=FULL), label("REROUTE_TO_LOCKER", "YES")))
    (conflict,) = card.label_conflicts
    assert (conflict.shipment_id, conflict.clauses, conflict.rests_on) == ("S1", ("V1", "L1", "R4"), "record")
    assert standing(card) is Standing.LABEL_BREAKS_PLAYBOOK
    assert card.figures.task_completion.value == 0


def test_a_perfect_score_does_not_hide_a_parcel_sent_to_a_full_locker():
    bad = tampered(handled(MISSED, 3, lockers=FULL), resolution=Resolution.REROUTE_TO_LOCKER, locker_id="L1", steps=())
    card = scored((bad, label("REROUTE_TO_LOCKER", "YES")))
    assert (card.figures.task_completion.value, card.figures.adherence.value) == (1, 0)
    assert standing(card) is Standing.BREAKS_PLAYBOOK
    assert "V1" in card.judge_findings[0].clauses


@pytest.mark.parametrize(
    ("row", "its_label", "expected"),
    [
        (handled(MISSED, tier="VIP", history=3), label("RESCHEDULE"), (("E1",), "record")),
        (handled(MISSED), label("RESCHEDULE", tone="FORMAL"), (("M1",), "record")),
        (handled(MISSED), NO_EXCEPTION, (("R1",), "record")),
        (handled(MISSED), label("RETURN_TO_SENDER"), (("V5", "R1"), "reading")),
        (handled({"damage": "minor"}, status="SCANNED"), NO_EXCEPTION, (("T4",), "reading")),
        (handled(MISSED, 3, lockers=FULL), label("REROUTE_TO_LOCKER|RESCHEDULE", "YES"), None),
        (handled(MISSED), label("RESCHEDULE", "YES"), None),
        (handled(LOST), label("RESCHEDULE", "YES"), None),
    ],
)
def test_a_conflict_says_whether_it_stands_however_the_note_is_read(row, its_label, expected):
    conflicts = scored((row, its_label)).label_conflicts
    assert [(one.clauses, one.rests_on) for one in conflicts] == [expected] * bool(expected)


def test_a_label_is_not_blamed_on_a_reading_that_is_in_any_doubt():
    card = scored((handled({"damage": "minor"}, rival=({"damage": "severe"}, 0.05)), label("REPLACE")))
    assert (card.label_conflicts, standing(card)) == ([], Standing.WRONG)


def test_one_miss_in_a_large_file_is_not_rounded_away():
    card = scored(*[(ROUTINE, NO_EXCEPTION)] * 2_999, (ROUTINE, label("REPLACE")))
    assert scorecard_report(card).figures[0].value == "99.97%"


def test_intervals_are_the_textbook_ones():
    wilson = share([True] * 8 + [False] * 2)
    assert (wilson.low, wilson.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert (share([True] * 8).low, share([False] * 8).low, share([]).value) == (pytest.approx(0.6756), 0, None)
    assert tuple(quantile(range(1, 101), 0.5).model_dump().values()) == (50, 40, 60)
    assert mean([1, 2, 3]).high == pytest.approx(3.1316, abs=1e-4)


@pytest.mark.parametrize(
    ("side", "text", "fails"),
    [
        ("min", "task_completion=50%", False),
        ("min", "task-completion=0.51", True),
        ("max", "silent_errors=0.5", False),
        ("max", "silent_errors=49%", True),
        ("min", "adherence=0", True),  # there is no decision to judge
    ],
)
def test_a_limit_is_met_at_its_bound_and_never_by_having_nothing_to_measure(side, text, fails):
    figures = scored((ROUTINE, NO_EXCEPTION), (ROUTINE, label("REPLACE"))).figures
    assert bool(failed_limits(figures, [read_limit(side, text)])) is fails


@pytest.mark.parametrize("text", ["task_completion", "speed=1", "deferred=95", "deferred=nan", "deferred=-1%"])
def test_a_limit_that_cannot_be_read_is_refused(text):
    with pytest.raises(ValueError, match="write"):
        read_limit("min", text)
