import asyncio

import pytest

from streams.kafka.batching import batches


async def trickle(count, then=None):
    for number in range(count):
        await asyncio.sleep(0)
        yield number
    if then:
        raise then


async def stored_slowly(source):
    stored = []
    async for batch in batches(source, most=10, seconds=0, size_of=lambda _: 1):
        stored.append(batch)
        for _ in range(50):
            await asyncio.sleep(0)
    return stored


def test_a_slow_store_gets_full_batches_with_every_message_in_order():
    stored = asyncio.run(stored_slowly(trickle(45)))
    assert [number for batch in stored for number in batch] == list(range(45))
    assert [len(batch) for batch in stored[1:-1]] == [10] * 4


def test_a_fault_in_fetching_is_not_swallowed():
    with pytest.raises(OSError, match="planted"):
        asyncio.run(stored_slowly(trickle(3, then=OSError("planted"))))
