"""Kill workers while they send, with Twilio's fake dropping connections, and then count what each customer got."""

import argparse
import json
import multiprocessing
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, NamedTuple, Self

from benchmarks.environment import OUR_SETTINGS
from ledger.core import jobs
from ledger.core.metadata import Mode
from ledger.core.rejections import Origin
from ledger.core.store import Ledger
from ledger.messaging import outbox
from parceldesk.jobs.roster import worker_for
from parceldesk.settings import load_settings
from parceldesk.wiring import Runtime, open_runtime
from rules.cases.react import JobKind
from rules.cases.state import Shipment
from rules.terms import MessageStatus
from scripts.services import Postgres
from tests.depot import Depot
from tests.fakes.clock import TUESDAY
from tests.fakes.smtp import FakeSmtp
from tests.fakes.twilio import FakeTwilio

WORKERS = 2
SHARE_DROPPED = 0.2
PATIENCE_SECONDS = 200  # with no message moving

_UNFINISHED = {MessageStatus.DRAFTED, MessageStatus.QUEUED, MessageStatus.SENDING, MessageStatus.UNKNOWN}
_SCANS = (("ATTEMPTED", "Nobody home"), ("ADDRESS_ISSUE", "Address not found"))

# Forked from a process that has done the imports, a worker is back at work before the next kill.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["parceldesk.jobs.roster", "parceldesk.wiring", "twilio.rest.api.v2010"])


class Figures(NamedTuple):
    messages: int
    kills: int
    connections_dropped: int
    sent_by_text: int
    sent_by_email: int
    dropped_with_a_reason: int
    before_a_person: int
    # Each of these breaks a promise.
    texted_twice: int
    recorded_as_texted_and_was_not: int
    unaccounted_for: int

    @property
    def breaches(self) -> int:
        return self.texted_twice + self.recorded_as_texted_and_was_not + self.unaccounted_for


class SharedClock:
    """It stands still until it is moved, so that leases and half-hour searches can run out at once."""

    def __init__(self) -> None:
        self._seconds = _processes.RawValue("d", TUESDAY.timestamp())

    def __call__(self) -> datetime:
        return datetime.fromtimestamp(self._seconds.value, UTC)

    def advance(self, seconds: float) -> None:
        self._seconds.value += seconds


class Crew:
    """Real workers, each in a process of its own."""

    def __init__(self, start: Callable[[], Any], random: Random) -> None:
        self.kills, self._start, self._random, self._lock = 0, start, random, Lock()

    def __enter__(self) -> Self:
        self._workers = [self._start() for _ in range(WORKERS)]
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            while self._workers:
                _kill(self._workers.pop())

    def kill_one(self, *_: object) -> None:
        with self._lock:
            if self._workers:
                _kill(self._workers.pop(self._random.randrange(WORKERS)))
                self._workers.append(self._start())
                self.kills += 1


