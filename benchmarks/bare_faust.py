"""The floor for `consume`: Faust with the same settings, and an agent that only acknowledges each message."""

import asyncio
import gc

from parceldesk.settings.kafka import KafkaSettings
from streams.kafka.cluster import INCOMING
from streams.kafka.driver import App


async def acknowledge(stream):
    async for _ in stream:
        pass


async def main() -> None:
    cluster = KafkaSettings.load().cluster()
    app = App(cluster)
    app.agent(app.topic(*(cluster.names[topic] for topic in INCOMING)))(acknowledge)
    gc.freeze()
    gc.set_threshold(200_000, 20, 100)  # as `consume` does
    await app.start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main())
