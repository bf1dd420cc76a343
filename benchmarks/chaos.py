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
from typing import NamedTuple

from benchmarks import feed
from benchmarks.audit import Audit
from benchmarks.rig import Rig, private_servers, until
from ledger.core.database import Database
from scripts.services import Service
from tests.fakes.dispatch import FakeDispatch
from tests.fakes.smtp import FakeSmtp

SCANS_PER_SLOT = 1_500  # few enough slots that the lockers fill
PATIENCE_SECONDS = 900
CREW = ("worker", "consume", "worker", "consume")


class Fault(NamedTuple):
    name: str
    strike: Callable[[], None]
    is_ready: Callable[[], bool]  # whether what it strikes has got over the last one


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

    def wait_for(self, condition: Callable[[], bool], what: str) -> None:
        def is_met() -> bool:
            self.revive()
            time.sleep(0.1)  # so that asking does not become the load
            return condition()

        until(is_met, what, PATIENCE_SECONDS)

    def is_healthy(self, *places: int) -> bool:
        """By default, all of them."""
        return all(self._members[place].is_healthy() for place in places or range(len(CREW)))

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
    random, rows, slots = Random(seed), _rows(scans, seed), max(1, scans // SCANS_PER_SLOT)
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
        rig.send("lockers", [locker | {"free_slots": slots} for locker in islice(feed.lockers(), 2)])
        rig.send("customers", [customer | {"phone": ""} for customer in feed.customers(scans)])  # no quiet hours
        crew, audit = Crew(rig), Audit(rig, database)
        crew.wait_for(rig.is_consumed, "the reference data")

        faults = _faults(crew, kills, {"the broker": kafka, "PostgreSQL": postgres}, random)
        sent = rig.committed()
        for (name, strike, is_ready), share in zip(faults, _shares(rows, len(faults)), strict=True):
            crew.wait_for(is_ready, f"the processes to be ready for: {name}")
            # One in ten has no key, so that both consumers write to one shipment.
            rig.send("scans", [row if random.random() > 0.1 else json.dumps(row).encode() for row in share])
            sent += len(share)
            crew.wait_for(lambda: audit.jobs_due() > 0 or rig.is_consumed(), "the workers to have work")
            time.sleep(random.uniform(0, 0.3))
            say(f"{name}, with {sent - rig.committed():,} messages uncommitted and {audit.jobs_due():,} jobs due")
            strike()
        crew.wait_for(rig.is_consumed, "every scan to be consumed")
        crew.wait_for(lambda: not audit.jobs_due(), "every job to be finished")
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
            "No locker is overbooked": audit.overbooked(slots),
            "Every record is published, in order": audit.mispublished(),
            "rebuild matches": audit.changed_by_rebuild(),
            "Every process stops cleanly": unclean,
        }


def _rows(count: int, seed: int) -> list[feed.Row]:
    """Squeezed into the last few hours, so that messages are still worth sending, and into two lockers' zips."""
    rows, now = list(feed.scans(count, seed, on_their_way=count // 50)), datetime.now(UTC)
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
    """Kills go round the crew without waiting for each other's recovery. The rest fall anywhere among them."""
    faults = [
        Fault(f"SIGKILL to `{CREW[place]}`", partial(crew.kill, place), partial(crew.is_healthy, place))
        for place in islice(cycle(range(len(CREW))), kills)
    ]
    others = {f"SIGKILL to {name}": partial(_crash, server) for name, server in servers.items()}
    for name, strike in (others | {"A third consumer joins and leaves": crew.rebalance}).items():
        faults.insert(random.randint(0, len(faults)), Fault(name, strike, crew.is_healthy))
    return faults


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