def measure(folder: Path, db: str | None = None, messages: int = 1_000, kills: int = 25, seed: int = 1) -> Figures:
    db, clock, random = db or str(folder / "chaos.db"), SharedClock(), Random(seed)
    with (
        open_runtime(load_settings(db=db), Mode.LIVE, clock=clock) as runtime,
        FakeTwilio(clock) as twilio,
        FakeSmtp() as smtp,
    ):
        ids = _queue_messages(runtime, clock, messages)
        settings = {**twilio.environment, **smtp.environment, "PARCELDESK_SENDS_PER_MINUTE": "1000000"}
        with Crew(lambda: _start(folder, db, settings, clock), random) as crew:
            mishaps: list[object] = ["drop" if random.random() < SHARE_DROPPED else None for _ in ids]
            # Each kill comes once Twilio has a text and before it answers. The worker's other sends are at any stage.
            for place in random.sample(range(messages * 3 // 4), kills):
                mishaps[place] = crew.kill_one
            twilio.mishaps.extend(mishaps)
            _until_settled(runtime.ledger, clock)
        dropped = mishaps.count("drop") - twilio.mishaps.count("drop")
        states = [dossier.state for dossier in runtime.ledger.dossiers(ids).values()]
        return Figures(messages, crew.kills, dropped, *_audit(states, twilio))


def _queue_messages(runtime: Runtime, clock: SharedClock, count: int) -> list[str]:
    """One parcel for each customer. Half of them have no email to fall back on."""
    depot, ids = Depot(runtime, clock), [f"{number:04}" for number in range(count)]
    customers = [
        {"customer_id": each, "phone": _phone(each), "sms_consent": True, "email": f"{each}@example.com" * (n % 2)}
        for n, each in enumerate(ids)
    ]
    rows = [
        (Origin("chaos", each["customer_id"]), runtime.intake.read("customers", json.dumps(each))) for each in customers
    ]
    runtime.intake.take_reference("customers", rows)
    depot.take(*(depot.row(*_SCANS[n // 2 % 2], each, customer_id=each) for n, each in enumerate(ids)))
    depot.advise()
    return ids


def _phone(shipment_id: str) -> str:
    return f"+1312555{shipment_id}"


def _start(*arguments: object) -> Any:
    process = _processes.Process(target=_work, args=arguments, daemon=True)
    process.start()
    return process


def _kill(process: Any) -> None:
    process.kill()
    process.join()


def _work(folder: Path, db: str, settings: Mapping[str, str], clock: SharedClock) -> None:
    os.chdir(folder)  # away from any .env
    for name in [name for name in os.environ if name.startswith(OUR_SETTINGS)]:
        del os.environ[name]
    os.environ.update(settings)
    with open_runtime(load_settings(db=db), Mode.LIVE, clock=clock) as runtime, worker_for(runtime).running():
        multiprocessing.parent_process().join()


def _until_settled(ledger: Ledger, clock: SharedClock) -> None:
    """Time jumps whenever no job is waiting, so leases also run out under workers that are still alive."""
    counts, moved_at = {}, time.monotonic()
    while time.monotonic() < moved_at + PATIENCE_SECONDS:
        with ledger.reading() as connection:
            if (latest := outbox.messages_by_status(connection)) != counts:
                counts, moved_at = latest, time.monotonic()
            if _UNFINISHED.isdisjoint(counts):
                return
            if not jobs.kinds_due(connection, (JobKind.DISPATCH, JobKind.SEND, JobKind.RECONCILE), clock()):
                clock.advance(120)
        time.sleep(0.2)


def _audit(states: list[Shipment], twilio: FakeTwilio) -> tuple[int, ...]:
    texts, endings = Counter(each["to"] for each in twilio.messages), Counter(map(_ending, states))
    untexted = [state for state in states if _ending(state) == "SMS" and not texts[_phone(state.shipment_id)]]
    twice = sum(count > 1 for count in texts.values())
    return *(endings[each] for each in ("SMS", "EMAIL", "dropped", "person")), twice, len(untexted), endings[None]


def _ending(state: Shipment) -> str | None:
    (message,) = state.messages.values()
    if message.status is MessageStatus.SENT:
        return message.channel
    if message.status is MessageStatus.DROPPED and message.reason:
        return "dropped"
    return "person" if state.open_order and message.status not in _UNFINISHED else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000, help="up to 10,000")
    parser.add_argument("--kills", type=int, default=25)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="start a PostgreSQL server in place of SQLite")
    options = parser.parse_args()
    with TemporaryDirectory(prefix="parceldesk-") as name, ExitStack() as servers:
        db = servers.enter_context(Postgres(Path(name, "postgres"))).url if options.postgres else None
        figures = measure(Path(name), db, options.messages, options.kills, options.seed)
    for what, count in figures._asdict().items():
        print(f"{count:>6,}  {what.replace('_', ' ')}")
    sys.exit(bool(figures.breaches))


if __name__ == "__main__":
    main()
