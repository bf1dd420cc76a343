"""Send scans through two consumers and two workers while killing and freezing them and the servers. Then audit.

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
from itertools import islice
from random import Random

from benchmarks import feed
from benchmarks.audit import Audit
from benchmarks.crew import Crew
from benchmarks.faults import Faults
from benchmarks.rig import Rig, private_servers
from ledger.core.database import Database
from tests.fakes.dispatch import FakeDispatch
from tests.fakes.smtp import FakeSmtp

SCANS_PER_SLOT = 1_500  # few enough slots that the lockers fill
LEAST_PATIENCE_SECONDS = 180
SLOWEST_RATE = 140  # scans a second


def chaos(
    scans: int, kills: int, seed: int, brokers: int = 3, say: Callable[[str], None] = print
) -> dict[str, list[str]]:
    """For each promise, what broke it."""
    random, rows, slots = Random(seed), _rows(scans, seed), max(1, scans // SCANS_PER_SLOT)
    with (
        private_servers(brokers) as (kafka, postgres, folder),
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
        crew, audit = Crew(rig, LEAST_PATIENCE_SECONDS + scans / SLOWEST_RATE), Audit(rig, database)
        crew.wait_for(rig.is_consumed, "the reference data")

        faults = Faults(rig, crew, audit, database, say).shuffled(kills, kafka, postgres, random)
        for fault, share in zip(faults, _shares(rows, len(faults)), strict=True):
            crew.wait_for(fault.is_ready, f"the processes to be ready for: {fault.name}")
            # One in ten has no key, so that both consumers write to one shipment.
            values = [row if random.random() > 0.1 else json.dumps(row).encode() for row in share]
            fault.strike(values)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=100_000)
    parser.add_argument("--kills", type=int, default=12, help="of consumers and workers")
    parser.add_argument("--brokers", type=int, choices=(1, 3), default=3)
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
