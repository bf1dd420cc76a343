"""One `consume` and one `worker` on a real broker and PostgreSQL, watched through confluent-kafka.

The tests share those processes, so each keeps to shipments of its own.
"""

import csv
import json
from collections import defaultdict
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

import pytest
from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource
from jsonschema_rs import Draft202012Validator

import parceldesk
from benchmarks import feed
from benchmarks.audit import standings
from benchmarks.rig import PATIENCE_SECONDS, Rig, until
from ledger.core.database import Database
from ledger.core.rejections import stored_rejections
from ledger.queries.vitals import scans_by_outcome
from scripts.write_schemas import FOLDER as SCHEMAS
from tests.services import administer, empty_database

SAMPLE = Path(parceldesk.__file__).with_name("sample")
OUTGOING = ("decisions", "work-orders", "actions", "rejected", "incidents")
DECIDED = ("priority", "resolution", "steps", "locker_id", "escalated", "triggers", "work_order", "clauses")


class Stack:
    def __init__(self, rig, database):
        self.rig, self.database = rig, database
        rig.run("topics", "create", "--partitions", 3)
        self.consumer, self.worker = rig.start("consume"), rig.start("worker")
        until(lambda: self.consumer.is_healthy() and self.worker.is_healthy(), "both processes to be healthy")

    def consume(self, topic, values, **options):
        self.rig.send(topic, values, **options)
        until(self.rig.is_consumed, "the messages to be committed")

    def settle(self, *kinds):
        """Until no job of these kinds is due."""
        kinds = kinds or ("advise", "publish", "publish_rejection")
        due = {f'parceldesk_jobs_due{{kind="{kind}"}}' for kind in kinds}
        until(lambda: not any(map(self.worker.metrics().__getitem__, due)), "the worker")

    def published(self, topic, prefix):
        """Each record once, in the order of its first delivery."""
        self.settle()
        records = {record["id"]: record for record in self.rig.records(topic)}
        return [record["data"] for record in records.values() if record["subject"].startswith(prefix)]

    def standings(self, prefix):
        return {each for each in standings(self.database) if each[0].startswith(prefix)}

    def rejections(self):
        with self.database.reading() as connection:
            return stored_rejections(connection)

    def scans_stored(self):
        with self.database.reading() as connection:
            return sum(scans_by_outcome(connection).values())


@pytest.fixture(scope="module")
def stack(kafka_address, postgres_server, tmp_path_factory):
    with (
        empty_database(postgres_server) as url,
        Rig(kafka_address, url, tmp_path_factory.mktemp("stream")) as rig,
        closing(Database(url)) as database,
    ):
        yield Stack(rig, database)


def scan(shipment_id, status="ATTEMPTED", hours_ago=1, **fields):
    at = datetime.now(UTC) - timedelta(hours=hours_ago)
    return {"shipment_id": shipment_id, "timestamp": at.isoformat(), "status_code": status, **fields}


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_published_file_and_a_shuffled_unkeyed_one_leave_each_shipment_as_run_does(stack, tmp_path):
    keyed, unkeyed = (
        [
            row | {"shipment_id": f"FILE-{row['shipment_id']}", "zip_code": "99999"}
            for row in feed.scans(1_000, seed, on_their_way=50)
        ]
        for seed in (1, 2)
    )
    stack.rig.run("publish", feed.write_csv(tmp_path / "keyed.csv", keyed))
    stack.consume("scans", [json.dumps(row).encode() for row in Random(1).sample(unkeyed, len(unkeyed))])

    stack.rig.run("run", feed.write_csv(tmp_path / "both.csv", keyed + unkeyed), "--db", tmp_path / "run.db")
    with closing(Database(str(tmp_path / "run.db"))) as rehearsal:
        expected = standings(rehearsal)
    assert {attempts for _, _, attempts, _ in expected} > {0, 1}
    assert stack.standings("FILE-") == expected


