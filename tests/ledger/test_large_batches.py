"""A large batch that goes in parts gives what one transaction would."""

import json
from contextlib import closing
from datetime import UTC, datetime
from unittest.mock import patch

import pytest

from benchmarks import feed
from ledger.core.large_batches import take_in_parts
from ledger.core.rejections import Origin
from ledger.tables.projections import shipments
from rules.events import CaseOpened

AFTER_THE_FEED = datetime(2026, 6, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch, clock):
    monkeypatch.setattr("ledger.core.large_batches.SMALLEST_PART", 100)
    clock.now = AFTER_THE_FEED


def take(depot):
    """Returns what became of each row, and how many transactions that took."""
    intake = depot.runtime.intake
    messages = [json.dumps(row | {"customer_id": "C1"}) for row in feed.scans(1_000, on_their_way=20)]
    rows = [(Origin("test", "a line"), intake.prepare(intake.read("scans", each))) for each in [*messages, "{}"]]
    with patch.object(intake, "take_scans", wraps=intake.take_scans) as take_scans:
        return [each[:6] for each in take_in_parts(intake, rows)], take_scans.call_count


def histories(depot):
    opened = (event for row in depot.rows(shipments) for event in depot.events(CaseOpened, row.shipment_id))
    return {event.case_id: event.history for event in opened}


def test_postgresql_in_parts_agrees_with_sqlite_in_one(depot, open_depot, postgres_url):
    on_postgres = open_depot(postgres_url)
    with closing(on_postgres.ledger.database):
        (whole, one), (in_parts, several) = take(depot), take(on_postgres)

        assert (one, several) == (1, 4)
        assert in_parts == whole
        assert histories(on_postgres) == histories(depot)
        assert max(histories(depot).values()) > 10
