"""Carriers' payloads, envelopes and framed messages, through one `consume` on a real broker."""

import io
import json
from contextlib import closing
from datetime import UTC, datetime

import fastavro
import pytest
from confluent_kafka.admin import AdminClient, NewTopic

from benchmarks.rig import Rig, until
from ledger.core.database import Database
from ledger.core.rejections import stored_rejections
from ledger.core.store import Ledger, wall_clock
from playbook.loader import default_policy
from tests.fakes.registry import FakeRegistry
from tests.streams.feeds import payloads
from tests.streams.feeds.payloads import EVERY_FEED, NUMBER, as_bytes

AT = datetime(2026, 3, 2, 22, 40, tzinfo=UTC)
PLACE = {"type": "record", "name": "Place", "fields": [{"name": "city", "type": "string"}]}
AVRO = {
    "type": "record",
    "name": "Scan",
    "fields": [
        {"name": "trackingNumber", "type": "string"},
        {"name": "eventTime", "type": {"type": "long", "logicalType": "timestamp-micros"}},
        {"name": "status", "type": ["null", "string"]},
        {"name": "place", "type": ["null", "Place"]},
    ],
}
SCHEMAS = {
    1: {"schema": json.dumps(AVRO), "references": [{"name": "Place", "subject": "place", "version": 1}]},
    2: {"schema": "{}", "schemaType": "JSON"},
    3: {"schema": 'syntax = "proto3";', "schemaType": "PROTOBUF"},
    4: {"schema": "{}", "schemaType": "JSON"},
}


class Stack:
    def __init__(self, rig, registry, database):
        self.rig, self.registry, self.database = rig, registry, database
        self.consumer = rig.start("consume")
        until(self.consumer.is_healthy, "the consumer to be healthy")

    def consume(self, topic, *values):
        self.rig.send(topic, values)
        until(self.rig.is_consumed, "the messages to be committed")

    def status(self, shipment_id):
        return self._shipment(shipment_id).tracking.progress.status

    def parcel(self, shipment_id):
        return self._shipment(shipment_id).parcel

    def _shipment(self, shipment_id):
        return Ledger(self.database, default_policy(), wall_clock).shipment(shipment_id)

    def causes(self):
        with self.database.reading() as connection:
            return {each.cause for each in stored_rejections(connection)}


@pytest.fixture(scope="module")
def stack(kafka_address, tmp_path_factory):
    folder = tmp_path_factory.mktemp("feeds")
    (folder / "vans.yaml").write_text("carrier: UPS\ncolumns: {shipment_id: box}")
    with (
        Rig(kafka_address, str(folder / "desk.db"), folder) as rig,
        FakeRegistry(SCHEMAS, {"place": json.dumps(PLACE)}) as registry,
        closing(Database(rig.db)) as database,
    ):
        rig.run("topics", "create", "--partitions", 1)
        admin = AdminClient({"bootstrap.servers": kafka_address})
        admin.create_topics([NewTopic(rig.topic("vans"), 1)])[rig.topic("vans")].result()
        del admin
        rig.settings["PARCELDESK_KAFKA_FEEDS"] = json.dumps({rig.topic("vans"): "vans.yaml"})
        rig.settings["PARCELDESK_KAFKA_REGISTRY_URL"] = registry.url
        yield Stack(rig, registry, database)


def numbered(payload, shipment_id):
    return as_bytes(payload).replace(NUMBER.encode(), shipment_id.encode())


def row(shipment_id):
    return {"shipment_id": shipment_id, "timestamp": AT.isoformat(), "status_code": "DELIVERED"}


def framed(schema_id, body):
    return b"\0" + schema_id.to_bytes(4) + body


def avro(shipment_id):
    named, out = {}, io.BytesIO()
    fastavro.parse_schema(PLACE, named)
    record = {"trackingNumber": shipment_id, "eventTime": AT, "status": "DELIVERED", "place": {"city": "Joliet"}}
    fastavro.schemaless_writer(out, fastavro.parse_schema(AVRO, named), record)
    return out.getvalue()


def test_every_feeds_payload_is_told_by_its_content(stack):
    stack.consume("scans", *(numbered(build(), name) for name, build in EVERY_FEED.items()))
    assert {name: stack.status(name) for name in EVERY_FEED} == dict.fromkeys(EVERY_FEED, "ATTEMPTED")
    assert stack.parcel("aftership").order_id == "88"


def test_a_published_payload_keeps_its_details(stack, tmp_path):
    (tmp_path / "reply.json").write_bytes(numbered(payloads.dhl(), "PUBLISHED"))
    stack.rig.run("publish", tmp_path / "reply.json")
    stack.consume("scans")
    parcel = stack.parcel("PUBLISHED")
    assert (stack.status("PUBLISHED"), parcel.zip_code, parcel.carrier) == ("ATTEMPTED", "60614", "DHL Express")


def test_envelopes_and_registry_framing_are_opened(stack):
    messages = {
        "CLOUD": as_bytes({"specversion": "1.0", "type": "scan", "data": row("CLOUD")}),
        "CONNECT": as_bytes({"schema": {"type": "struct"}, "payload": row("CONNECT")}),
        "AVRO": framed(1, avro("AVRO")),
        "SCHEMA": framed(2, as_bytes(row("SCHEMA"))),
    }
    stack.consume("scans", *messages.values())
    assert {name: stack.status(name) for name in messages} == dict.fromkeys(messages, "DELIVERED")
    stack.consume("shipments", as_bytes({"schema": None, "payload": {"shipment_id": "AVRO", "zip_code": "60601"}}))
    assert stack.parcel("AVRO").zip_code == "60601"


def test_a_framed_message_that_cannot_be_read_names_the_cause(stack):
    stack.consume("scans", framed(1, b"\xff"), framed(3, b"\x00\x0a"), framed(99, b"{}"))
    for cause in ("not Avro of its schema", "is PROTOBUF", "does not have the schema 99"):
        assert any(cause in each for each in stack.causes())


def test_a_message_waits_while_the_registry_is_away(stack):
    stack.registry.is_down = True
    before = stack.causes()
    stack.rig.send("scans", [framed(4, as_bytes(row("WAITED")))])
    until(lambda: "Schema Registry did not give" in stack.consumer.log, "a failed try")
    stack.registry.is_down = False
    stack.consume("scans")
    assert (stack.status("WAITED"), stack.causes()) == ("DELIVERED", before)


def test_a_topic_is_read_by_its_own_profile(stack):
    stack.rig.send("vans", [as_bytes({"box": "VAN", "time": AT.isoformat(), "code": "G3"})])
    until(lambda: stack.status("VAN") == "ATTEMPTED", "the scan")


def test_the_depots_topic_is_consumed(stack):
    stack.rig.send("depots", [as_bytes({"depot_id": "D1", "address": "1 Dock Rd", "operating_hours": "8-18"})])
    until(lambda: 'parceldesk_consumed_total{kind="depots",outcome="taken"}' in stack.consumer.metrics(), "the depot")


def test_a_test_mode_payload_leaves_nothing_in_a_live_database(stack):
    before = stack.causes()
    stack.consume("scans", numbered(payloads.shippo() | {"test": True}, "TESTING"))
    assert (stack.status("TESTING"), stack.causes()) == (None, before)
