import json
import logging
import subprocess
import sys
from pathlib import Path

import pytest

from ledger.core.database import StoreUnavailableError
from ledger.core.metadata import Mode
from parceldesk.observability.logs import PrivateJsonFormatter
from tests.evaluation.commands import LABELS, SCANS

WITH_A_FAULT = """
import sys, unittest.mock, parceldesk.cli
with unittest.mock.patch(sys.argv.pop(1), side_effect=ValueError("Ada Okafor")):
    parceldesk.cli.main()
"""


def logged(logger, message, *arguments):
    record = logging.LogRecord(logger, logging.ERROR, "", 0, message, arguments, sys.exc_info())
    return json.loads(PrivateJsonFormatter().format(record))


def test_an_exception_is_logged_by_type_and_frames_and_never_by_its_text():
    try:
        try:
            int("Ada Okafor")
        except ValueError as error:
            raise RuntimeError("Ada again") from error
    except RuntimeError as error:
        line = logged("ledger.core.intake", "a scan of %s failed: %s", "S1", error)
    assert line["message"] == "a scan of S1 failed: RuntimeError"
    assert [each["error"] for each in line["errors"]] == ["RuntimeError", "ValueError"]
    assert all(each["frames"] for each in line["errors"])
    assert "Ada" not in str(line)


def test_an_error_written_for_the_operator_keeps_its_text():
    assert logged("streams", "%s", StoreUnavailableError("The disk is full."))["message"] == "The disk is full."


def test_a_library_may_log_numbers_but_not_what_it_was_handling():
    line = logged("faust.agents", "offset %d held %r", 12, b"Ada Okafor")
    assert line["message"] == "offset 12 held '[withheld]'"


@pytest.mark.parametrize(
    ("faulty", "arguments"),
    [
        ("parceldesk.jobs.advising.advise_by_tables", ["run", SCANS, "--db", "new.db"]),
        ("parceldesk.console.running.import_beside", ["run", SCANS, "--db", "new.db"]),
        ("parceldesk.jobs.advising.advise_by_tables", ["eval", SCANS, "--labels", LABELS]),
        ("parceldesk.jobs.advising.advise_by_tables", ["rejected", "retry", "--db", "desk.db", "--playbook", "p.yaml"]),
    ],
    ids=["run", "uncaught", "eval", "retry"],
)
def test_a_fault_in_a_command_is_shown_without_its_text(open_depot, faulty, arguments):
    depot = open_depot(mode=Mode.REHEARSAL)
    depot.take(depot.row("ZZ9"))
    Path("p.yaml").write_text("status_codes: {ZZ9: REFUSED}\n")
    command = [sys.executable, "-c", WITH_A_FAULT, faulty, *arguments]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=240, check=False).stderr
    assert ("ValueError" in shown, "Okafor" in shown) == (True, False)