def test_the_sample_day_paced_gives_the_decisions_that_run_gives(stack, tmp_path):
    files = [f"--{kind}={SAMPLE / kind}.csv" for kind in ("customers", "lockers")]
    ran = stack.rig.run("run", SAMPLE / "scans.csv", *files, "--format=jsonl", "--db", tmp_path / "run.db", check=False)
    rows = rows_of(SAMPLE / "scans.csv")
    records = [record for record in map(json.loads, ran.stdout.splitlines()) if record["outcome"] != "rejected"]
    day = sorted(((rows[record["line"] - 2], record) for record in records), key=lambda each: each[0]["timestamp"])
    for kind in ("customers", "lockers"):
        stack.consume(kind, rows_of(SAMPLE / f"{kind}.csv"))

    for wave in waves(day):
        stack.consume("scans", wave)
        stack.settle("advise")

    expected = [record for _, record in day if record["outcome"] == "exception"]
    assert len(expected) > 20
    assert by_shipment(stack.published("decisions", "PD-")) == by_shipment(expected)


def waves(day):
    """Cut wherever a scan could overtake a decision about its own customer's parcels."""
    wave, waiting = [], set()
    for row, record in day:
        if row["shipment_id"] in waiting or (record["outcome"] == "exception" and row["customer_id"] in waiting):
            yield wave
            wave, waiting = [], set()
        wave.append(row)
        if record["outcome"] == "exception":
            waiting |= {row["shipment_id"], row["customer_id"]}
    yield wave


def by_shipment(decisions):
    grouped = defaultdict(list)
    for decision in decisions:
        grouped[decision["shipment_id"]].append({field: decision[field] for field in DECIDED})
    return grouped


def test_a_parcel_described_on_the_shipments_topic_is_decided_by_those_details(stack):
    stack.consume("shipments", [{"shipment_id": "DESCRIBED-1", "package_type": "PERISHABLE"}])
    stack.consume("scans", [scan(f"DESCRIBED-{n}", "DAMAGED", status_description="Box is crushed") for n in (1, 2)])
    priorities = {each["shipment_id"]: each["priority"] for each in stack.published("decisions", "DESCRIBED-")}
    assert priorities["DESCRIBED-1"] == "P1" != priorities["DESCRIBED-2"]


def test_what_cannot_be_read_is_kept_with_its_place_and_cause_and_the_partition_moves_on(stack, kafka_address):
    topic, places = stack.rig.topic("scans"), []
    bad = {
        "not valid JSON": b"{oops",
        "not valid UTF-8": b'{"shipment_id": "\xff\x00"}',
        "not a JSON object": b"[1, 2]",
        "tombstone": None,
        "nested more than": b'{"a":' * 5_000 + b"1" + b"}" * 5_000,
        "larger than the limit": json.dumps(scan("HUGE", status_description="x" * 3_000_000)).encode(),
        "timestamp": b'{"shipment_id": "BAD-TIME", "status_code": "SCANNED"}',
    }
    allow_large_messages(kafka_address, topic)
    producer = stack.rig.producer(**{"message.max.bytes": 10_000_000})
    for value in [*bad.values(), json.dumps(scan("AFTER-BAD"))]:
        producer.produce(topic, value, partition=1, on_delivery=lambda _, sent: places.append(sent.offset()))
    producer.flush(PATIENCE_SECONDS)
    stack.consume("lockers", [b"nonsense"])

    kept = {(each.source, each.place): each for each in stack.rejections()}
    told = {each["rejection_id"]: each for each in stack.published("rejected", "")}
    for cause, offset in zip(bad, places[:-1], strict=True):
        rejection = kept[topic, f"partition 1, offset {offset}"]
        assert cause in rejection.cause
        assert told[rejection.rejection_id]["place"] == rejection.place
    assert "lockers" in {each["kind"] for each in told.values()}
    assert len(stack.published("decisions", "AFTER-BAD")) == 1


