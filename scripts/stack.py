"""Run Kafka, PostgreSQL, a consumer and a worker until Ctrl-C. Their data is kept in .services/stack."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from scripts.services import STATE, Kafka, Postgres, ServiceError, run

PARCELDESK = Path(sys.executable).with_name("parceldesk")
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SECONDS_BETWEEN_RESTARTS = 2
SECONDS_TO_STOP = 45


class Child:
    """A command that is started again whenever it exits: the consumer recovers from a fault by ending its process."""

    def __init__(self, command: str, env: dict[str, str]) -> None:
        self.command, self.env = command, env
        self.process = self._spawn()

    def revive(self) -> None:
        if (status := self.process.poll()) is not None:
            say(f"{self.command} exited with status {status}; starting it again")
            self.process = self._spawn()

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def _spawn(self) -> subprocess.Popen[bytes]:
        # In a session of its own, so that Ctrl-C reaches only us and the servers outlast their clients.
        command = [str(PARCELDESK), self.command]
        return subprocess.Popen(command, env=self.env, stdin=subprocess.DEVNULL, start_new_session=True)


def say(text: str) -> None:
    print(f"stack: {text}", file=sys.stderr, flush=True)


def interrupt_once(*_: object) -> None:
    """A second Ctrl-C would cut the clean-up short and leave servers running."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def start_servers(cleanup: ExitStack) -> dict[str, str]:
    postgres, kafka = Postgres(STATE / "stack" / "postgres"), Kafka(STATE / "stack" / "kafka")
    say("starting PostgreSQL and Kafka")
    for server in (postgres, kafka):
        cleanup.callback(server.stop)
        server.start()
    return {"PARCELDESK_DB": postgres.url, "PARCELDESK_KAFKA_BROKERS": kafka.address}


def supervise(cleanup: ExitStack) -> None:
    settings = start_servers(cleanup)
    env = os.environ | settings
    run([PARCELDESK, "topics", "create"], env=env)
    children = []
    for command in ("consume", "worker"):
        children.append(child := Child(command, env))
        cleanup.callback(child.stop)
    say("running until Ctrl-C. To reach it from another terminal:")
    print(*(f"export {name}={value}" for name, value in settings.items()), sep="\n", flush=True)
    while True:
        time.sleep(SECONDS_BETWEEN_RESTARTS)
        for child in children:
            child.revive()


def main() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, interrupt_once)
    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        supervise(cleanup)
    say("stopped")


if __name__ == "__main__":
    try:
        main()
    except ServiceError as error:
        sys.exit(str(error))
