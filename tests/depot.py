"""A real desk with a short way to say what happens to it."""

import json
import subprocess
import sys
from functools import cached_property

from sqlalchemy import select

from ledger.core.rejections import Origin
from ledger.projections.comparing import projected_rows
from parceldesk.jobs.roster import worker_for
from parceldesk.jobs.worker import Worker
from rules.inputs import Rejection
from rules.notices.state import is_notice_id

ORIGIN = Origin("test", "line 1")


def parceldesk(*arguments, **options):
    """The real command, in a process of its own."""
    command = [sys.executable, "-m", "parceldesk", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, check=False, **options)


class Depot:
    def __init__(self, runtime, clock):
        self.runtime, self.ledger, self.clock = runtime, runtime.ledger, clock

    def customer(self, customer_id="C1", **fields):
        known = {"name": "Ada Okafor", "phone": "+13125550142", "email": "ada@example.com", "sms_consent": True}
        self._import("customers", {"customer_id": customer_id, **known, **fields})

    def locker(self, locker_id="L1", **fields):
        usual = {"address": "5 Market Square", "zip_code": "60601", "operating_hours": "6AM-10PM"}
        room = {"capacity_status": "AVAILABLE", "max_package_size": "LARGE"}
        self._import("lockers", {"locker_id": locker_id, **usual, **room, **fields})

    def depot(self, depot_id="D1", **fields):
        usual = {"address": "2 Canal Road", "operating_hours": "8AM-6PM", "serves_zips": "60601"}
        self._import("depots", {"depot_id": depot_id, **usual, **fields})

    def describe(self, shipment_id="S1", **fields):
        self._import("shipments", {"shipment_id": shipment_id, **fields})

    def row(self, status, note="", shipment_id="S1", **fields):
        """A scan's fields, dated now."""
        return {
            "shipment_id": shipment_id,
            "timestamp": self.clock().isoformat(),
            "status_code": status,
            "status_description": note,
            "customer_id": "C1",
            "delivery_address": "14 Alder Way, Fairview, IL 60601",
            "package_type": "STANDARD",
            "package_size": "SMALL",
            **fields,
        }

    def take(self, *rows):
        """Take scans and leave any exception undecided."""
        intake = self.runtime.intake
        return intake.take_scans([(ORIGIN, intake.prepare(intake.read("scans", json.dumps(row)))) for row in rows])

    def advise(self):
        Worker(self.ledger, [self.runtime.advising]).drain()

    def scan(self, status, note="", shipment_id="S1", **fields):
        """Take one scan and decide it. Nothing is sent until `work`."""
        (taken,) = self.take(self.row(status, note, shipment_id, **fields))
        self.advise()
        return taken

    @cached_property
    def worker(self):
        return worker_for(self.runtime)

    def work(self):
        """Every job and chore that is due."""
        self.worker.drain()

    def state(self, shipment_id="S1"):
        """Of a shipment or a notice."""
        return self.ledger.notice(shipment_id) if is_notice_id(shipment_id) else self.ledger.shipment(shipment_id)

    def events(self, kind, shipment_id="S1"):
        return [entry.event for entry in self.ledger.history(shipment_id) if isinstance(entry.event, kind)]

    def rows(self, table):
        with self.ledger.reading() as connection:
            return connection.execute(select(table).order_by(*table.primary_key)).all()

    def projections(self):
        with self.ledger.reading() as connection:
            return projected_rows(connection)

    def _import(self, kind, fields):
        value = self.runtime.intake.read(kind, json.dumps(fields))
        assert not isinstance(value, Rejection), value.cause
        self.runtime.intake.take_reference(kind, [(ORIGIN, value)])
