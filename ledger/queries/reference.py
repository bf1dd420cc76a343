"""Read customers, lockers and switches."""

from collections.abc import Collection
from functools import lru_cache

from sqlalchemy import Connection, select

from ledger.core.bulk import among
from ledger.tables.personal import contacts
from ledger.tables.projections import customers, depots, lockers, shipments, switches
from rules.commands import Digest
from rules.inputs import Customer, Depot, Locker
from rules.normalise.postcodes import areas_of
from rules.reference.customers import OnFile

_ALL_DEPOTS = select(depots.c.data).where(depots.c.version > 0).order_by(depots.c.depot_id)

# One batch after another reads the same ones.
_locker_from = lru_cache(maxsize=2_048)(Locker.model_validate_json)
_depot_from = lru_cache(maxsize=512)(Depot.model_validate_json)


def on_file(connection: Connection, ids: Collection[str]) -> dict[str, tuple[int, OnFile]]:
    """Each known customer with their contact details, after their stream's version."""
    query = (
        select(customers, contacts.c.name, contacts.c.phone, contacts.c.email)
        .outerjoin(contacts, contacts.c.customer_id == customers.c.customer_id)
        .where(among(connection, customers.c.customer_id, ids), customers.c.version > 0)
    )
    found = {}
    for row in connection.execute(query):
        customer = Customer.model_validate_json(row.profile).but(name=row.name, phone=row.phone, email=row.email)
        found[row.customer_id] = row.version, OnFile(customer, row.erased_at, row.phone_digest)
    return found


def lockers_by_id(connection: Connection, ids: Collection[str]) -> dict[str, tuple[int, Locker]]:
    query = select(lockers).where(among(connection, lockers.c.locker_id, ids), lockers.c.version > 0)
    rows = connection.execute(query.order_by(lockers.c.locker_id))
    return {row.locker_id: (row.version, _locker_from(row.data)) for row in rows}


def depots_by_id(connection: Connection, ids: Collection[str]) -> list[Depot]:
    query = select(depots.c.data).where(among(connection, depots.c.depot_id, ids), depots.c.version > 0)
    return list(map(_depot_from, connection.scalars(query.order_by(depots.c.depot_id))))


def depot_ids_by_zip(connection: Connection, zip_codes: Collection[str | None]) -> dict[str | None, str]:
    """Of those that a depot serves."""
    if not zip_codes:
        return {}
    by_area: dict[str, str] = {}
    for depot in map(_depot_from, connection.scalars(_ALL_DEPOTS)):
        for area in depot.serves_zips:
            by_area.setdefault(area, depot.depot_id)
    if not by_area:
        return {}
    served = ((zip_code, area) for zip_code in zip_codes for area in reversed(areas_of(zip_code)) if area in by_area)
    return {zip_code: by_area[area] for zip_code, area in served}


def owners_of(connection: Connection, shipment_ids: Collection[str]) -> dict[str, str]:
    """The customer of each shipment that has one."""
    if not shipment_ids:
        return {}
    query = select(shipments.c.shipment_id, shipments.c.customer_id).where(shipments.c.customer_id.is_not(None))
    return dict(connection.execute(query.where(among(connection, shipments.c.shipment_id, shipment_ids))).all())


def opt_out_switch(phone: str, digest: Digest) -> str:
    """Named by digest, so that a STOP outlives the erasure of the number."""
    return f"stop:{digest(phone)}"


def switches_on(connection: Connection, names: Collection[str]) -> dict[str, str]:
    """Those that are on, each with its reason."""
    if not names:
        return {}
    query = select(switches.c.name, switches.c.reason).where(
        among(connection, switches.c.name, names), switches.c.is_on
    )
    return dict(connection.execute(query).all())
