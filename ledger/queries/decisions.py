"""Read decisions back, each with its message."""

from collections.abc import Collection, Generator
from datetime import UTC, datetime, tzinfo
from typing import Any, NamedTuple

from pydantic_core import from_json
from sqlalchemy import Connection, Row, Select, and_, select, tuple_

from ledger.core.bulk import among
from ledger.privacy.texts import written_at
from ledger.queries.scope import EVERYTHING, Scope
from ledger.tables.log import Stream, events
from ledger.tables.projections import decisions, messages
from playbook.vocabulary import Channel, Status, Tone
from rules.events import Decided, revive


class Drafted(NamedTuple):
    channel: Channel
    tone: Tone
    text: str | None  # None once erased


class Ids(NamedTuple):
    """As they stood when the decision was made."""

    carrier: str | None = None
    customer_id: str | None = None
    merchant_id: str | None = None
    order_id: str | None = None
    depot_id: str | None = None


class StoredDecision(NamedTuple):
    shipment_id: str
    decision: Decided
    message: Drafted | None
    seconds_taken: float | None
    ids: Ids = Ids()
    status: Status | None = None  # of the scan that led to it


def decisions_by_id(connection: Connection, ids: Collection[str]) -> dict[str, StoredDecision]:
    found = map(_stored, connection.execute(_query().where(among(connection, decisions.c.decision_id, ids))))
    return {each.decision.decision_id: each for each in found}


def each_decision(
    connection: Connection,
    since: datetime | None = None,
    after: str | None = None,
    limit: int | None = None,
    scope: Scope = EVERYTHING,
    zone: tzinfo = UTC,
) -> Generator[StoredDecision, None, None]:
    """In the order that they happened. `after` is the id of the last one already seen."""
    order = (decisions.c.occurred_at, decisions.c.decision_id)
    query = _query().where(*scope.rows_of(decisions)).order_by(*order).limit(limit)
    if scope.first_day or scope.last_day:
        query = query.where(scope.in_its_time(decisions.c.occurred_at, zone))
    if since:
        query = query.where(decisions.c.occurred_at >= since)
    if after:
        seen = decisions.alias("seen")
        place = select(seen.c.occurred_at, seen.c.decision_id).where(seen.c.decision_id == after)
        query = query.where(tuple_(*order) > place.scalar_subquery())
    with connection.execute(query.execution_options(yield_per=1_000)) as rows:
        yield from map(_stored, rows)


def _query() -> Select[*tuple[Any, ...]]:
    its_event = and_(
        events.c.stream_kind == Stream.SHIPMENT,
        events.c.stream_id == decisions.c.shipment_id,
        events.c.version == decisions.c.version,
    )
    its_texts = written_at(messages.c.shipment_id, messages.c.version)
    return (
        select(decisions.c.shipment_id, decisions.c.seconds_taken, events.c.schema_version, events.c.data)
        .add_columns(*(decisions.c[name] for name in Ids._fields))
        .add_columns(messages.c.channel, messages.c.tone, its_texts.label("texts"))
        .join_from(decisions, events, its_event)
        .outerjoin(messages, messages.c.decision_id == decisions.c.decision_id)
    )


def _stored(row: Row[*tuple[Any, ...]]) -> StoredDecision:
    decision = revive(Decided.name, row.schema_version, row.data)
    assert isinstance(decision, Decided)
    forms = from_json(row.texts) if row.texts else {}
    message = row.channel and Drafted(Channel(row.channel), Tone(row.tone), forms.get(row.channel.lower()))
    ids = Ids(row.carrier, row.customer_id, row.merchant_id, row.order_id, row.depot_id)
    status = decision.exception.status if decision.exception else None
    return StoredDecision(row.shipment_id, decision, message, row.seconds_taken, ids, status)
