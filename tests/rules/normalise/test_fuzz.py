from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playbook.loader import default_policy
from rules.inputs import Customer, Locker
from rules.normalise import Normaliser, UnreadableError, parse_object, rejection
from rules.normalise.limits import MAX_MESSAGE_BYTES
from rules.normalise.times import Times

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)

NOW = datetime(2026, 3, 20, tzinfo=UTC)
NORMALISER = Normaliser(default_policy())
GOOD = {
    "shipment_id": "S1",
    "timestamp": "2026-03-04T10:00:00",
    "status_code": "LOST",
    "customer_id": "C1",
    "locker_id": "L1",
    "address": "5 Market Square",
    "zip_code": "60601",
    "capacity_status": "FULL",
    "operating_hours": "24 hours",
    "max_package_size": "SMALL",
}
PARCEL = ["status_description", "delivery_address", "package_type", "package_size", "attempt_number", "event_id"]
COLUMNS = sorted({*GOOD, *PARCEL, *Customer.model_fields, *Locker.model_fields, "is_duplicate_scan", "carrier"})
PIECES = [*"-/.,:+ TZ$@()\x00\n\ud800²٣", "2026", "03", "9", "31", "99999", "Mar", "PM", "EST", "E+", "nan", "10:00"]

near_misses = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
texts = near_misses | st.text(st.characters(exclude_categories=()), max_size=20)
plain = texts | st.none() | st.booleans() | st.integers() | st.floats() | st.binary(max_size=4) | st.datetimes()
values = plain | st.lists(plain, max_size=2) | st.dictionaries(texts, plain, max_size=1)
rows = st.dictionaries(st.sampled_from(COLUMNS), values, min_size=1, max_size=3).map(lambda changes: GOOD | changes)


def assert_storable(value):
    if isinstance(value, str):
        assert b"\x00" not in value.encode()
    elif isinstance(value, tuple):
        for item in value:
            assert_storable(item)


def stored(kind, row):
    if kind == "scan":
        return NORMALISER.scan(row, NOW)
    parsed = getattr(NORMALISER, kind)(row)
    return (*parsed.value.model_dump().values(), parsed.warnings)


@pytest.mark.parametrize("kind", ["scan", "customer", "locker", "shipment"])
@seeded
@given(row=rows)
def test_any_row_is_read_or_rejected_and_either_can_be_stored(kind, row):
    try:
        assert_storable(stored(kind, row))
    except UnreadableError as error:
        kept = rejection(error, row)
        assert_storable(kept)
        assert len(parse_object(kept.content)) == len(row)
        assert "\n" not in kept.cause


@seeded
@given(st.sampled_from(["", "2026-03-04 ", "3/14/2026 10:00", "4 Mar 2026 "]), near_misses)
def test_any_near_miss_of_a_date_is_an_instant_or_a_plain_refusal(start, rest):
    try:
        assert NORMALISER.scan(GOOD | {"timestamp": start + rest}, NOW).at.tzinfo is UTC
    except UnreadableError as error:
        assert str(error).startswith("timestamp")


@seeded
@given(
    st.integers(0, 365 * 86_400).map(lambda seconds: NOW + timedelta(seconds=seconds)),
    st.sampled_from(["%Y-%m-%d %H:%M:%S", "%d/%m/%Y %I:%M:%S %p", "%d.%m.%y %H:%M:%S", "%d %B %Y %H:%M:%S"]),
    st.sampled_from(["America/Chicago", "America/Havana", "Australia/Lord_Howe"]).map(ZoneInfo),
)
def test_a_local_time_reads_back_as_the_instant_that_was_written(instant, form, zone):
    local = instant.astimezone(zone).replace(fold=0)
    assert Times(zone, "day-first").instant("timestamp", local.strftime(form), []) == local.astimezone(UTC)


@seeded
@given(st.binary(max_size=30) | texts | texts.map(lambda text: '{"shipment_id": "' + text + '"}'))
def test_any_message_can_be_kept(raw):
    kept = rejection("why", raw)
    assert_storable(kept)
    assert len(kept.content.encode()) <= MAX_MESSAGE_BYTES
