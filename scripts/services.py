#!/usr/bin/env python3
"""Apache Kafka and PostgreSQL for development. Both listen on 127.0.0.1 only and ask for no password.

Run this file for the checkout's shared pair, or import `Kafka` and `Postgres` for private ones.
"""

import argparse
import fcntl
import hashlib
import os
import pwd
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

HOST = "127.0.0.1"
POM = Path(__file__).resolve().with_name("kafka.pom.xml")
STATE = POM.parents[1] / ".services"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "parceldesk"

Command = Sequence[str | Path]


class ServiceError(Exception):
    """A server could not be installed, started or stopped."""


def is_free(port: int) -> bool:
    with socket.socket() as probe, suppress(OSError):
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((HOST, port))
        return True
    return False


def free_port() -> int:
    """Below the ephemeral range, where a reconnecting client could take the port while its server restarts."""
    return next(filter(is_free, random.SystemRandom().sample(range(20_000, 32_000), 200)))


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return met


def answers(url: str) -> bool:
    with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=30):
        return True
    return False


def run(command: Command, **options: Any) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=900, **options)
    if done.returncode:
        raise ServiceError(f"{Path(command[0]).name} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return str(done.stdout)


class Service(ABC):
    """A server whose data, port, pid and log live in one folder, so a later process can find and stop it."""

    stop_signal = signal.SIGTERM

    def __init__(self, folder: str | Path, port: int | None = None) -> None:
        self.folder = Path(folder).resolve()
        self.log, self._pid_file, self._port_file = (self.folder / name for name in ("log", "pid", "port"))
        self.port = port or (int(self._port_file.read_text()) if self._port_file.exists() else free_port())
        self._process: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def missing(self) -> str | None:
        """What this machine lacks and how to get it, or None."""

    @abstractmethod
    def _prepare(self) -> Command:
        """Set up the folder and return the server's command line."""

    @abstractmethod
    def _is_ready(self, log: bytes) -> bool:
        """Whether the server takes clients yet, given what it has logged since it was started."""

    @property
    def address(self) -> str:
        return f"{HOST}:{self.port}"

    @property
    def running(self) -> bool:
        """The server inherits a lock on its pid file, so a pid that was reused is never taken for ours."""
        try:
            with self._pid_file.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False

    def start(self) -> None:
        if self.running:
            return
        if lack := self.missing():
            raise ServiceError(lack)
        if not is_free(self.port):
            raise ServiceError(f"Another program is listening on {self.address}.")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._port_file.write_text(str(self.port))
        try:
            self._await_ready(self._spawn(self._prepare()))
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        if not self._end(self.stop_signal):
            self.kill()

    def kill(self) -> None:
        """A crash: the next start has to recover."""
        if not self._end(signal.SIGKILL):
            raise ServiceError(f"The server in {self.folder} is still running after SIGKILL.")

    def restart(self) -> None:
        self.stop()
        self.start()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Stop the server and delete its data. The log stays."""
        self.stop()
        data = self.folder / "data"
        shutil.rmtree(data.resolve(), ignore_errors=True)
        data.unlink(missing_ok=True)

    def _account(self) -> dict[str, Any]:
        """Subprocess options that say whom the server runs as."""
        return {}

    def _spawn(self, command: Command) -> int:
        """Returns where this run's lines begin in the log."""
        with self.log.open("ab") as log, self._pid_file.open("w") as pid_file:
            fcntl.flock(pid_file, fcntl.LOCK_EX)
            offset = log.tell()
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self._process = subprocess.Popen(
                command, pass_fds=[pid_file.fileno()], start_new_session=True, **streams, **self._account()
            )
            pid_file.write(str(self._process.pid))
        return offset

    def _await_ready(self, offset: int) -> None:
        def ready() -> bool:
            return self._is_ready(self.log.read_bytes()[offset:])

        wait_until(lambda: ready() or not self.running, seconds=180)
        if not ready():
            tail = self.log.read_bytes()[offset:][-3000:].decode(errors="replace")
            raise ServiceError(f"{type(self).__name__} did not start. The end of {self.log}:\n{tail}")

    def _end(self, number: signal.Signals) -> bool:
        if self.running:
            with suppress(ProcessLookupError):
                os.kill(int(self._pid_file.read_text()), number)
        ended = wait_until(lambda: not self.running, seconds=60)
        if ended and self._process:
            self._process.wait()
        return ended


class Postgres(Service):
    """`durable=False` turns fsync off: the data then survives a killed server but not a power cut."""

    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    def __init__(self, folder: str | Path, port: int | None = None, *, durable: bool = True) -> None:
        super().__init__(folder, port)
        self.durable = durable

    @property
    def url(self) -> str:
        return f"postgresql://parceldesk@{self.address}/postgres"

    def missing(self) -> str | None:
        return None if self._program("initdb") else "PostgreSQL is not installed (apt-get install postgresql)."

    def _prepare(self) -> Command:
        data = self._data_folder()
        if not (data / "PG_VERSION").exists():
            options = ["--username=parceldesk", "--auth=trust", "--encoding=UTF8", "--no-locale"]
            run([self._program("initdb"), *options, *([] if self.durable else ["--no-sync"]), data], **self._account())
        (data / "postmaster.pid").unlink(missing_ok=True)  # left by a kill, and its pid may be in use again
        settings = [f"--listen_addresses={HOST}", f"--port={self.port}", "--unix_socket_directories="]
        return [self._program("postgres"), "-D", data, *settings, "--max_connections=200", f"--fsync={self.durable}"]

    def _is_ready(self, log: bytes) -> bool:
        return b"database system is ready to accept connections" in log

    def _data_folder(self) -> Path:
        data, account = self.folder / "data", self._account()
        if not data.exists():
            data.unlink(missing_ok=True)  # a link whose target was cleared away
            if subprocess.run(["test", "-x", self.folder], timeout=30, **account).returncode == 0:
                data.mkdir(mode=0o700)
            else:  # closed to the server's user, as everything under /root is
                data.symlink_to(tempfile.mkdtemp(prefix="parceldesk-postgres-", dir="/var/tmp"))
            if account:
                os.chown(data, account["user"], account["group"])
        return data.resolve()

    def _account(self) -> dict[str, Any]:
        return _unprivileged()

    @staticmethod
    def _program(name: str) -> str:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: -float(path.parent.name))
        return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *map(str, debian)])) or ""


