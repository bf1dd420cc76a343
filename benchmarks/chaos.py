"""Send scans through two consumers and two workers while killing them, the broker and the database. Then audit.

Everything runs on loopback, on servers of its own. Dispatch and the mail server are the tests' fakes.
"""

import argparse
import json
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle, islice
from random import Random

from benchmarks import feed
from benchmarks.audit import Audit
from benchmarks.rig import PATIENCE_SECONDS, Rig, private_servers, until
from ledger.database import Database
from scripts.services import Service
from tests.fakes.dispatch import FakeDispatch
from tests.fakes.smtp import FakeSmtp

SLOTS = 5
CREW = ("worker", "consume", "worker", "consume")

Fault = tuple[str, Callable[[], None]]


class Crew:
    """Two consumers and two workers under a restarter."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._members = [rig.start(command) for command in CREW]
        self.exits = 0  # that nobody asked for

    def revive(self) -> None:
        for place, member in enumerate(self._members):
            if not member.is_running:
                self.exits += 1
                self._members[place] = self._rig.start(CREW[place])

    def wait_for(self, condition: Callable[[], bool], what: str, seconds: float = PATIENCE_SECONDS) -> None:
        until(lambda: self.revive() or time.sleep(0.2) or condition(), what, seconds)

    def is_healthy(self) -> bool:
        return all(member.is_healthy() for member in self._members)

    def kill(self, place: int) -> None:
        self._members[place].stop(signal.SIGKILL)
        self._members[place] = self._rig.start(CREW[place])

    def rebalance(self) -> None:
        guest = self._rig.start("consume")
        self.wait_for(guest.is_healthy, "a third consumer to join")
        if guest.stop():
            raise RuntimeError(f"A consumer did not stop cleanly:\n{guest.log}")

    def stop(self) -> list[int]:
        return [member.stop() for member in self._members]


def chaos(scans: int, kills: int, seed: int, say: Callable[[str], None] = print) -> dict[str, list[str]]:
    """For each promise, what broke it."""
    random, rows = Random(seed), _rows(scans, seed)
    with (
        private_servers() as (kafka, postgres, folder),
        FakeDispatch() as dispatch,
        FakeSmtp() as smtp,
        Rig(kafka.address, postgres.url, folder) as rig,
        closing(Database(postgres.url)) as database,
    ):
        rig.settings |= dispatch.environment | smtp.environment
        rig.settings |= {"PARCELDESK_KAFKA_SESSION_SECONDS": "4", "PARCELDESK_SENDS_PER_MINUTE": "10000"}
        rig.run("topics", "create")
        rig.send("lockers", [locker | {"free_slots": SLOTS} for locker in islice(feed.lockers(), 2)])
        rig.send("customers", [customer | {"phone": ""} for customer in feed.customers(scans)])  # no quiet hours
        crew, audit = Crew(rig), Audit(rig, database)
        crew.wait_for(rig.is_consumed, "the reference data")

        faults = _faults(crew, kills, {"the broker": kafka, "PostgreSQL": postgres}, random)
        producer, sent = rig.producer(), rig.committed()
        for (name, strike), share in zip(faults, _shares(rows, len(faults)), strict=True):
            crew.wait_for(crew.is_healthy, "every process to be healthy")
            for row in share:  # one in ten has no key, so both consumers write to one shipment
                producer.produce(
                    rig.topic("scans"), json.dumps(row), row["shipment_id"] if random.random() > 0.1 else None
                )
            sent += len(share)
            time.sleep(random.uniform(0.2, 1.2))
            in_flight = sent - rig.committed()
            say(f"{name}, with {in_flight:,} messages uncommitted and {audit.jobs_due():,} jobs due")
            strike()
        crew.wait_for(lambda: not producer.flush(0) and rig.is_consumed(), "every scan to be consumed", 600)
        crew.wait_for(lambda: not audit.jobs_due(), "every job to be finished", 600)
        crew.wait_for(crew.is_healthy, "every process to be healthy")
        unclean = [f"exit {status}" for status in crew.stop() if status]

        say(f"Processes ended themselves {crew.exits} times. {audit.summary()}")
        say(f"Dispatch had {len(dispatch.posts):,} posts, and the mail server {len(smtp.emails):,} emails.")
        return {
            "No scan is lost": audit.differences_from_run(feed.write_csv(folder / "scans.csv", rows)),
            "Every exception is decided or overtaken": audit.undecided(),
            "No case, action or message is made twice": audit.made_twice(),
            "No email is sent twice": audit.emailed_twice(smtp.emails),
            "Dispatch has every accepted action": audit.not_dispatched(dispatch.keys),
            "No locker is overbooked": audit.overbooked(SLOTS),
            "Every record is published, in order": audit.mispublished(),
            "rebuild matches": audit.changed_by_rebuild(),
            "Every process stops cleanly": unclean,
        }


def _rows(count: int, seed: int) -> list[feed.Row]:
    """Squeezed into the last few hours, so that messages are still worth sending, and into two lockers' zips."""
    rows, now = list(feed.scans(count, seed)), datetime.now(UTC)
    last = datetime.fromisoformat(rows[-1]["timestamp"])
    squeeze = min(1, timedelta(hours=20) / (last - feed.START))
    for row in rows:
        row["timestamp"] = (now - (last - datetime.fromisoformat(row["timestamp"])) * squeeze).isoformat()
        row["zip_code"] = feed.ZIPS[int(row["shipment_id"], 16) % 2]
        row["attempt_number"] = row["attempt_number"] and "3"  # a third failed attempt wants a locker
    return rows


def _shares(rows: list[feed.Row], count: int) -> Iterator[list[feed.Row]]:
    return (rows[len(rows) * each // count : len(rows) * (each + 1) // count] for each in range(count))


def _faults(crew: Crew, kills: int, servers: dict[str, Service], random: Random) -> list[Fault]:
    places = islice(cycle(range(len(CREW))), kills)
    faults: list[Fault] = [(f"SIGKILL to `{CREW[place]}`", partial(crew.kill, place)) for place in places]
    faults += [(f"SIGKILL to {name}", partial(_crash, server)) for name, server in servers.items()]
    faults += [("A third consumer joins and leaves", crew.rebalance)]
    return random.sample(faults, len(faults))


def _crash(server: Service) -> None:
    server.kill()
    time.sleep(3)
    server.start()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=100_000)
    parser.add_argument("--kills", type=int, default=12, help="of consumers and workers")
    parser.add_argument("--seed", type=int, default=1)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped too
    began = time.monotonic()
    verdicts = chaos(
        **vars(parser.parse_args()), say=lambda text: print(f"{time.monotonic() - began:4.0f} s  {text}", flush=True)
    )
    for promise, breaches in verdicts.items():
        print(f"FAILED  {promise}: {len(breaches):,}, such as {breaches[:3]}" if breaches else f"ok      {promise}")
    sys.exit(any(verdicts.values()))


if __name__ == "__main__":
    main()
