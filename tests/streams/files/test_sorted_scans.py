import json
import random
import tempfile
import tracemalloc
from datetime import UTC, datetime

import pytest

from playbook.loader import default_policy
from rules.inputs import Rejection
from rules.normalise import Normaliser, UnreadableError, parse_object
from streams.files import FileError, disk_sort, sorted_scans

NOW = datetime(2026, 3, 20, tzinfo=UTC)
NORMALISER = Normaliser(default_policy())


@pytest.fixture
def short_runs(monkeypatch):
    monkeypatch.setattr(disk_sort, "RUN_ROWS", 300)


def feed(tmp_path, size):
    pick = random.Random(size).choice
    rows = [
        {
            "shipment_id": f"S{number}",
            "timestamp": f"2026-03-04T10:0{pick(range(10))}:00.{pick(['000001', '999999'])}",
            "status_code": pick(["DELIVERED", "ATTEMPTED", "SCANNED", "ZX41"]),
            "status_description": f"Café {number}",
            "package_type": pick(["", "FRAGILE"]),
            "package_size": pick(["", "LARGE", "XL"]),
            "attempt_number": pick([None, 2]),
        }
        for number in range(size)
    ]
    path = tmp_path / f"{size}.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path, rows


@pytest.mark.parametrize("size", [100, 300, 1000])
def test_rejections_come_first_then_scans_by_time_rank_and_line(tmp_path, short_runs, size):
    path, rows = feed(tmp_path, size)
    rejected = [line for line, row in enumerate(rows, 1) if row["status_code"] == "ZX41"]
    scans = [(line, NORMALISER.scan(row, NOW)) for line, row in enumerate(rows, 1) if line not in rejected]
    counts = []
    with sorted_scans(path, NORMALISER, NOW, counts.append) as day:
        read = list(day)
        assert (day.total, counts[-1], list(day)) == (size, size, read)
    first, rest = read[: len(rejected)], read[len(rejected) :]
    assert [(line, type(item)) for line, item in first] == [(line, Rejection) for line in rejected]
    assert repr(rest) == repr(sorted(scans, key=lambda pair: (pair[1].at, pair[1].status.rank, pair[0])))


def test_memory_does_not_grow_with_the_file(tmp_path, short_runs):
    def peak(size):
        path, _ = feed(tmp_path, size)
        tracemalloc.start()
        with sorted_scans(path, NORMALISER, NOW) as day:
            assert sum(1 for _ in day) == size
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)  # libraries load on first use
    assert peak(8000) < 1.5 * peak(1000)


def test_no_file_with_personal_data_is_there_for_a_killed_run_to_leave(tmp_path, short_runs, monkeypatch):
    path, _ = feed(tmp_path, 1000)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with sorted_scans(path, NORMALISER, NOW):
        assert list(tmp_path.iterdir()) == [path]


def test_nowhere_to_sort_is_one_sentence(tmp_path, short_runs, monkeypatch):
    path, _ = feed(tmp_path, 1000)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with pytest.raises(FileError, match="Cannot sort the scans on disk"), sorted_scans(path, NORMALISER, NOW):
        pass


def test_a_shifted_row_is_kept_as_it_came_and_a_retry_cannot_accept_it(tmp_path):
    path = tmp_path / "day.csv"
    row = "S1,2026-03-04T10:00,DAMAGED,dented, and leaking"
    path.write_text(f"shipment_id,timestamp,status_code,status_description\n{row}\n")
    with sorted_scans(path, NORMALISER, NOW) as day:
        ((line, rejected),) = day
    assert (line, rejected.shipment_id) == (2, "S1")
    assert row in rejected.content
    with pytest.raises(UnreadableError, match="not read whole"):
        NORMALISER.scan(parse_object(rejected.content), NOW)
