"""Two consumers and two workers under a restarter."""

import signal
import time
from collections.abc import Callable

from benchmarks.rig import Rig, until

COMMANDS = ("worker", "consume", "worker", "consume")


class Crew:
    def __init__(self, rig: Rig, patience_seconds: float) -> None:
        self._rig = rig
        self._patience_seconds = patience_seconds
        self.members = [rig.start(command) for command in COMMANDS]
        self.exits = 0  # that nobody asked for

    def revive(self) -> None:
        for place, member in enumerate(self.members):
            if not member.is_running:
                self.exits += 1
                self.members[place] = self._rig.start(COMMANDS[place])

    def wait_for(self, condition: Callable[[], bool], what: str) -> None:
        def is_met() -> bool:
            self.revive()
            time.sleep(0.1)  # so that asking does not become the load
            return condition()

        until(is_met, what, self._patience_seconds)

    def is_healthy(self, *places: int) -> bool:
        """By default, all of them."""
        return all(self.members[place].is_healthy() for place in places or range(len(COMMANDS)))

    def kill(self, place: int) -> None:
        self.members[place].stop(signal.SIGKILL)
        self.members[place] = self._rig.start(COMMANDS[place])

    def rebalance(self) -> None:
        guest = self._rig.start("consume")
        self.wait_for(guest.is_healthy, "a third consumer to join")
        if guest.stop():
            raise RuntimeError(f"A consumer did not stop cleanly:\n{guest.log}")

    def stop(self) -> list[int]:
        return [member.stop() for member in self.members]
