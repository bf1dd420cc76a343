import shutil
import socket
import sqlite3
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import pytest

from parceldesk.doctor import check_up
from tests.depot import parceldesk
from tests.fakes.agents import sensible
from tests.fakes.dispatch import SECRET
from tests.fakes.openai import FakeOpenAI, Status


@pytest.fixture
def configure(monkeypatch):
    def set_all(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)

    return set_all


@pytest.fixture
def model(configure):
    with FakeOpenAI(sensible) as server:
        configure(**server.env)
        yield server


@pytest.fixture
def deaf():
    """A port of our own that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def lines_of(done):
    return {part: (health, detail) for health, part, detail in (row.split(None, 2) for row in done.stdout.splitlines())}


def faults(db=None):
    return {part: detail for part, health, detail in check_up(db and str(db), None) if health == "FAULT"}


def test_with_nothing_configured_all_is_well_and_nothing_is_created():
    off = [part for part, health, _ in check_up(None, None) if health != "ok"]
    assert off == ["Kafka", "Models", "SMS", "Email", "Dispatch", "Alerts"]
    assert (faults(), list(Path().iterdir())) == ({}, [])


def test_working_settings_all_pass_and_nothing_is_sent(model, twilio, smtp, dispatch, kafka_address, depot, configure):
    configure(PARCELDESK_KAFKA_BROKERS=kafka_address, PARCELDESK_KAFKA_TOPIC_PREFIX=uuid4().hex)
    configure(PARCELDESK_ALERT_URL=dispatch.url, PARCELDESK_ALERT_EMAIL="desk@example.com")
    assert "parceldesk topics create" in faults()["Kafka"]
    assert parceldesk("topics", "create", "--partitions", 1).returncode == 0
    done = parceldesk("doctor", "--db", depot.ledger.database)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert {health for health, _ in lines_of(done).values()} == {"ok"}
    assert (twilio.messages, smtp.emails, dispatch.posts) == ([], [], [])


def test_every_fault_is_listed_with_how_to_mend_it_and_no_secret(model, twilio, smtp, deaf, configure):
    model.default = Status(401)
    Path("ours.yaml").write_text("triage: {perishable_delay_hours: soon}")
    configure(
        PARCELDESK_DB=f"postgresql://desk:hunter2@{deaf}/desk",
        PARCELDESK_KAFKA_BROKERS=deaf,
        OPENAI_API_KEY="hunter2",
        TWILIO_AUTH_TOKEN="hunter2",
        PARCELDESK_SMTP_URL=f"smtp://desk:hunter2@{deaf}",
        PARCELDESK_DISPATCH_URL=f"http://{deaf}/hunter2",
        PARCELDESK_DISPATCH_SECRET=SECRET,
        PARCELDESK_ALERT_URL=f"http://{deaf}/hunter2",
        PARCELDESK_SESSION_HOURS="0",
        PARCELDESK_RETENTION_DAYS="0",
        PARCELDESK_HEALTH_PORT="http",
    )
    mend = {
        "Policy": "perishable_delay_hours",
        "Database": "PARCELDESK_DB",
        "Kafka": "Check that it is running",
        "Models": "OPENAI_API_KEY",
        "SMS": "TWILIO_AUTH_TOKEN",
        "Email": "PARCELDESK_SMTP_URL",
        "Dispatch": "PARCELDESK_DISPATCH_URL",
        "Alerts": "PARCELDESK_ALERT_URL",
        "Inbox": "PARCELDESK_SESSION_HOURS",
        "Retention": "PARCELDESK_RETENTION_DAYS",
        "Monitoring": "PARCELDESK_HEALTH_PORT",
    }
    done = parceldesk("doctor", "--playbook", "ours.yaml")
    told = {part: (health, mend[part] in detail) for part, (health, detail) in lines_of(done).items()}
    assert told == dict.fromkeys(mend, ("FAULT", True)), done.stdout
    assert (done.returncode, done.stderr) == (1, "")
    assert "hunter2" not in done.stdout


@pytest.mark.parametrize(
    ("settings", "part", "mend"),
    [
        ({"TWILIO_ACCOUNT_SID": "AC1"}, "Messaging", "also needs TWILIO_AUTH_TOKEN"),
        ({"PARCELDESK_MODEL": "cheap"}, "Models", "OPENAI_API_KEY"),
        ({"PARCELDESK_ALERT_EMAIL": "desk@example.com"}, "Alerts", "PARCELDESK_SMTP_URL"),
        ({"PARCELDESK_DATE_ORDER": "sideways"}, "Settings", "day-first"),
        ({"PARCELDESK_DB": "mysql://desk"}, "Database", "postgresql://"),
        ({"PARCELDESK_DB": "sqlite:///desk.db?timeout=soon"}, "Database", "seconds"),
        ({"PARCELDESK_DB": "nowhere/desk.db"}, "Database", "no folder"),
    ],
)
def test_half_a_setting_is_a_fault_of_that_part_alone(configure, settings, part, mend):
    configure(**settings)
    ((faulty, detail),) = faults().items()
    assert (faulty, mend in detail) == (part, True), detail


def test_it_says_whether_a_database_is_empty_or_live(db_url, open_depot):
    def standing():
        return next(detail for part, _, detail in check_up(db_url, None) if part == "Database")

    assert standing().endswith(("can be created", "made on first use"))
    depot = open_depot(db_url)
    depot.scan("IN_TRANSIT")
    depot.ledger.database.close()
    assert standing().endswith(": live")


def test_a_file_that_is_not_our_database_is_a_fault_and_is_left_as_it_was():
    Path("notes.db").write_text("not a database, " * 100)
    with closing(sqlite3.connect("crm.db")) as connection:
        connection.execute("CREATE TABLE customers (name)")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert "restore a backup" in faults("notes.db")["Database"]
    assert "another program's tables" in faults("crm.db")["Database"]
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_locked_file_and_a_nearly_full_disk_are_faults(depot, monkeypatch):
    with depot.ledger.transaction():
        assert "holding it" in faults(f"sqlite:///{depot.ledger.database}?timeout=0.1")["Database"]
    nearly_full = shutil.disk_usage(".")._replace(free=3 * 2**20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    assert "3 MB free" in faults(depot.ledger.database)["Database"]


def test_a_read_only_server_is_a_fault(postgres_url):
    assert "primary" in faults(f"{postgres_url}?options=-c default_transaction_read_only=on")["Database"]
