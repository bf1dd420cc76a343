from datetime import UTC, date, datetime

import pytest

from playbook.loader import default_policy
from rules.normalise import Normaliser
from streams.files import disk_sort, sorted_scans

NOW = datetime(2026, 3, 20, 12, tzinfo=UTC)
ROW = {"shipment_id": "S1", "timestamp": "2026-03-04T10:00:00", "status_code": "ATTEMPTED"}
EXTRAS = {
    "Reason": "Business closed",
    "Merchant ID": "M1",
    "orderId": "70412",
    "depot_id": "D2",
    "driver_id": "V3",
    "Estimated Delivery": "2026-03-05",
    "pickup_point": "Millrace Pharmacy",
    "pickup_by": "12 March 2026",
    "Carrier Code": "007",
}
READ = ("business_closed", "M1", "70412", "D2", "V3", date(2026, 3, 5), "Millrace Pharmacy", date(2026, 3, 12), "007")
NORMALISER = Normaliser(default_policy())


def test_each_extra_column_reaches_its_field_and_survives_a_retry():
    scan = NORMALISER.scan(ROW | EXTRAS, NOW)
    assert scan[scan._fields.index("reason") :][: len(READ)] == READ
    assert NORMALISER.scan(scan.as_fields(), NOW) == scan


def test_extra_columns_survive_the_sort_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_sort, "RUN_ROWS", 1)
    row = ROW | EXTRAS
    path = tmp_path / "scans.csv"
    path.write_text(f"{','.join(row)}\n{','.join(row.values())}\n")
    with sorted_scans(path, NORMALISER, NOW) as rows:
        assert list(rows) == [(2, NORMALISER.scan(row, NOW))]


@pytest.mark.parametrize(
    "extra",
    [{"order_id": "9.4E+21"}, {"order_id": "1", "OrderID": "2"}, {"pickup_by": "soon"}, {"depot_id": {"id": 1}}],
)
def test_an_extra_column_warns_and_never_rejects(extra):
    scan = NORMALISER.scan(ROW | extra, NOW)
    assert scan._replace(warnings=()) == NORMALISER.scan(ROW, NOW)
    assert scan.warnings[0].endswith("It was left out.")


@pytest.mark.parametrize("written", ["2026-03-05T00:00:00Z", "2026-03-06T01:00:00Z", "2026-03-05T00:30:00+01:00"])
def test_an_estimate_is_the_day_that_its_writer_meant(written):
    assert NORMALISER.scan(ROW | {"estimated_delivery": written}, NOW).estimated_delivery == date(2026, 3, 5)
