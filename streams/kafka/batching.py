"""Gather the next batch while the last one is being stored.

Faust's `noack_take` gathers only between batches, so a slow database gets small batches just when it needs large ones.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable
from typing import Generic, TypeVar

Item = TypeVar("Item")


async def batches(
    source: AsyncIterable[Item], most: int, seconds: float, size_of: Callable[[Item], int]
) -> AsyncGenerator[list[Item], None]:
    """A batch that is not full waits `seconds` after its first item. A fault in the source is raised here."""
    waiting = _Waiting(most, size_of)
    gathering = asyncio.create_task(waiting.gather(source))
    gathering.add_done_callback(lambda _: waiting.has_news.set())
    try:
        while waiting.items or not gathering.done():
            await waiting.has_news.wait()
            if waiting.has_room.is_set():
                await asyncio.sleep(seconds)
            if batch := waiting.take():
                yield batch
        gathering.result()
    finally:
        gathering.cancel()


class _Waiting(Generic[Item]):
    def __init__(self, most: int, size_of: Callable[[Item], int]) -> None:
        self.items: list[Item] = []
        self.has_news = asyncio.Event()
        self.has_room = asyncio.Event()
        self.has_room.set()
        self._most = most
        self._size_of = size_of
        self._size = 0

    async def gather(self, source: AsyncIterable[Item]) -> None:
        async for item in source:
            self.items.append(item)
            self._size += self._size_of(item)
            self.has_news.set()
            if self._size >= self._most:
                self.has_room.clear()
                await self.has_room.wait()

    def take(self) -> list[Item]:
        batch, self.items, self._size = self.items, [], 0
        self.has_news.clear()
        self.has_room.set()
        return batch
