import json

import pytest

from ledger.core.rejections import stored_rejections
from scripts.write_schemas import FOLDER
from streams.kafka.announcing import announce_rejection
from streams.kafka.records import json_schemas
from tests.depot import ORIGIN

PRIVATE = [
    "Zebedee Quill",
    'Zebedee "Zed" Quill',
    "Zebedee\nQuill",
    "zebedee@example.org",
    "Zebedee " * 100,
    ["Zebedee"],
]
COLUMNS = {
    "scans": "timestamp status_code package_type package_size attempt_number is_duplicate_scan zip_code",
    "customers": "tier preferred_channel exceptions_last_90d active_credit phone email timezone sms_consent as_of",
    "lockers": "capacity_status max_package_size free_slots refrigerated serves_zips operating_hours as_of",
    "shipments": "package_type package_size zip_code",
}


def test_the_documented_schemas_are_those_of_the_records():
    written = {path.stem: json.loads(path.read_text()) for path in FOLDER.iterdir()}
    assert written == json_schemas(), "run: python -m scripts.write_schemas"


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_name_that_slipped_into_another_column_is_not_published_with_the_cause(depot, kind):
    intake, sound = depot.runtime.intake, depot.row("SCANNED", locker_id="L1", address="Square", zip_code="60601")
    rows = [sound | {column: value} for column in COLUMNS[kind].split() for value in PRIVATE]
    read = [(ORIGIN, intake.read(kind, json.dumps(row))) for row in rows]
    intake.take_reference(kind, [(origin, each) for origin, each in read if hasattr(each, "cause")])
    with depot.ledger.reading() as connection:
        kept = stored_rejections(connection)
    published = [announce_rejection("/test", each).message.value.decode() for each in kept]
    assert published
    assert [record for record in published if "zebedee" in record.lower()] == []
