"""Parceldesk's real processes around a broker and a database, driven and watched by a Kafka client that is not ours."""

import json
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, OffsetSpec

from benchmarks.environment import ROOT, only_settings
from scripts.services import KafkaCluster, Postgres, wait_until

PATIENCE_SECONDS = 120

Values = Iterable[Mapping[str, Any] | bytes | None]


def until(condition: Callable[[], object], what: str, seconds: float = PATIENCE_SECONDS) -> None:
    if not wait_until(lambda: bool(condition()), seconds):
        raise TimeoutError(f"Waited {seconds:.0f} s for {what}.")


@contextmanager
def private_servers(brokers: int = 1) -> Iterator[tuple[KafkaCluster, Postgres, Path]]:
    with TemporaryDirectory(prefix="parceldesk-") as name:
        folder = Path(name)
        with Postgres(folder / "postgres") as postgres, KafkaCluster(folder / "kafka", brokers) as kafka:
            yield kafka, postgres, folder


class Process:
    def __init__(self, command: list[str], env: Mapping[str, str], log: Path) -> None:
        self.name = log.stem  # PostgreSQL shows it as the application's name
        self._log = log
        with log.open("wb") as out:
            self.popen = subprocess.Popen(
                command, env={**env, "PGAPPNAME": self.name}, cwd=log.parent, stdout=out, stderr=out
            )

    @property
    def log(self) -> str:
        return self._log.read_text()

    @property
    def is_running(self) -> bool:
        return self.popen.poll() is None

    def get(self, path: str) -> tuple[int, str]:
        """From its monitoring port."""
        until(lambda: self._url() or not self.is_running, "a process to start")
        try:
            with build_opener(ProxyHandler({})).open(f"{self._url()}{path}", timeout=30) as answer:
                return answer.status, answer.read().decode()
        except HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def is_healthy(self) -> bool:
        with suppress(OSError):
            return bool(self._url()) and self.get("/healthz")[0] == 200
        return False

    def metrics(self) -> dict[str, float]:
        """By name and labels, as the page writes them."""
        samples = (line.rpartition(" ") for line in self.get("/metrics")[1].splitlines() if not line.startswith("#"))
        return {name: float(value) for name, _, value in samples}

    def stop(self, number: signal.Signals = signal.SIGTERM) -> int:
        self.popen.send_signal(number)
        return self.popen.wait(PATIENCE_SECONDS)

    def _url(self) -> str | None:
        return found[1] if (found := re.search(r"metrics at (http://[0-9.:]+)", self.log)) else None