class PgBouncer(Service):
    """A pooler in transaction mode, in front of every database of one PostgreSQL server."""

    def __init__(self, folder: str | Path, server_url: str) -> None:
        super().__init__(folder)
        self._server = urlsplit(server_url)

    def url_for(self, direct_url: str) -> str:
        return urlsplit(direct_url)._replace(netloc=f"{self._server.username}@{self.address}").geturl()

    def missing(self) -> str | None:
        return None if self._program() else "PgBouncer is not installed (apt-get install pgbouncer)."

    def _prepare(self) -> Command:
        config = self.folder / "pgbouncer.ini"
        config.write_text(_POOLER.format(server=self._server, host=HOST, port=self.port))
        # It reads its file as root, and only then becomes this user.
        user = [f"--user={pwd.getpwuid(account['user']).pw_name}"] if (account := _unprivileged()) else []
        return [self._program(), *user, config]

    def _is_ready(self, log: bytes) -> bool:
        return b"process up" in log

    @staticmethod
    def _program() -> str:
        return shutil.which("pgbouncer", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])) or ""


_POOLER = """\
[databases]
* = host={server.hostname} port={server.port} user={server.username}
[pgbouncer]
listen_addr = {host}
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 5
server_round_robin = 1
"""


def _unprivileged() -> dict[str, Any]:
    """Subprocess options for a server that refuses to run as root."""
    if os.geteuid():
        return {}
    try:
        user = pwd.getpwnam("postgres")
    except KeyError:
        user = pwd.getpwnam("nobody")
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "cwd": "/"}


