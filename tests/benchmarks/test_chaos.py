import pytest

from benchmarks.chaos import chaos
from scripts.services import Kafka, Postgres
from tests.services import require


@pytest.mark.timeout(900)
def test_nothing_is_lost_or_made_twice_when_processes_and_servers_are_killed_and_frozen(tmp_path):
    require(Kafka(tmp_path).missing() or Postgres(tmp_path).missing())
    breaches = chaos(scans=3_000, kills=2, seed=1)
    assert {promise: found for promise, found in breaches.items() if found} == {}
