from pathlib import Path

from benchmarks.notes import main, measure
from tests.fakes.agents import sensible
from tests.fakes.openai import FakeOpenAI

TABLE = """\
shipment_id,status_code,status_description,attempt_number,expect_outcome,expect_resolution,expect_person,expect_locker
right,ATTEMPTED,Nobody home,,exception,REPLACE|RESCHEDULE,,
right-locker,ATTEMPTED,Nobody home,3,exception,REROUTE_TO_LOCKER,told,L-OPEN
right-routine,SCANNED,,,routine,N/A,,
right-any-resolution,LOST,,,exception,,decides,
deferred,LOST,,,exception,RESCHEDULE,,
deferred-needlessly-told,ATTEMPTED,Nobody home,3,exception,REROUTE_TO_LOCKER,,
silent,ATTEMPTED,Nobody home,,exception,REPLACE,,
silent-other-locker,ATTEMPTED,Nobody home,3,exception,REROUTE_TO_LOCKER,told,L-NEAR
silent-only-told,ATTEMPTED,Nobody home,3,exception,REROUTE_TO_LOCKER,decides,
silent-rejected,NO_SUCH_STATUS,,,routine,N/A,,
"""


def table():
    Path("table.csv").write_text(TABLE, encoding="utf-8")
    return Path("table.csv")


def test_each_row_is_right_or_deferred_or_silent():
    figures = measure(table())
    assert {grade: share.count for grade, share in figures.grades.items()} == {"right": 4, "deferred": 2, "silent": 4}
    assert (figures.automatic.silent_errors, figures.within[0.1], figures.within[0.2].deferred) == (0.4, None, 0.2)


def test_only_totals_are_printed_so_that_a_frozen_set_stays_unseen(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["notes", str(table())])
    main()
    printed = "".join(capsys.readouterr())
    assert "Fully automatic: 40.0% silent" in printed
    assert not [shown for shown in ("Nobody", "silent-", "NO_SUCH") if shown in printed]


def test_a_developers_settings_and_key_play_no_part(monkeypatch):
    usual = measure(table())
    Path(".env").write_text("PARCELDESK_DOUBT_THRESHOLD=0.99\n")
    with FakeOpenAI(sensible) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        assert (measure(table()), server.requests) == (usual, [])