def allow_large_messages(brokers, topic):
    """Larger than one fetch, which is 1 MiB."""
    limit = ConfigEntry("max.message.bytes", "10000000", incremental_operation=AlterConfigOpType.SET)
    admin, resource = AdminClient({"bootstrap.servers": brokers}), ConfigResource("topic", topic)
    resource.add_incremental_config(limit)
    admin.incremental_alter_configs([resource])[resource].result()
    until(lambda: admin.describe_configs([resource])[resource].result()[limit.name].value == limit.value, "the limit")


def test_a_rejected_scan_is_decided_once_its_status_code_is_mapped(stack, tmp_path):
    stack.consume("scans", [scan("UNMAPPED", "KNOCK_KNOCK")])
    listed = map(json.loads, stack.rig.run("rejected", "list", "--format=jsonl").stdout.splitlines())
    (rejection,) = (each for each in listed if each["shipment_id"] == "UNMAPPED")
    assert "KNOCK_KNOCK" in rejection["cause"]

    (policy := tmp_path / "ours.yaml").write_text("status_codes: {KNOCK_KNOCK: ATTEMPTED}")
    retried = stack.rig.run("rejected", "retry", rejection["rejection_id"], "--playbook", policy)
    assert "1 taken, 0 still rejected" in retried.stdout
    assert [each["resolution"] for each in stack.published("decisions", "UNMAPPED")] == ["RESCHEDULE"]
    assert "UNMAPPED" not in {each.shipment_id for each in stack.rejections()}


def test_a_scan_in_a_producers_aborted_transaction_never_happened(stack):
    topic, producer = stack.rig.topic("scans"), stack.rig.producer(**{"transactional.id": stack.rig.name})
    producer.init_transactions(PATIENCE_SECONDS)
    for name, end in (("TX-ABORTED", producer.abort_transaction), ("TX-COMMITTED", producer.commit_transaction)):
        producer.begin_transaction()
        producer.produce(topic, json.dumps(scan(name, "SCANNED")), partition=0)
        producer.flush(PATIENCE_SECONDS)
        end(PATIENCE_SECONDS)
    until(lambda: stack.standings("TX-COMMITTED"), "the committed scan")
    plain = stack.rig.producer()
    plain.produce(topic, json.dumps(scan("TX-AFTER", "SCANNED")), partition=0)
    plain.flush(PATIENCE_SECONDS)
    until(stack.rig.is_consumed, "the offsets to pass the transactions' markers")
    assert {each[0] for each in stack.standings("TX-")} == {"TX-COMMITTED", "TX-AFTER"}


def test_while_the_database_is_away_no_offset_moves_and_afterwards_no_scan_is_missing(stack, postgres_server):
    committed, retries = stack.rig.committed(), stack.consumer.log.count("Trying again")
    with shut(postgres_server, stack.rig.db):
        stack.rig.send("scans", [scan(f"OUTAGE-{number}") for number in range(300)])
        until(lambda: stack.consumer.log.count("Trying again") > retries + 5, "several commit intervals")
        assert stack.rig.committed() == committed
        for process in (stack.consumer, stack.worker):
            status, parts = process.get("/healthz")
            assert (status, json.loads(parts)["database"]) == (503, False)
        until(lambda: lag(stack) == 300, "the lag to show")
    until(lambda: stack.rig.is_consumed() and lag(stack) == 0 and stack.worker.is_healthy(), "recovery")
    assert len(stack.published("decisions", "OUTAGE-")) == 300


def lag(stack):
    return sum(value for name, value in stack.consumer.metrics().items() if name.startswith("parceldesk_consumer_lag"))


