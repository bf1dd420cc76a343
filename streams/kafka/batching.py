"""Gather the next batch while the last one is being stored.

Faust's `noack_take` gathers only between batches, so a slow database gets small batches just when it needs large ones.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable
from typing import TypeVar

Item = TypeVar("Item")


async def batches(source: AsyncIterable[Item], most: int, seconds: float) -> AsyncGenerator[list[Item], None]:
    """A batch that is not full waits `seconds` for more. A fault in the source is raised here."""
    waiting: asyncio.Queue[Item] = asyncio.Queue(most)
    gathering = asyncio.create_task(_gather(source, waiting))
    try:
        while not (gathering.done() and waiting.empty()):
            if not waiting.full():
                await asyncio.sleep(seconds)
            if not waiting.empty():
                yield [waiting.get_nowait() for _ in range(waiting.qsize())]
        gathering.result()
    finally:
        gathering.cancel()


async def _gather(source: AsyncIterable[Item], waiting: asyncio.Queue[Item]) -> None:
    async for item in source:
        await waiting.put(item)
