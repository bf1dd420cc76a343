import pytest

from evaluation.scoring.labels import LabelError, by_scan_line, read_labels
from playbook.loader import default_policy
from playbook.vocabulary import Oversight, Resolution, Tone
from tests.evaluation.cases import label

USUAL = "shipment_id,is_exception,expected_resolution,expected_tone,should_escalate"


def labels(*rows, columns=USUAL):
    fields = (dict(zip(columns.split(","), row.split(","), strict=True)) for row in rows)
    return read_labels(((line, row, None) for line, row in enumerate(fields, 2)), default_policy())


@pytest.mark.parametrize("yes", ["YES", "yes", " Yes ", "true", "TRUE", True, 1, "Y"])
def test_yes_is_read_however_it_is_written(yes):
    read = label(exception=yes, escalate=yes)
    assert (read.is_exception, read.people) == (True, (Oversight.TOLD, Oversight.DECIDES))


@pytest.mark.parametrize("blank", ["N/A", "n/a", "N/a", "na", "", None, "none"])
def test_what_does_not_apply_is_not_scored(blank):
    read = label(blank, blank, blank)
    assert (read.resolutions, read.people, read.tone) == ((), (), None)


def test_a_label_may_allow_several_resolutions_and_name_the_person():
    read = label("reroute to locker | Replace", "yes", "formal", expected_person="Decides")
    assert read.resolutions == (Resolution.REROUTE_TO_LOCKER, Resolution.REPLACE)
    assert (read.people, read.tone) == ((Oversight.DECIDES,), Tone.FORMAL)


def test_a_file_that_knows_no_proceed_counts_it_as_reschedule():
    read = labels("A,YES,RESCHEDULE,,NO", "B,YES,REPLACE,,NO")
    assert not read.knows_proceed
    assert [Resolution.PROCEED in row.resolutions for row in read.rows] == [True, False]


def test_a_file_that_says_proceed_once_means_reschedule_everywhere_else():
    read = labels("A,YES,RESCHEDULE,,NO", "B,YES,PROCEED,,NO")
    assert read.knows_proceed
    assert read.rows[0].resolutions == (Resolution.RESCHEDULE,)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,maybe,,,", 'line 3: is_exception "maybe" is not known'),
        ("A,YES,REFUND,,NO", 'line 3: expected_resolution "REFUND" is not known'),
        ("A,YES,REPLACE,warm,NO", 'line 3: expected_tone "warm"'),
        ("A,NO,REPLACE,,NO", "line 3: only an exception has"),
        (",YES,REPLACE,,NO", "line 3: shipment_id is missing"),
    ],
)
def test_one_bad_row_refuses_the_file_by_its_line(row, cause):
    with pytest.raises(LabelError, match=cause):
        labels("A,NO,,,", row)


def test_the_person_may_not_contradict_the_escalation():
    with pytest.raises(LabelError, match="expected_person is told and should_escalate is NO"):
        label("REPLACE", "NO", expected_person="told")


def test_a_file_must_label_something():
    with pytest.raises(LabelError, match="labels no scan"):
        labels("A,,,,")


def test_a_shipments_labels_match_its_scans_in_file_order_however_shipments_are_mixed():
    rows = labels("B,NO,,,", "A,NO,,,", "A,,,,", "A,YES,REPLACE,,NO").rows
    matched = by_scan_line(rows, [(9, "A"), (2, "A"), (3, "B"), (4, "unlabelled"), (5, "A"), (6, None)])
    assert {line: one.line for line, one in matched.items()} == {3: 2, 2: 3, 9: 5}


@pytest.mark.parametrize(
    ("scans", "cause"),
    [
        ([(7, "A"), (8, "A")], "line 2: shipment A has 1 label row and 2 scan rows, the first on line 7"),
        ([(7, "B")], "line 2: shipment A has no scan"),
    ],
)
def test_rows_that_do_not_pair_up_are_refused(scans, cause):
    with pytest.raises(LabelError, match=cause):
        by_scan_line(labels("A,NO,,,").rows, scans)