@contextmanager
def shut(server, url):
    """One database refuses everyone, and the rest of the server goes on."""
    name = urlsplit(url).path[1:]
    administer(server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    administer(server, f"SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = '{name}'")
    try:
        yield
    finally:
        administer(server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def test_records_fit_their_schemas_and_come_keyed_by_shipment_in_order(stack):
    for hours_ago, status in ((60, "ATTEMPTED"), (36, "ATTEMPTED"), (12, "LOST"), (1, "DELIVERED")):
        stack.consume("scans", [*(scan(f"ORDER-{number}", status, hours_ago) for number in range(5)), b"?"])
        stack.settle()
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)
    stack.rig.run("incident", "declare", "--zips", "00501", "--until", tomorrow)
    stack.settle("publish_incident")
    schemas = {path.stem: Draft202012Validator(json.loads(path.read_text())) for path in SCHEMAS.iterdir()}
    firsts, sequences = {}, defaultdict(list)
    for topic in OUTGOING:
        for message in stack.rig.read(topic):
            record = json.loads(message.value())
            schemas[record["type"]].validate(record)
            assert message.headers() == [("content-type", b"application/cloudevents+json")]
            data = record["data"]
            key = f"desk:incident:{data['incident_id']}" if topic == "incidents" else data["shipment_id"]
            assert message.key().decode() == (key or record["id"])
            if record["id"] not in firsts:
                sequences[topic, record["subject"]].append(record["sequence"])
            assert firsts.setdefault(record["id"], record) == record
    assert {record["type"] for record in firsts.values()} == schemas.keys()
    assert len(sequences["decisions", "ORDER-0"]) == 3
    assert [key for key, seen in sequences.items() if seen != sorted(seen)] == []


def test_no_personal_data_reaches_a_topic_a_log_or_a_metric(stack):
    name, phone, email = "Zebedee Quill", "+13125550177", "zq@example.org"
    about = {"customer_id": "PRIVATE", "delivery_address": "9 Marzipan Mews, Fairview, IL 60699"}
    stack.consume(
        "customers",
        [
            {"customer_id": "PRIVATE", "name": name, "phone": phone, "email": email, "sms_consent": True},
            {"customer_id": "PRIVATE-SLIPPED", "tier": name, "exceptions_last_90d": email},
        ],
    )
    stack.consume(
        "scans",
        [
            scan("PRIVATE-1", status_description=f"Nobody home, gooseberry curtains, rang {phone}", **about),
            scan("PRIVATE-2", "LOST", status_description=f"{name} says gooseberry", **about),
            scan("PRIVATE-3", name, **about),
            scan("PRIVATE-4", timestamp=email, **about),
            f"{name}, {phone}".encode(),
        ],
    )
    assert len(stack.published("decisions", "PRIVATE-")) == len(stack.published("rejected", "PRIVATE-")) == 2
    seen = [stack.rig.records(topic) for topic in OUTGOING]
    seen += [(process.log, process.get("/metrics")) for process in (stack.consumer, stack.worker)]
    assert [word for word in ("zebedee", "5550177", "zq@", "marzipan", "gooseberry") if word in str(seen).lower()] == []


def test_each_process_reports_its_health_counts_its_work_and_logs_in_json(stack):
    def counts():
        return (
            stack.consumer.metrics().get('parceldesk_consumed_total{kind="scans",outcome="exception"}', 0),
            stack.worker.metrics().get('parceldesk_scans_total{outcome="exception"}', 0),
            stack.worker.metrics().get('parceldesk_published_total{topic="decisions"}', 0),
        )

    stack.settle()
    before = counts()
    stack.consume("scans", [scan("COUNTED")])
    stack.settle()
    assert counts() == tuple(count + 1 for count in before)
    until(stack.consumer.is_healthy, "the consumer")
    assert json.loads(stack.consumer.get("/healthz")[1]) == {"database": True, "brokers": True, "group": True}
    assert json.loads(stack.worker.get("/healthz")[1]) == {"database": True, "jobs": True}
    for process in (stack.consumer, stack.worker):
        lines = [json.loads(line) for line in process.log.splitlines()]
        assert lines
        assert all(line.keys() >= {"time", "level", "logger", "message"} for line in lines)
