"""Measure `consume` beside a bare Faust loop, then the time from a scan on Kafka to its decision on Kafka.

A real broker, PostgreSQL with durable commits, and no model.
"""

import argparse
import json
import statistics
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from benchmarks import feed
from benchmarks.rig import PATIENCE_SECONDS, Process, Rig, private_servers, until

_ROUTINE = {"PICKED_UP", "SCANNED", "IN_TRANSIT", "OUT_FOR_DELIVERY", "DELIVERED"}
# The wait counts against us. Without it the broker spends half a core on requests of a message or two.
_LINGER_MS = 25
_BUSY_SECONDS = "process_cpu_seconds_total"
_IDLE_SHARE = 0.25


class Figures(NamedTuple):
    bare_rate: float  # messages a second
    consume_rate: float
    offered_rate: float  # while latency was measured
    decisions: int
    p50_seconds: float
    p99_seconds: float

    @property
    def ratio(self) -> float:
        return self.consume_rate / self.bare_rate


def measure(scans: int = 200_000, seconds: float = 30) -> Figures:
    """Drain a backlog of `scans`, then offer half of that rate for `seconds`. It starts its own servers."""
    with private_servers() as (kafka, postgres, folder):
        with Rig(kafka.address, postgres.url, folder) as rig:
            bare_rate = _rate(rig, scans, module="benchmarks.bare_faust")
        with Rig(kafka.address, postgres.url, folder) as rig:
            rig.run("import", "customers", feed.write_csv(folder / "customers.csv", feed.customers(scans)))
            rig.run("import", "lockers", feed.write_csv(folder / "lockers.csv", feed.lockers()))
            consume_rate = _rate(rig, scans, "consume")
            worker = rig.start("worker")
            until(lambda: _is_idle(worker), "the worker to clear the backlog", seconds=900)
            offered_rate, waits = _latencies(rig, consume_rate / 2, seconds)
    percentiles = statistics.quantiles(waits, n=100, method="inclusive")
    return Figures(bare_rate, consume_rate, offered_rate, len(waits), percentiles[49], percentiles[98])


def _rate(rig: Rig, total: int, *arguments: str, module: str = "parceldesk") -> float:
    """From the first commit to the last but one, which leaves out start-up and the idle end of the last second."""
    rig.run("topics", "create")
    rig.send("scans", feed.scans(total, 1))
    process = rig.start(*arguments, module=module)
    seen: dict[int, float] = {}
    while total not in seen:
        if not process.is_running:
            raise RuntimeError(f"The consumer exited:\n{process.log}")
        seen.setdefault(rig.committed(), time.monotonic())
        time.sleep(0.05)
    commits = [(count, at) for count, at in seen.items() if 0 < count < total]
    if len(commits) < 2:
        raise RuntimeError("The backlog was gone too soon to time. Use more scans.")
    (first, began), (last, ended) = commits[0], commits[-1]
    return (last - first) / (ended - began)


def _is_idle(worker: Process) -> bool:
    """The backlog's scans are months old, so the worker also raises a stall for each parcel that is on its way."""
    time.sleep(0.5)
    before = worker.metrics()
    time.sleep(1)
    after = worker.metrics()
    has_jobs = any(after[f'parceldesk_jobs_due{{kind="{kind}"}}'] for kind in ("advise", "dispatch", "publish"))
    return not has_jobs and after[_BUSY_SECONDS] - before[_BUSY_SECONDS] < _IDLE_SHARE


def _latencies(rig: Rig, rate: float, seconds: float) -> tuple[float, list[float]]:
    """From when each exception was due to be sent until a reader has its decision."""
    count = int(rate * seconds)  # with few parcels on their way, so that exceptions come from the start
    rows = list(_ending_at_exceptions(feed.scans(count, 2, on_their_way=max(1, count // 100))))
    values = [json.dumps(row) for row in rows]
    due: dict[str, float] = {}
    with ThreadPoolExecutor(1) as pool:
        exceptions = {row["shipment_id"] for row in rows if row["status_code"] not in _ROUTINE}
        arrivals = pool.submit(_arrivals, rig, exceptions)
        producer, began = rig.producer(**{"linger.ms": _LINGER_MS}), time.monotonic() + 2
        for number, (row, value) in enumerate(zip(rows, values, strict=True)):
            at = began + number / rate
            if (early := at - time.monotonic()) > 0.005:
                time.sleep(early)
            producer.produce(rig.topic("scans"), value, row["shipment_id"])
            due[row["shipment_id"]] = at
        producer.flush(PATIENCE_SECONDS)
        offered_rate = len(rows) / (time.monotonic() - began)
        return offered_rate, [at - due[shipment_id] for shipment_id, at in arrivals.result().items()]


def _ending_at_exceptions(rows: Iterable[feed.Row]) -> Iterator[feed.Row]:
    """A delivery would overtake a slow decision, and so hide it from the figures."""
    troubled = set()
    for row in rows:
        if row["shipment_id"] not in troubled:
            yield row
        if row["status_code"] not in _ROUTINE:
            troubled.add(row["shipment_id"])


def _arrivals(rig: Rig, awaited: set[str]) -> dict[str, float]:
    arrived: dict[str, float] = {}
    with closing(rig.reader("decisions")) as reader:
        while len(arrived) < len(awaited):
            if (message := reader.poll(PATIENCE_SECONDS)) is None:
                raise TimeoutError(f"{len(awaited) - len(arrived)} exceptions were never decided.")
            if not message.error() and (shipment_id := message.key().decode()) in awaited:
                arrived.setdefault(shipment_id, time.monotonic())
    return arrived


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=200_000)
    parser.add_argument("--seconds", type=float, default=30)
    figures = measure(**vars(parser.parse_args()))
    print(f"Bare Faust: {figures.bare_rate:,.0f} messages a second")
    print(f"consume: {figures.consume_rate:,.0f} a second, {figures.ratio:.2f} of that (target: 0.6)")
    print(
        f"Scan to decision at {figures.offered_rate:,.0f} a second, over {figures.decisions:,} decisions: "
        f"median {figures.p50_seconds:.3f} s, 99th percentile {figures.p99_seconds:.3f} s (target: 0.3 s)"
    )


if __name__ == "__main__":
    main()
