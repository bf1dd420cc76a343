import os
import socket
import subprocess
from uuid import uuid4

import psycopg
import pytest
from confluent_kafka import Producer

from scripts.services import HOST, Kafka, Postgres, ServiceError
from tests.services import require


@pytest.fixture
def postgres(tmp_path):
    server = Postgres(tmp_path / "postgres", durable=False)
    require(server.missing())
    return server


def test_a_killed_database_comes_back_at_the_same_url_with_what_was_committed(postgres):
    with postgres:
        with psycopg.connect(postgres.url) as connection:
            connection.execute("CREATE TABLE parcels AS SELECT 7 AS id")
        postgres.kill()
        assert not postgres.running
        postgres.start()
        with psycopg.connect(Postgres(postgres.folder).url) as connection:
            assert connection.execute("SELECT id FROM parcels").fetchall() == [(7,)]
            assert connection.execute("SHOW listen_addresses").fetchone() == (HOST,)
        data = (postgres.folder / "data").resolve()
    assert not postgres.running
    assert not data.exists()


def test_a_port_in_use_is_refused_rather_than_taken_for_our_server(postgres):
    with socket.create_server((HOST, postgres.port)), pytest.raises(ServiceError, match="Another program"):
        postgres.start()


def test_a_stale_pid_file_never_stops_another_process(tmp_path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        (tmp_path / "pid").write_text(str(bystander.pid))
        Kafka(tmp_path).kill()
    assert bystander.returncode == os.EX_OK


def test_the_broker_takes_a_message(kafka_address):
    errors = []
    producer = Producer({"bootstrap.servers": kafka_address})
    producer.produce(f"test-{uuid4().hex}", b"scan", on_delivery=lambda error, _: errors.append(error))
    producer.flush(60)
    assert errors == [None]


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_without_java_a_laptop_skips_and_ci_fails(monkeypatch, tmp_path, ci, outcome):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="Java 17") as raised:
        require(Kafka(tmp_path).missing())
    assert raised.type is outcome
