"""How long the inbox's pages take on a large database, asked of the real `serve` over loopback.

A fiftieth of the database is made by the product, with four model calls recorded for every exception. SQL then
copies it under other ids. It has 20 merchants, 3 depots and 300 drivers, and all of it falls in the dashboard's default
week, which is the slowest case. For the search, shipments with no scans are then added, each with words of its own.

python -m benchmarks.inbox [--scans N] [--open-orders N] [--shipments N] [--requests N] [--db URL]
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from sqlalchemy import Column, ColumnElement, Table, func, insert, literal, select, true, union_all, update

from benchmarks import feed
from inbox.logins import Logins
from inbox.rendering import shipment_url, url
from ledger.access.accounts import Role
from ledger.core.bulk import write
from ledger.core.metadata import Mode
from ledger.core.rejections import Origin
from ledger.projections.shipments import TABLES
from ledger.queries.queue import Listed, QueueFilter, Tray, in_tray
from ledger.search import engines
from ledger.tables.log import Stream, events, scans
from ledger.tables.operations import jobs
from ledger.tables.personal import contacts, scan_texts, texts
from ledger.tables.projections import customers, shipments, tallies
from parceldesk.settings import load_settings
from parceldesk.wiring import Runtime, open_runtime
from rules.advice import Advice, DecidedBy, Move, Opinion
from rules.commands import RuleOnWorkOrder, TakeAdvice
from rules.search_words import contact_words, parcel_words
from rules.terms import Verdict

COPIES = 50

_ORIGIN = Origin("benchmark", "")
_STEPS = {"resolution": "proposed", "critic": "accept", "communication": "drafted", "communication_critic": "accept"}
_MOVES = (Move(step=step, verdict=end, model="any", tokens_in=600, cost=0.001) for step, end in _STEPS.items())
_ADVICE = Advice(DecidedBy.MODEL, Opinion(), tuple(_MOVES))
_MERCHANTS = 20
_COPIED = (
    events,
    scans,
    texts,
    scan_texts,
    contacts,
    customers,
    shipments,
    *(each for each in TABLES if each is not tallies),
)
_SHARED_IDS = ("locker_id", "merchant_id", "depot_id")
_SEARCHES = (
    *("ortiz", "fairview", "ada ortiz alder way", "14 alder way 60601-1234", "ortiz nobody", "orti fairv"),
    *("(201) 555-0142", "0142", "customer12@example.com", "C0000012", "nobodyatall"),
)


def measure(
    scan_count: int = 1_000_000,
    open_orders: int = 10_000,
    shipment_count: int = 1_000_000,
    requests: int = 200,
    db: str | None = None,
) -> dict[str, Any]:
    """`db` must be empty. Times are in milliseconds."""
    with TemporaryDirectory() as folder:
        db = db or str(Path(folder, "inbox.db"))
        with open_runtime(load_settings(db=db), Mode.REHEARSAL) as runtime:
            seed(runtime, scan_count, open_orders)
            _fill_the_search(runtime, shipment_count)
            orders, logins = _open_orders(runtime), Logins(runtime.ledger)
            size = {
                "scans": _count(runtime, scans),
                "shipments": _count(runtime, shipments),
                "open_orders": len(orders),
            }
            token = logins.link_for(logins.add("benchmark", Role.OPERATOR, None))
        with _serving(db) as address, httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
            client.get("/login", params={"token": token})
            return size | {page: _time(client, asked, requests) for page, asked in _addresses(orders).items()}


def seed(runtime: Runtime, scan_count: int, open_orders: int, copies: int = COPIES) -> None:
    """At least that many of each."""
    _make_a_share(runtime, -(-scan_count // copies), -(-open_orders // copies))
    prefixes = union_all(*(select(literal(f"{copy}-").label("prefix")) for copy in range(1, copies))).subquery()
    with runtime.ledger.database.writing() as connection:
        for table in _COPIED:
            columns = _renamed(table, prefixes.c.prefix)
            wanted = events.c.stream_kind != Stream.LOCKER if table is events else true()
            rows = select(*columns.values()).join_from(prefixes, table, wanted)
            connection.execute(insert(table).from_select(list(columns), rows))
        connection.execute(update(tallies).values(scans=tallies.c.scans * copies))
        connection.execute(jobs.delete())  # the advice that they ask for has been given


def _fill_the_search(runtime: Runtime, shipment_count: int) -> None:
    """The copies' entries are made here too, as they would take long to make from their texts."""
    people = list(feed.customers(shipment_count))
    contact = [contact_words(each["name"], each["phone"], each["email"]) for each in people]
    random, places = Random("search"), [row["delivery_address"] for row in feed.scans(50_000)]
    with runtime.ledger.database.writing() as connection:
        engines.remove_all(connection)
        known = list(connection.scalars(select(shipments.c.shipment_id)))
        added = [f"{random.getrandbits(64):016X}" for _ in range(shipment_count - len(known))]
        write(connection, shipments, [{"shipment_id": each, "version": 1} for each in added])
        ids = iter(added + known)
        while batch := list(islice(ids, 20_000)):
            entries = []
            for shipment_id in batch:
                who = random.randrange(len(people))
                words = (
                    parcel_words(shipment_id, None, people[who]["customer_id"], random.choice(places)) + contact[who]
                )
                entries.append({"shipment_id": shipment_id, "words": f" {' '.join(words)} "})
            engines.add(connection, entries)
        if not runtime.ledger.database.is_sqlite:
            connection.exec_driver_sql("ANALYZE")  # as autovacuum would have, long before it grew so large


