"""Sort more rows than memory should hold."""

import heapq
import marshal
from collections.abc import Iterator
from typing import IO, Any

Item = tuple[Any, ...]

RUN_ROWS = 20_000
_RUN_CHARS = 16_000_000  # so that long notes and rejections make shorter runs
_BLOCKS_IN_A_RUN = 200


class DiskSort:
    """Takes tuples of plain values. Sorted runs go to one file, in blocks, and are merged as they are read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._held: list[Item] = []
        self._held_chars = 0
        self._runs: list[tuple[int, list[int]]] = []  # where each starts, and the size of each of its blocks

    def add(self, item: Item, chars: int) -> None:
        self._held.append(item)
        self._held_chars += chars
        if len(self._held) >= RUN_ROWS or self._held_chars >= _RUN_CHARS:
            self._spill()

    def __iter__(self) -> Iterator[Item]:
        self._held.sort()
        return iter(heapq.merge(*(self._read(*run) for run in self._runs), self._held))

    def _spill(self) -> None:
        held, self._held, self._held_chars = self._held, [], 0
        held.sort()
        start, step = self._file.tell(), len(held) // _BLOCKS_IN_A_RUN + 1
        sizes = [self._file.write(marshal.dumps(held[at : at + step])) for at in range(0, len(held), step)]
        self._file.flush()
        self._runs.append((start, sizes))

    def _read(self, offset: int, sizes: list[int]) -> Iterator[Item]:
        for size in sizes:
            self._file.seek(offset)
            offset += size
            yield from marshal.loads(self._file.read(size))
