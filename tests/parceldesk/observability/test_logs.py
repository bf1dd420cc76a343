import json
import logging
import sys

from ledger.database import StoreUnavailableError
from parceldesk.observability.logs import PrivateJsonFormatter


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
        line = logged("ledger.intake", "a scan of %s failed: %s", "S1", error)
    assert line["message"] == "a scan of S1 failed: RuntimeError"
    assert [each["error"] for each in line["errors"]] == ["RuntimeError", "ValueError"]
    assert all(each["frames"] for each in line["errors"])
    assert "Ada" not in str(line)


def test_an_error_written_for_the_operator_keeps_its_text():
    assert logged("streams", "%s", StoreUnavailableError("The disk is full."))["message"] == "The disk is full."


def test_a_library_may_log_numbers_but_not_what_it_was_handling():
    line = logged("faust.agents", "offset %d held %r", 12, b"Ada Okafor")
    assert line["message"] == "offset 12 held '[withheld]'"
