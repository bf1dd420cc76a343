"""Open aiokafka's clients so that a failure is one plain sentence."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from aiokafka import AIOKafkaConsumer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaConnectionError, KafkaError, KafkaTimeoutError, NodeNotReadyError, RequestTimedOutError

from streams.kafka.cluster import BrokerError, BrokerUnavailableError, Cluster

UNREACHABLE = (KafkaConnectionError, KafkaTimeoutError, NodeNotReadyError, RequestTimedOutError, OSError)


@contextmanager
def plain_errors(cluster: Cluster) -> Iterator[None]:
    try:
        yield
    except UNREACHABLE as error:
        advice = "Check that it is running, and the TLS and SASL settings."
        raise BrokerUnavailableError(f"Kafka at {cluster} cannot be reached. {advice}") from error
    except KafkaError as error:
        raise BrokerError(f"Kafka at {cluster} answered {type(error).__name__}.") from error


@asynccontextmanager
async def administering(cluster: Cluster) -> AsyncIterator[AIOKafkaAdminClient]:
    admin = AIOKafkaAdminClient(**cluster.client_options())
    try:
        with plain_errors(cluster):
            await admin.start()
            yield admin
    finally:
        await admin.close()


@asynccontextmanager
async def looking_on(cluster: Cluster) -> AsyncIterator[AIOKafkaConsumer]:
    """A consumer that is in no group."""
    consumer = AIOKafkaConsumer(**cluster.client_options(), isolation_level="read_committed")
    try:
        with plain_errors(cluster):
            await consumer.start()
            yield consumer
    finally:
        await consumer.stop()
