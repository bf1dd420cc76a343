"""What the chaos run does to the processes and servers. Each fault sends its share of the scans, and strikes."""

import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from confluent_kafka import KafkaException

from benchmarks import feed
from benchmarks.audit import Audit
from benchmarks.crew import COMMANDS, Crew
from benchmarks.rig import Process, Rig
from ledger.core.database import Database
from scripts.services import KafkaCluster, Service
from streams.kafka.backlog import WELL_BEHIND

Share = Sequence[feed.Row | bytes]

_TRANSACTIONS = 10
_TRIES_TO_FREEZE = 20
_IS_WRITING = "SELECT count(*) FROM pg_stat_activity WHERE application_name = %s AND backend_xid IS NOT NULL"


class Fault(NamedTuple):
    name: str
    strike: Callable[[Share], None]
    is_ready: Callable[[], bool]  # whether what it strikes has got over the last one


class Faults:
    def __init__(self, rig: Rig, crew: Crew, audit: Audit, database: Database, say: Callable[[str], None]) -> None:
        self._rig, self._crew, self._audit, self._database, self._say = rig, crew, audit, database, say

    def shuffled(self, kills: int, kafka: KafkaCluster, postgres: Service, random: Random) -> list[Fault]:
        """Kills go round the crew without waiting for each other's recovery. The rest fall anywhere among them."""
        crew = self._crew

        def under_load(name: str, strike: Callable[[], None], *places: int) -> Fault:
            delay = random.uniform(0, 0.3)
            return Fault(name, partial(self._under_load, name, delay, strike), partial(crew.is_healthy, *places))

        faults = [
            under_load(f"SIGKILL to `{COMMANDS[place]}`", partial(crew.kill, place), place)
            for place in islice(cycle(range(len(COMMANDS))), kills)
        ]
        others = [
            under_load("SIGKILL to the broker that leads a partition", partial(self._kill_leader, kafka)),
            under_load("SIGKILL to PostgreSQL", partial(_crash, postgres)),
            under_load("A third consumer joins and leaves", crew.rebalance),
            Fault("Aborted transactions", self._abort_transactions, crew.is_healthy),
            Fault("A frozen worker", partial(self._freeze, COMMANDS.index("worker")), crew.is_healthy),
            Fault("A frozen consumer", partial(self._freeze, COMMANDS.index("consume")), crew.is_healthy),
        ]
        for fault in others:
            faults.insert(random.randint(0, len(faults)), fault)
        return faults

    def _under_load(self, name: str, delay: float, strike: Callable[[], None], share: Share) -> None:
        self._rig.send("scans", share)
        self._crew.wait_for(lambda: self._audit.jobs_due() > 0 or self._rig.is_consumed(), "the workers to have work")
        time.sleep(delay)
        self._say(f"{name}, with {self._audit.jobs_due():,} jobs due")
        strike()

    def _kill_leader(self, kafka: KafkaCluster) -> None:
        """It stays down until the others have taken over and every scan is consumed."""
        leader = kafka.nodes[self._rig.leader_of("scans")]
        if len(kafka.nodes) == 1:
            _crash(leader)
            return
        leader.kill()
        self._crew.wait_for(self._rig.is_consumed, "the scans to be consumed from the other brokers")
        leader.start()

        def has_caught_up() -> bool:
            with suppress(KafkaException):
                return self._rig.in_sync("scans") == len(kafka.nodes)
            return False

        self._crew.wait_for(has_caught_up, "the broker to catch up")

    def _abort_transactions(self, share: Share) -> None:
        """An aborted scan that was stored would be one more than `run` has, and so fail the audit."""
        aborted = [row | {"shipment_id": f"ABORTED-{row['shipment_id']}"} for row in feed.scans(2 * WELL_BEHIND)]
        self._rig.send_in_transactions("scans", _in_parts(share, _TRANSACTIONS), aborted)
        self._say(f"{_TRANSACTIONS} transactions, each followed by {len(aborted):,} aborted scans")
        self._crew.wait_for(self._rig.is_consumed, "the offsets to pass the aborted scans")

    def _freeze(self, place: int, share: Share) -> None:
        """It stays frozen until the others have done all of the work, that which it had begun included."""
        process = self._crew.members[place]
        parts = _in_parts(share, _TRIES_TO_FREEZE)
        # A repeat is work for a consumer too, and a worker has its heartbeat, so there is always another chance.
        for tries, part in enumerate(cycle(parts), start=1):
            self._rig.send("scans", part)
            if self._caught_writing(process):
                break
            if tries > 10 * _TRIES_TO_FREEZE:
                raise TimeoutError(f"`{COMMANDS[place]}` was never caught in a transaction.")
        try:
            began = time.monotonic()
            self._rig.send("scans", [value for part in parts[tries:] for value in part])
            self._crew.wait_for(self._rig.is_consumed, "the scans to be consumed meanwhile")
            consumed = time.monotonic() - began
            self._crew.wait_for(lambda: not self._audit.jobs_due(), "the jobs to be finished meanwhile")
            self._crew.wait_for(lambda: not self._is_writing(process), "its transaction to be ended")
            self._say(f"SIGSTOP to `{COMMANDS[place]}` in a transaction; the scans were in after {consumed:.0f} s")
        finally:
            process.popen.send_signal(signal.SIGCONT)

    def _caught_writing(self, process: Process) -> bool:
        deadline = time.monotonic() + 0.5
        while time.monotonic() < deadline:
            if self._is_writing(process):
                process.popen.send_signal(signal.SIGSTOP)
                time.sleep(0.2)  # a commit may have been on its way
                if self._is_writing(process):
                    return True
                process.popen.send_signal(signal.SIGCONT)
        return False

    def _is_writing(self, process: Process) -> bool:
        with self._database.reading() as connection:
            return bool(connection.exec_driver_sql(_IS_WRITING, (process.name,)).scalar())


def _in_parts(share: Share, count: int) -> list[Share]:
    return [share[len(share) * each // count : len(share) * (each + 1) // count] for each in range(count)]


def _crash(server: Service) -> None:
    server.kill()
    time.sleep(3)
    server.start()
