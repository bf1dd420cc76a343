"""The shipments that one process keeps in memory, so that their next scan need not replay the log."""

from collections import OrderedDict
from collections.abc import Iterable
from threading import Lock

from ledger.core.kind import Head
from rules.cases.state import Shipment

ROOM = 15_000  # in shipments of a few routine scans, each of which takes about 3 KB
_ROOM_OF_A_CASE = 6
_SCANS_IN_ONE_ROOM = 10


class RecentShipments:
    def __init__(self) -> None:
        self._heads: OrderedDict[str, Head[Shipment]] = OrderedDict()  # the first to be forgotten comes first
        self._room_taken = 0
        self._lock = Lock()

    def at_version(self, shipment_id: str, version: int) -> Head[Shipment] | None:
        head = self._heads.get(shipment_id)
        return head if head and head.version == version else None

    def remember(self, heads: Iterable[Head[Shipment]]) -> None:
        with self._lock:
            for head in heads:
                state = head.state
                if earlier := self._heads.pop(state.shipment_id, None):
                    self._room_taken -= _room_for(earlier)
                self._heads[state.shipment_id] = head
                self._room_taken += _room_for(head)
                if state.tracking.progress.ended:  # it is the least likely to be heard of again
                    self._heads.move_to_end(state.shipment_id, last=False)
            while self._room_taken > ROOM:
                _, forgotten = self._heads.popitem(last=False)
                self._room_taken -= _room_for(forgotten)


def _room_for(head: Head[Shipment]) -> int:
    least = _ROOM_OF_A_CASE if head.state.case else 1
    return least + head.version // _SCANS_IN_ONE_ROOM