def _make_a_share(runtime: Runtime, scan_count: int, open_orders: int) -> None:
    """Ordinary days, whose work orders a person has approved, and then a snowstorm that nobody has."""
    intake = runtime.intake
    for kind, rows in (("customers", feed.customers(scan_count)), ("lockers", feed.lockers())):
        intake.take_reference(kind, [(_ORIGIN, intake.read(kind, json.dumps(row))) for row in rows])
    rows = map(_with_its_ids, feed.scans(scan_count + 1_000, on_their_way=max(1, scan_count // 40)))
    batch: list[feed.Row] = []
    while _count(runtime, scans) < scan_count:  # an exact repeat is not stored
        batch = list(islice(rows, 200))
        _take(runtime, batch)
    runtime.ledger.apply(
        [RuleOnWorkOrder(each.shipment_id, "ada", each.revision, Verdict.APPROVED) for each in _open_orders(runtime)]
    )
    snow = {"status_code": "WEATHER_DELAY", "status_description": "Snow, road closed", "package_type": "PERISHABLE"}
    _take(runtime, [row | snow | {"shipment_id": f"SNOW{n:06}"} for n, row in zip(range(open_orders), cycle(batch))])


def _with_its_ids(row: feed.Row) -> feed.Row:
    """A driver works for one carrier from one depot, and carries every merchant's parcels."""
    number, carrier = int(row["shipment_id"], 16), row["carrier"]
    driver = f"driver of {carrier} {number // _MERCHANTS % 2}"
    return row | {"merchant_id": f"M{number % _MERCHANTS}", "depot_id": carrier[0], "driver_id": driver}


def _take(runtime: Runtime, rows: Iterable[feed.Row]) -> None:
    taken = runtime.intake.take_scans(
        [(_ORIGIN, runtime.intake.prepare(runtime.intake.read_scan(json.dumps(row)))) for row in rows]
    )
    runtime.ledger.apply(
        [TakeAdvice(each.shipment_id, each.decision_id, _ADVICE) for each in taken if each.decision_id]
    )


def _renamed(table: Table, prefix: ColumnElement[str]) -> dict[str, ColumnElement[Any]]:
    """Ids gain the prefix, in JSON too, so that the copy's log and projections agree."""

    def value(column: Column[Any]) -> ColumnElement[Any]:
        if column.name == "parcel":  # an array that starts with the customer
            with_customer = func.replace(column, '["', literal('["') + prefix)
            return func.replace(with_customer, '"driver', literal('"') + prefix + "driver")
        if column.name in ("data", "profile"):
            prefixed = func.replace(column, '_id":"', literal('_id":"') + prefix)
            for name in _SHARED_IDS:
                prefixed = func.replace(prefixed, literal(f'{name}":"') + prefix, f'{name}":"')
            return prefixed
        return prefix.concat(column) if column.name.endswith("_id") and column.name not in _SHARED_IDS else column

    return {column.name: value(column) for column in table.c if column is not events.c.position}


def _count(runtime: Runtime, table: Table) -> int:
    with runtime.ledger.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def _open_orders(runtime: Runtime) -> list[Listed]:
    with runtime.ledger.reading() as connection:
        trays = (Tray.DECISIONS, Tray.NOTICES)
        return [
            each for tray in trays for each in in_tray(connection, tray, QueueFilter(), runtime.ledger.clock(), 10**9)
        ]


def _addresses(orders: list[Listed]) -> dict[str, list[str]]:
    sieves = ("", "page=150", "tray=closed", "q=ortiz", "zip=606&carrier=Northline", "reason=perishable_unknown_delay")
    scopes = ("merchant=M7", "depot=N&by=driver", "carrier=northline&by=merchant", "reason=nobody_home&days=90")
    return {
        "queue": [f"/?{each}" for each in sieves],
        "case": [shipment_url(order.shipment_id) for order in Random(1).sample(orders, len(orders))],
        "dashboard": ["/dashboard", "/dashboard?days=90"],
        "filtered dashboard": [f"/dashboard?{each}" for each in scopes],
        "search": [url("/shipments", q=each) for each in _SEARCHES],
    }


def _time(client: httpx.Client, addresses: list[str], requests: int) -> dict[str, float]:
    taken = []
    for address in islice(cycle(addresses), requests):
        began = time.perf_counter()
        client.get(address).raise_for_status()
        taken.append(1000 * (time.perf_counter() - began))
    return {"median_ms": round(median(taken), 1), "p95_ms": round(quantiles(taken, n=20, method="inclusive")[-1], 1)}


@contextmanager
def _serving(db: str) -> Iterator[str]:
    command = [sys.executable, "-m", "parceldesk", "serve", "--rehearsal", "--port", "0", "--db", db]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[1] for line in server.stderr if (found := re.search(r" at (http://\S+)", line)))
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scans", dest="scan_count", type=int, default=1_000_000)
    parser.add_argument("--open-orders", type=int, default=10_000)
    parser.add_argument("--shipments", dest="shipment_count", type=int, default=1_000_000, help="for the search")
    parser.add_argument("--requests", type=int, default=200, help="for each page")
    parser.add_argument("--db", help="an empty database; by default, a temporary SQLite file")
    print(json.dumps(measure(**vars(parser.parse_args())), indent=2))
