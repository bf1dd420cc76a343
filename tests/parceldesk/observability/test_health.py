import socket

import httpx
import pytest

from ledger.tables.projections import model_calls
from parceldesk import ParceldeskError
from parceldesk.observability.health import monitoring
from parceldesk.observability.metrics import metrics_page
from scripts.services import HOST, free_port


def test_one_failing_part_makes_the_process_unhealthy(depot):
    port = free_port()
    with monitoring(depot.ledger, {"jobs": lambda: False}, port):
        answer = httpx.get(f"http://{HOST}:{port}/healthz", timeout=60, trust_env=False)
    assert (answer.status_code, answer.json()) == (503, {"database": True, "jobs": False})


def test_a_port_in_use_is_a_plain_error(depot):
    with (
        socket.create_server((HOST, 0)) as taken,
        pytest.raises(ParceldeskError, match="Choose another --port"),
        monitoring(depot.ledger, {}, taken.getsockname()[1]),
    ):
        pass


def test_metrics_give_the_depth_and_age_of_waiting_work(any_depot):
    any_depot.take(any_depot.row("ATTEMPTED"), any_depot.row("LOST", shipment_id="S2"), {})
    any_depot.clock.advance(seconds=90)
    assert set(metrics_page(any_depot.ledger).decode().splitlines()) >= {
        'parceldesk_scans_total{outcome="exception"} 2.0',
        'parceldesk_jobs_due{kind="advise"} 2.0',
        'parceldesk_oldest_job_seconds{kind="advise"} 90.0',
        "parceldesk_rejections 1.0",
    }


def test_model_cost_is_that_of_the_last_day(depot):
    call = {"shipment_id": "S1", "version": 1, "step": "resolution", "model": "small", "verdict": "", "tokens": 100}
    call |= {"cost": 0.25, "seconds": 1, "shared": False, "first_answer": True}
    for number in range(3):
        depot.clock.advance(hours=13)
        with depot.ledger.transaction() as transaction:
            transaction.connection.execute(
                model_calls.insert(), call | {"number": number, "recorded_at": depot.clock()}
            )
    assert set(metrics_page(depot.ledger).decode().splitlines()) >= {
        'parceldesk_model_tokens_24h{model="small"} 200.0',
        'parceldesk_model_cost_24h{model="small"} 0.5',
    }
