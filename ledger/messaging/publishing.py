"""The events that publishing jobs point at. Their texts are never read, so they cannot be published."""

from collections.abc import Collection

from sqlalchemy import Connection, and_, select

from ledger.core.bulk import among
from ledger.core.jobs import Claim
from ledger.privacy.texts import WITH_WORK_ORDERS
from ledger.tables.log import events
from ledger.tables.operations import jobs
from rules.events import Event, revive


def events_behind(connection: Connection, claims: Collection[Claim]) -> dict[int, Event]:
    """By job id. A job that someone else has finished is left out."""
    its_event = and_(
        events.c.stream_kind.in_(WITH_WORK_ORDERS),
        events.c.stream_id == jobs.c.shipment_id,
        events.c.version == jobs.c.version,
    )
    query = (
        select(jobs.c.job_id, events.c.name, events.c.schema_version, events.c.data)
        .join_from(jobs, events, its_event)
        .where(among(connection, jobs.c.job_id, [claim.job_id for claim in claims]))
    )
    return {job_id: revive(*stored) for job_id, *stored in connection.execute(query)}
