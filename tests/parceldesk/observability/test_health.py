import socket
from threading import Event
from types import SimpleNamespace

import httpx
import pytest
from starlette.testclient import TestClient

from benchmarks.rig import until
from ledger.tables.projections import model_calls
from parceldesk import ParceldeskError
from parceldesk.jobs.lanes import Lane
from parceldesk.jobs.worker import Worker
from parceldesk.observability.health import monitoring
from parceldesk.observability.metrics import metrics_page
from parceldesk.web import app_for
from rules.cases.react import JobKind
from scripts.services import HOST, free_port
from tests.api import bearer


def test_one_failing_part_makes_the_process_unhealthy(depot):
    port = free_port()
    with monitoring(depot.ledger, {"jobs": lambda: "Stuck."}, port):
        answer = httpx.get(f"http://{HOST}:{port}/healthz", timeout=60, trust_env=False)
    assert (answer.status_code, answer.json()) == (503, {"database": True, "jobs": False, "causes": {"jobs": "Stuck."}})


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


@pytest.mark.parametrize(("brokers", "age"), [("", 0.0), ("127.0.0.1:9092", 90.0)])
def test_records_are_late_only_if_there_are_brokers_to_publish_them_to(depot, monkeypatch, brokers, age):
    monkeypatch.setenv("PARCELDESK_KAFKA_BROKERS", brokers)
    depot.scan("ATTEMPTED")
    depot.clock.advance(seconds=90)
    assert f'parceldesk_oldest_job_seconds{{kind="publish"}} {age}' in metrics_page(depot.ledger).decode()


def test_serve_gives_metrics_to_a_token_that_may_read(depot):
    web = TestClient(app_for(depot.runtime))
    assert web.get("/metrics").status_code == 401
    assert web.get("/metrics", headers=bearer(depot, "feed", ["ingest"])).status_code == 403
    assert "parceldesk_jobs_due" in web.get("/metrics", headers=bearer(depot, "prometheus", ["read"])).text


def test_a_disk_with_no_room_left_is_named_before_any_write_fails(depot, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=4096))
    answer = TestClient(app_for(depot.runtime)).get("/healthz")
    assert (answer.status_code, answer.json()["causes"]) == (503, {"database": "The database's disk is full."})


def test_a_job_that_never_ends_makes_the_process_unhealthy_until_it_does(depot, monkeypatch):
    monkeypatch.setattr("parceldesk.jobs.pump.STUCK_SECONDS", 2)
    freed = Event()

    def work(claims):
        freed.wait()
        return depot.runtime.advising.work(claims)

    worker = Worker(depot.ledger, [Lane(JobKind.ADVISE, work), Lane(JobKind.TIMER, work)])
    web = TestClient(app_for(depot.runtime, worker))
    depot.take(depot.row("ATTEMPTED"))
    with worker.running():
        until(lambda: web.get("/healthz").json().get("causes", {}).get("jobs", "").endswith(": advise."), "a 503")
        freed.set()
        until(lambda: web.get("/healthz").status_code == 200, "recovery")
