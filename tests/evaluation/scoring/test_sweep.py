import pytest

from rules.advice import Move, Opinion
from rules.policy.escalation import DOUBT
from tests.evaluation.cases import NO_EXCEPTION, ROUTINE, handled, label, scored


def scuffed(doubt):
    return handled({"damage": "minor"}, rival=({"damage": "severe"}, doubt) if doubt else None)


RIGHT, WRONG = label("PROCEED"), label("REPLACE")
ROWS = [
    (scuffed(0.4), WRONG),
    (scuffed(0.3), RIGHT),
    (scuffed(0.1), WRONG),
    (scuffed(0), WRONG),
    *[(scuffed(0), RIGHT)] * 4,
    (ROUTINE, WRONG),
    (ROUTINE, NO_EXCEPTION),
]


def test_the_sweep_runs_from_fully_automatic_to_fully_manual():
    assert [(point.threshold, point.silent_errors, point.deferred) for point in scored(*ROWS).sweep] == [
        (1, 0.4, 0),
        (0.4, 0.4, 0),
        (0.3, 0.3, 0.1),
        (0.2, 0.3, 0.2),  # the one in use
        (0.1, 0.3, 0.2),
        (0, 0.2, 0.3),
        (None, 0.1, 0.8),  # no threshold can catch an exception that triage missed
    ]


@pytest.mark.parametrize(
    ("workload", "threshold", "cut"), [(0, 0.4, 0), (0.1, 0.3, 0.25), (0.2, 0.3, 0.25), (1, 0, 0.5)]
)
def test_the_recommended_threshold_buys_the_fewest_errors_with_the_least_work(workload, threshold, cut):
    best = scored(*ROWS, workload=workload).recommended
    assert (best.threshold, best.cut) == (threshold, cut)


def test_the_threshold_in_use_is_kept_where_no_other_does_better():
    assert scored((scuffed(0), RIGHT)).recommended.threshold == 0.2


@pytest.mark.parametrize(("doubt", "findings"), [(0.4, {"upheld": False}), (0, {})])
def test_a_doubt_that_no_threshold_would_lift_is_deferred_all_along_the_sweep(doubt, findings):
    moves = [Move(step="uncertainty", verdict="doubted", findings=findings)]
    row = handled({"damage": "minor"}, moves=moves, opinion=Opinion(doubt=doubt, referrals=(DOUBT,)))
    assert {point.deferred for point in scored((row, RIGHT)).sweep} == {1}


def test_nothing_is_recommended_where_the_playbook_alone_is_over_the_workload():
    assert scored((handled({"lost": True}), label("REPLACE"))).recommended is None


def test_calibration_holds_confidence_against_the_ungated_decision():
    calibration = scored(*ROWS).calibration
    assert calibration.brier == pytest.approx((0.6**2 + 0.3**2 + 0.9**2 + 1) / 8)
    assert calibration.ece == pytest.approx((0.6 + 0.3 + (5.9 - 4)) / 8)
    assert scored((ROUTINE, NO_EXCEPTION)).calibration is None
