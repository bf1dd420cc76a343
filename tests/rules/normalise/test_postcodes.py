from datetime import UTC, datetime

import pytest

from playbook.loader import policy_with
from rules.normalise import Normaliser
from rules.normalise.postcodes import areas_of

NOW = datetime(2026, 3, 20, tzinfo=UTC)
ROW = {"shipment_id": "S1", "timestamp": "2026-03-04T10:00:00", "status_code": "ATTEMPTED"}
DEPOT = {"depot_id": "D1", "address": "1 Dock Road", "operating_hours": "8-18"}


def normaliser(region):
    return Normaliser(policy_with({"phone_region": region}))


@pytest.mark.parametrize(
    ("region", "address", "postcode"),
    [
        ("GB", "Flat 2B, 14 Park Row, Leeds LS2 7EW", "LS27EW"),
        ("GB", "10 mill st, london sw1a1aa, United Kingdom", "SW1A1AA"),
        ("GB", "Unit B2 1st floor, Park Row, Leeds", None),
        ("CA", "290 Maple Ave, Toronto, ON M5V 3L9, Canada", "M5V3L9"),
        ("DE", "Lindenstraße 12, 01067 Dresden", "01067"),
        ("DE", "Lindenstraße 12, Dresden", None),
        ("FR", "12 rue des Lilas 75011 Paris", "75011"),
        ("AU", "1234 Ocean Road, Lorne VIC 3232", "3232"),
        ("AU", "1234 Ocean Road, Lorne", None),
        ("AU", "Unit 4, 1234 Ocean Road, Lorne", None),
        ("CH", "Seestrasse 5, CH-8002 Zürich", "8002"),
        ("NL", "Kade 4, 1012 AB Amsterdam", "1012AB"),
        ("US", "14 Park Row, Leeds LS2 7EW", None),
    ],
)
def test_a_postcode_is_taken_from_an_address(region, address, postcode):
    reader = normaliser(region)
    scan = reader.scan(ROW | {"delivery_address": address}, NOW)
    assert scan.zip_code == postcode
    assert reader.scan(scan.as_fields(), NOW) == scan
    assert reader.shipment({"shipment_id": "S1", "delivery_address": address}).value.zip_code == postcode


@pytest.mark.parametrize(
    ("region", "serves", "inside", "outside"),
    [
        ("GB", "LS2", "LS2 7EW", "LS27 8AB"),
        ("GB", "n1 ls2 LS3 1AB", "N1 9GU", "LS3 1AD"),
        ("CA", "M5V, M4B", "m5v 3l9", "M5W 1E6"),
        ("DE", "101 80331", "10115", "10245"),
        ("NL", "1012", "1012 AB", "1013 AB"),
        ("US", "606, 60601", "60601", "60602"),
    ],
)
def test_a_list_may_name_the_area_that_a_postcode_lies_in(region, serves, inside, outside):
    reader = normaliser(region)
    served = set(reader.depot(DEPOT | {"serves_zips": serves}).value.serves_zips)
    assert served & set(areas_of(reader.scan(ROW | {"zip_code": inside}, NOW).zip_code))
    assert not served & set(areas_of(reader.scan(ROW | {"zip_code": outside}, NOW).zip_code))