class Kafka(Service):
    """One node in KRaft mode, both broker and controller. `quorum` has the controller's port of every node, by id."""

    def __init__(
        self, folder: str | Path, port: int | None = None, *, node: int = 1, quorum: Mapping[int, int] | None = None
    ) -> None:
        super().__init__(folder, port)
        self.node, self._quorum = node, quorum

    def missing(self) -> str | None:
        if _java_version() < 17:
            return "Kafka needs Java 17 or later (apt-get install default-jre-headless maven)."
        if not self._jars().exists() and not shutil.which("mvn"):
            return "Kafka's jars are fetched by Maven, which is not installed (apt-get install maven)."
        return None

    def _prepare(self) -> Command:
        self._fetch_jars()
        config, data = self.folder / "server.properties", self.folder / "data"
        quorum = self._quorum or {self.node: next(port for port in iter(free_port, None) if port != self.port)}
        settings = _BROKER.format(
            node=self.node,
            broker=self.address,
            controller=f"{HOST}:{quorum[self.node]}",
            voters=",".join(f"{node}@{HOST}:{port}" for node, port in quorum.items()),
            data=data,
            replicas=len(quorum),
            in_sync=len(quorum) // 2 + 1,
        )
        config.write_text(settings)
        java = ["java", *_JVM.split(), "-cp", f"{self._jars()}/*"]
        if not (data / "meta.properties").exists():
            run([*java, "kafka.tools.StorageTool", "format", "--cluster-id", "ParceldeskDevelopmentA", "-c", config])
        return [*java, "kafka.Kafka", config]

    def _is_ready(self, log: bytes) -> bool:
        return b"Kafka Server started" in log

    def _fetch_jars(self) -> None:
        CACHE.mkdir(parents=True, exist_ok=True)
        with (CACHE / "kafka.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # test workers start at the same moment
            if not self._jars().exists():
                partial = self._jars().with_suffix(".partial")
                shutil.rmtree(partial, ignore_errors=True)
                run(["mvn", "-B", "-q", "-f", POM, "dependency:copy-dependencies", f"-DoutputDirectory={partial}"])
                partial.rename(self._jars())

    @staticmethod
    def _jars() -> Path:
        return CACHE / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"


class KafkaCluster:
    """Several nodes that each hold a replica of everything. A write needs most of them."""

    def __init__(self, folder: Path, size: int) -> None:
        ports: set[int] = set()
        while len(ports) < 2 * size:
            ports.add(free_port())
        quorum = {node: ports.pop() for node in range(1, size + 1)}
        self.nodes = {node: Kafka(folder / str(node), ports.pop(), node=node, quorum=quorum) for node in quorum}

    @property
    def address(self) -> str:
        return ",".join(node.address for node in self.nodes.values())

    def __enter__(self) -> Self:
        try:
            with ThreadPoolExecutor(len(self.nodes)) as pool:  # none is ready until most are up
                list(pool.map(Kafka.start, self.nodes.values()))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes.values():
            node.kill()  # the last would wait for ever for a quorum to say goodbye to
            node.__exit__()


_JVM = """
-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djava.net.preferIPv4Stack=true
-Dorg.slf4j.simpleLogger.defaultLogLevel=warn -Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info
"""

_BROKER = """\
process.roles=broker,controller
node.id={node}
listeners=PLAINTEXT://{broker},CONTROLLER://{controller}
controller.listener.names=CONTROLLER
controller.quorum.voters={voters}
log.dirs={data}
offsets.topic.replication.factor={replicas}
offsets.topic.num.partitions=1
transaction.state.log.replication.factor={replicas}
transaction.state.log.min.isr={in_sync}
transaction.state.log.num.partitions=1
min.insync.replicas={in_sync}
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
broker.heartbeat.interval.ms=500
log.cleaner.dedupe.buffer.size=8388608
"""


def _java_version() -> int:
    if not shutil.which("java"):
        return 0
    banner = subprocess.run(["java", "-version"], capture_output=True, text=True, timeout=60).stderr
    return int(found[1]) if (found := re.search(r'version "(\d+)', banner)) else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["start", "stop", "restart", "env"], help="env prints what points tests here")
    parser.add_argument("service", nargs="?", choices=["kafka", "postgres"], help="default: both")
    parser.add_argument("--no-fsync", action="store_true", help="a quicker PostgreSQL, for tests only")
    args = parser.parse_args()
    postgres, kafka = Postgres(STATE / "postgres", durable=not args.no_fsync), Kafka(STATE / "kafka")
    for name, service, where in [("postgres", postgres, postgres.url), ("kafka", kafka, kafka.address)]:
        if args.service not in (name, None):
            continue
        if args.action != "env":
            getattr(service, args.action)()
        elif service.running:
            print(f"export PARCELDESK_TEST_{name.upper()}={where}")
        print(f"{name}: {where if service.running else 'not running'}", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except ServiceError as error:
        sys.exit(str(error))
