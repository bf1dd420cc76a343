"""Create the topics, and check that they are there."""

from collections.abc import Iterable
from dataclasses import replace

from aiokafka.admin import NewTopic
from aiokafka.errors import NoError, TopicAlreadyExistsError, for_code

from streams.kafka.clients import administering
from streams.kafka.cluster import INCOMING, BrokerError, Cluster, Topic

_MOST_REPLICAS = 3


async def create_topics(cluster: Cluster, partitions: int, replicas: int | None = None) -> dict[str, bool]:
    """For each topic, whether it is new. One that exists is left as it is."""
    async with administering(cluster) as admin:
        present = set(await admin.list_topics())
        replicas = replicas or min(_MOST_REPLICAS, len((await admin.describe_cluster())["brokers"]))
        wanted = [NewTopic(name, partitions, replicas) for name in cluster.names.values() if name not in present]
        answers = (await admin.create_topics(wanted)).topic_errors if wanted else []
    for name, code, *reason in answers:
        if code not in (NoError.errno, TopicAlreadyExistsError.errno):
            raise BrokerError(f"Kafka would not create {name}: {(reason and reason[0]) or for_code(code).__name__}")
    created = {name for name, code, *_ in answers if code == NoError.errno}
    return {name: name in created for name in cluster.names.values()}


async def require_topics(cluster: Cluster, topics: Iterable[Topic]) -> set[str]:
    """Returns every topic's name. Asking for one by name would make some brokers create it, with one partition."""
    async with administering(cluster) as admin:
        present = set(await admin.list_topics())
    if missing := [cluster.names[topic] for topic in topics if cluster.names[topic] not in present]:
        raise BrokerError(f"Kafka at {cluster} has no topic {', '.join(missing)}. Run `parceldesk topics create`.")
    return present


async def ready_to_consume(cluster: Cluster) -> Cluster:
    present = await require_topics(cluster, INCOMING)
    if missing := [name for name in cluster.feeds if name not in present]:
        raise BrokerError(f"Kafka at {cluster} has no topic {', '.join(missing)}, which PARCELDESK_KAFKA_FEEDS names.")
    return replace(cluster, has_depots=cluster.names[Topic.DEPOTS] in present)
