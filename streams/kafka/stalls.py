"""Notice a partition of this consumer's whose commits have stopped.

Faust does not repeat a commit that failed, and may drop a fetch that overlaps a rebalance.
Either leaves the commit where it was until the next rebalance.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from streams.kafka.backlog import Position

LOOKS_TO_BE_SURE = 15

Partition = tuple[str, int]


class Stalls:
    def __init__(self) -> None:
        self._held: set[Partition] = set()
        self._has_a_batch = False
        self._stored_to: dict[Partition, int] = {}
        self._looks: Counter[tuple[Partition, int]] = Counter()  # in a row, by partition and its commit

    def hold(self, partitions: Iterable[Partition]) -> None:
        self._held = set(partitions)

    def begin_batch(self) -> None:
        self._has_a_batch = True

    def end_batch(self, stored_to: Mapping[Partition, int]) -> None:
        self._has_a_batch = False
        self._stored_to.update(stored_to)

    def is_stalled(self, position: Position) -> bool:
        """Call it at each look. Waiting behind other partitions' work, or for the database, is no stall."""
        looks: Counter[tuple[Partition, int]] = Counter()
        for partition, committed in position.done.items():
            is_uncommitted = self._stored_to.get(partition, 0) > committed
            is_unread = position.ends[partition] > committed and not self._has_a_batch
            if partition in self._held and (is_uncommitted or is_unread):
                looks[partition, committed] = self._looks[partition, committed] + 1
        self._looks = looks
        return max(looks.values(), default=0) >= LOOKS_TO_BE_SURE