class Rig:
    """Its topics and group are its own, so rigs can share a broker. It passes on none of the caller's settings."""

    def __init__(self, brokers: str, db: str, folder: Path) -> None:
        self.name, self.db, self.folder = f"rig-{uuid4().hex[:12]}", db, folder
        self.settings = {
            "PARCELDESK_DB": db,
            "PARCELDESK_KAFKA_BROKERS": brokers,
            "PARCELDESK_KAFKA_TOPIC_PREFIX": self.name,
            "PARCELDESK_KAFKA_GROUP": self.name,
        }
        self._client = {"bootstrap.servers": brokers, "log_level": 0}
        self._admin = AdminClient(self._client)
        # It never joins. librdkafka's admin client could ask the same, but segfaults while the coordinator is away.
        self._onlooker = Consumer(self._client | {"group.id": self.name, "enable.auto.commit": False})
        self._processes: list[Process] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        for process in self._processes:
            process.stop(signal.SIGKILL)
            if isinstance(error, Exception):
                error.add_note(f"The end of one process's log:\n{process.log[-1500:]}")
        self._onlooker.close()
        del self._admin  # which has no close, and keeps reconnecting while it lives

    def topic(self, topic: str) -> str:
        return f"{self.name}.{topic}"

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-m", "parceldesk", *map(str, arguments)]
        done = subprocess.run(command, env=self._env(), cwd=self.folder, capture_output=True, text=True, timeout=900)
        if check and done.returncode:
            raise RuntimeError(f"parceldesk {arguments[0]} exited {done.returncode}: {done.stderr}")
        return done

    def start(self, *arguments: str, module: str = "parceldesk") -> Process:
        log = self.folder / f"{self.name}-{len(self._processes)}.log"
        self._processes.append(Process([sys.executable, "-m", module, *arguments], self._env(), log))
        return self._processes[-1]

    def producer(self, **options: Any) -> Producer:
        return Producer(self._client | {"enable.idempotence": True, "queue.buffering.max.messages": 0} | options)

    def send(self, topic: str, values: Values, **options: Any) -> None:
        """Rows are keyed by shipment, where they name one."""
        self._produce(self.producer(**options), topic, values)

    def send_in_transactions(self, topic: str, kept: Iterable[Values], aborted: Values) -> None:
        """Each of `kept` is a transaction. After each, `aborted` is written in another, which is then aborted."""
        producer = self.producer(**{"transactional.id": self.name})
        producer.init_transactions(PATIENCE_SECONDS)
        for values in kept:
            for batch, end in ((values, producer.commit_transaction), (aborted, producer.abort_transaction)):
                producer.begin_transaction()
                self._produce(producer, topic, batch)
                end(PATIENCE_SECONDS)

    def leader_of(self, topic: str) -> int:
        """The node that leads its first partition, or -1 while none does."""
        name = self.topic(topic)
        return int(self._admin.list_topics(name, timeout=30).topics[name].partitions[0].leader)

    def in_sync(self, topic: str) -> int:
        """The fewest replicas that any of its partitions has in sync."""
        name = self.topic(topic)
        partitions = self._admin.list_topics(name, timeout=30).topics[name].partitions.values()
        return min(len(partition.isrs) for partition in partitions)

    def reader(self, topic: str) -> Consumer:
        reader = Consumer(
            self._client
            | {"group.id": "unused", "enable.auto.commit": False, "enable.partition.eof": True, "fetch.wait.max.ms": 50}
        )
        reader.assign([TopicPartition(each.topic, each.partition, 0) for each in self._partitions(topic)])
        return reader

    def read(self, topic: str) -> list[Any]:
        """Every message so far, each partition's in order."""
        messages, unfinished = [], {each.partition for each in self._partitions(topic)}
        with closing(self.reader(topic)) as reader:
            while unfinished:
                if (message := reader.poll(PATIENCE_SECONDS)) is None:
                    raise TimeoutError(f"The end of {topic} was never reached.")
                if not message.error():
                    messages.append(message)
                elif message.error().code() == KafkaError._PARTITION_EOF:
                    unfinished.discard(message.partition())
        return messages

    def records(self, topic: str) -> list[dict[str, Any]]:
        return [json.loads(message.value()) for message in self.read(topic)]

    def committed(self) -> int:
        """How many messages the group has committed, of all topics."""
        return sum(max(0, each.offset) for each in self._onlooker.committed(self._incoming, timeout=30))

    def is_consumed(self) -> bool:
        with suppress(KafkaException):  # the broker may be on its way back
            ends = self._admin.list_offsets(dict.fromkeys(self._incoming, OffsetSpec.latest()), request_timeout=30)
            return sum(end.result().offset for end in ends.values()) == self.committed()
        return False

    def _produce(self, producer: Producer, topic: str, values: Values) -> None:
        for value in values:
            row = value if isinstance(value, Mapping) else {}
            producer.produce(self.topic(topic), json.dumps(row) if row else value, row.get("shipment_id"))
        if producer.flush(PATIENCE_SECONDS):
            raise TimeoutError("The broker did not take every message.")

    @cached_property
    def _incoming(self) -> list[TopicPartition]:
        return self._partitions("scans", "customers", "lockers", "shipments")

    def _partitions(self, *topics: str) -> list[TopicPartition]:
        known = (self._admin.list_topics(self.topic(topic), timeout=30).topics for topic in topics)
        return [TopicPartition(name, number) for each in known for name in each for number in each[name].partitions]

    def _env(self) -> dict[str, str]:
        return only_settings({"PYTHONPATH": str(ROOT)} | self.settings)
