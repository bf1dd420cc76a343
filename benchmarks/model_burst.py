"""Many exceptions at once, for a real worker and a scripted model that takes its time, while other scans arrive.

python -m benchmarks.model_burst [--exceptions 2000] [--delay 1] [--concurrency 64] [--scans 30000] [--db URL]
"""

import argparse
import json
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sqlalchemy import select

from benchmarks import feed
from benchmarks.environment import only_settings
from ledger.core import jobs
from ledger.core.metadata import Mode
from ledger.core.rejections import Origin
from ledger.tables.projections import decisions
from parceldesk.settings import load_settings
from parceldesk.wiring import Runtime, open_runtime
from playbook.vocabulary import EXCEPTION_STATUSES, Priority
from rules.advice import DecidedBy
from rules.cases.react import JobKind
from tests.fakes.agents import sensible
from tests.fakes.openai import FakeOpenAI

BATCH_ROWS = 1_000


class Figures(NamedTuple):
    exceptions: int
    by_model: int
    calls: int
    most_at_once: int
    seconds: float  # from the commit of the scans to that of the last decision
    floor_seconds: float  # calls x delay / concurrency
    p1: int
    last_p1_place: int  # in the order that the model was first asked about each case
    intake_alone: float  # scans a second: the mean of before the burst and after it
    intake_during: float

    @property
    def ratio(self) -> float:
        return self.seconds / self.floor_seconds

    @property
    def intake_slowed_by(self) -> float:
        return 1 - self.intake_during / self.intake_alone


def measure(
    exceptions: int = 2_000, delay: float = 1, concurrency: int = 64, scans: int = 30_000, db: str | None = None
) -> Figures:
    """`db` is an empty database; with none, a new SQLite file."""
    warm_up, *burst = _exceptions(exceptions + 1)
    with TemporaryDirectory() as folder, _model(delay) as model:
        db = db or str(Path(folder, "desk.db"))
        env = only_settings(model.recv() | {"PARCELDESK_MODEL_CONCURRENCY": str(concurrency)})
        with open_runtime(load_settings(db=db), Mode.REHEARSAL) as runtime, _worker(db, folder, env) as worker:
            _take(runtime, [warm_up])
            _await_decisions(runtime, worker)
            before, meanwhile, after = (_routine(scans, seed) for seed in (2, 3, 4))
            alone = _intake_rate(runtime, before)
            _asked(model)
            _take(runtime, burst)
            began = runtime.ledger.clock()
            during = _intake_rate(runtime, meanwhile)
            _await_decisions(runtime, worker)
            calls, most_at_once, notes = _asked(model)
            alone = (alone + _intake_rate(runtime, after)) / 2
            decided = _decided(runtime, burst)
    places = {note.rpartition(" ")[2]: place for place, note in enumerate(dict.fromkeys(notes), 1)}
    urgent = [places.get(each.ref, 0) for each in decided if each.priority == Priority.P1]
    return Figures(
        exceptions=len(decided),
        by_model=sum(each.by == DecidedBy.MODEL for each in decided),
        calls=calls,
        most_at_once=most_at_once,
        seconds=(max(each.at for each in decided) - began).total_seconds(),
        floor_seconds=calls * delay / concurrency,
        p1=len(urgent),
        last_p1_place=max(urgent, default=0),
        intake_alone=alone,
        intake_during=during,
    )


class _Decided(NamedTuple):
    ref: str  # the number that ends its note
    priority: str
    by: str
    at: datetime


def _decided(runtime: Runtime, burst: Sequence[feed.Row]) -> list[_Decided]:
    refs = {row["shipment_id"]: row["status_description"].rpartition(" ")[2] for row in burst}
    with runtime.ledger.reading() as connection:
        rows = [row for row in connection.execute(select(decisions)) if row.shipment_id in refs]
    return [_Decided(refs[row.shipment_id], row.priority, row.decided_by, row.recorded_at) for row in rows]


def _exceptions(count: int) -> list[feed.Row]:
    scans = feed.scans(100 * count + 1_000, on_their_way=count)
    rows = (row for row in scans if row["status_code"] in EXCEPTION_STATUSES)
    return list(islice({row["shipment_id"]: row for row in rows}.values(), count))


def _routine(count: int, seed: int) -> list[feed.Row]:
    return [row for row in feed.scans(count, seed) if row["status_code"] not in EXCEPTION_STATUSES]


def _take(runtime: Runtime, rows: Sequence[feed.Row]) -> None:
    origin = Origin("benchmark", "")
    runtime.intake.take_scans(
        [(origin, runtime.intake.prepare(runtime.intake.read_scan(json.dumps(row)))) for row in rows]
    )


def _intake_rate(runtime: Runtime, rows: Sequence[feed.Row]) -> float:
    started = time.monotonic()
    for start in range(0, len(rows), BATCH_ROWS):
        _take(runtime, rows[start : start + BATCH_ROWS])
    return len(rows) / (time.monotonic() - started)


def _await_decisions(runtime: Runtime, worker: subprocess.Popen[bytes]) -> None:
    while worker.poll() is None:
        with runtime.ledger.reading() as connection:
            if all(depth.kind != JobKind.ADVISE for depth in jobs.depths(connection, runtime.ledger.clock())):
                return
        time.sleep(0.5)
    raise RuntimeError("The worker stopped.")


@contextmanager
def _worker(db: str, folder: str, env: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    command = [sys.executable, "-m", "parceldesk", "worker", "--rehearsal", "--db", db]
    with subprocess.Popen(command, cwd=folder, env=env) as worker:
        try:
            yield worker
        finally:
            worker.terminate()


@contextmanager
def _model(delay: float) -> Iterator[Connection]:
    """In a process of its own, so that it shares no interpreter with what is being timed."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, delay), daemon=True)
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        process.terminate()
        process.join()
        ours.close()


def _serve(pipe: Connection, delay: float) -> None:
    with FakeOpenAI(sensible, delay) as server:
        pipe.send(server.env)
        while pipe.recv():
            notes = [request.data["note"] for request in server.asked("resolution")]
            pipe.send((len(server.requests), server.most_at_once, notes))
            server.requests.clear()


def _asked(model: Connection) -> tuple[int, int, list[str]]:
    """The calls since it was last asked, the most at once, and each note in the order that it was sent."""
    model.send(True)
    calls, most_at_once, notes = model.recv()
    return calls, most_at_once, notes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exceptions", type=int, default=2_000)
    parser.add_argument("--delay", type=float, default=1, help="seconds that the model takes over a call")
    parser.add_argument("--concurrency", type=int, default=64)
    parser.add_argument("--scans", type=int, default=30_000, help="taken before the burst, during it and after it")
    parser.add_argument("--db", help="an empty database; the default is a new SQLite file")
    figures = measure(**vars(parser.parse_args()))
    print(
        f"{figures.exceptions:,} exceptions, {figures.by_model:,} decided by the models in {figures.calls:,} calls, "
        f"at most {figures.most_at_once} at once"
    )
    print(
        f"{figures.seconds:.1f} s, {figures.ratio:.2f} times the floor of {figures.floor_seconds:.1f} s (target: 1.3)"
    )
    print(f"The last of {figures.p1} P1 cases was started in place {figures.last_p1_place}")
    print(
        f"Intake: {figures.intake_alone:,.0f} scans a second alone and {figures.intake_during:,.0f} during the burst, "
        f"{figures.intake_slowed_by:.0%} slower (target: 20%)"
    )


if __name__ == "__main__":
    main()
