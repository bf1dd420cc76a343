"""Input past each stated limit, given to the real command under a cap on memory and processor time."""

import json
import resource
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from openpyxl import Workbook

from rules.tracking.history import MAX_SCANS_PER_SHIPMENT
from tests.depot import parceldesk
from tests.fakes.clock import TUESDAY

MEGABYTE = 2**20
MEMORY_MB = 250
HEADER = "shipment_id,timestamp,status_code,status_description\n"
GOOD = {"shipment_id": "GOOD", "timestamp": "2026-03-03T10:00:00Z", "status_code": "IN_TRANSIT"}
GOOD_ROW = ",".join(GOOD.values()) + ",\n"


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_MB * MEGABYTE,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return parceldesk(*arguments, preexec_fn=cap)


def run(path):
    done = capped("run", path, "--db", "desk.db", "--format", "jsonl")
    assert done.returncode == 1, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def huge():
    """Writes a file with more in the middle than the command may hold."""
    path = Path("huge")

    def write(before, filling, after):
        with path.open("w") as file:
            file.writelines([before, *[filling * (MEGABYTE // len(filling))] * (MEMORY_MB + 10), after])
        return path

    yield write
    path.unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("before", "filling", "after"),
    [
        pytest.param(f"{HEADER}{GOOD_ROW}S1,2026-03-03,LOST,", "note ", "\n", id="row"),
        pytest.param(f"{HEADER}{GOOD_ROW}S1,2026-03-03,LOST,", ",", "\n", id="cells"),
        pytest.param(f'{json.dumps(GOOD)}\n{{"status_description": "', "note ", '"}\n', id="message"),
    ],
)
def test_a_row_larger_than_memory_is_rejected_and_the_rest_go_on(huge, before, filling, after):
    rejected, good = run(huge(before, filling, after))

    assert ("65,536" in rejected["error"], good["outcome"]) == (True, "routine")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [(f'"status_description": "{"a " * 2001}a"', "4,000"), (f'"extra": {"[" * 30_000}{"]" * 30_000}', "nested")],
    ids=["note", "nesting"],
)
def test_a_long_note_or_deep_nesting_is_rejected(fields, cause):
    Path("scans.jsonl").write_text(f"{json.dumps(GOOD)}\n{json.dumps(GOOD)[:-1]}, {fields}}}\n")

    rejected, good = run("scans.jsonl")

    assert (cause in rejected["error"], good["outcome"]) == (True, "routine")


def test_a_workbook_that_unpacks_to_more_than_memory_is_refused(huge):
    Workbook().save("scans.xlsx")
    with zipfile.ZipFile("scans.xlsx", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.write(huge("<sst><si><t>", "a", "</t></si></sst>"), "xl/sharedStrings.xml")

    done = capped("run", "scans.xlsx", "--db", "desk.db")

    assert (done.returncode, "unpack" in done.stderr) == (2, True)


@pytest.mark.parametrize(("command", "limit"), [("review", "10 MiB"), ("check", "256 KiB")])
def test_a_document_or_policy_larger_than_memory_is_refused(huge, command, limit):
    done = capped("playbook", command, huge("", "Hold it. ", ""))

    assert (done.returncode, limit in done.stderr) == (2, True)


def test_a_shipment_takes_scans_up_to_its_limit():
    times = (TUESDAY + timedelta(minutes=20 * number) for number in range(MAX_SCANS_PER_SHIPMENT + 1))
    Path("scans.csv").write_text(HEADER + "".join(f"S1,{at.isoformat()},SCANNED,\n" for at in times))

    *taken, last = run("scans.csv")

    assert ({record["outcome"] for record in taken}, "10,000 scans" in last["error"]) == ({"routine"}, True)
