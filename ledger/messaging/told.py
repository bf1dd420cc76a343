"""Find the parcels that a message was about."""

from sqlalchemy import Connection, select

from ledger.tables.projections import messages

_MOST_FOUND = 50


def messages_starting(connection: Connection, prefix: str) -> dict[str, str]:
    """Each with its shipment. An id goes on in hexadecimal, so "g" sorts after all of them."""
    query = select(messages.c.message_id, messages.c.shipment_id).where(
        messages.c.message_id > prefix, messages.c.message_id < f"{prefix}g"
    )
    return dict(connection.execute(query.limit(_MOST_FOUND)).all())


def parcels_in_group(connection: Connection, customer_id: str, group: str) -> list[str]:
    """Those of one order that had one message."""
    query = select(messages.c.shipment_id).where(messages.c.customer_id == customer_id, messages.c.group_key == group)
    return list(connection.scalars(query.distinct().order_by(messages.c.shipment_id).limit(_MOST_FOUND)))
