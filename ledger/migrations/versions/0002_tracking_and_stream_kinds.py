"""Scans get a compact table, notices a kind of stream, and the projections more to filter by.

Scans that are already in `events` stay there, and are read with the new ones.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"
refill_projections = True

MOMENT = sa.DateTime(timezone=True).with_variant(sa.Text(), "sqlite")
COMPACT_MOMENT = sa.DateTime(timezone=True).with_variant(sa.BigInteger(), "sqlite")

TEXT_COLUMNS = {
    "shipments": ("zip_code", "carrier", "merchant_id", "order_id", "depot_id", "driver_id", "promised_by"),
    "cases": (
        *("zip_code", "reason", "merchant_id", "order_id", "depot_id", "driver_id"),
        *("phase", "incident_id", "resolution", "due_day", "write_off"),
    ),
    "decisions": (
        *("customer_id", "carrier", "zip_code", "reason", "merchant_id", "order_id", "depot_id", "driver_id"),
        *("code_digest", "text_digest"),
    ),
    "work_orders": ("reason", "merchant_id", "depot_id", "parcel_order_id"),
    "messages": ("group_key",),
}


def upgrade() -> None:
    _add_scans()
    _add_streams()
    _widen_projections()
    _move_notices()
    op.add_column("sends", sa.Column("answers", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("sends", sa.Column("led_by", sa.String()))
    op.add_column("inbound_texts", sa.Column("merchants", sa.String()))
    op.add_column("jobs", sa.Column("in_doubt", sa.Boolean(), nullable=False, server_default=sa.false()))
    _add_search()
    _add_reports()
    op.create_table(
        "access_details",
        sa.Column("customer_id", sa.String(), primary_key=True),
        sa.Column("address_digest", sa.String(), primary_key=True),
        sa.Column("details", sa.String(), nullable=False),
        sa.Column("noted_at", MOMENT, nullable=False),
    )


def _is_sqlite() -> bool:
    return op.get_bind().dialect.name == "sqlite"


def _refuse_on_sqlite(table: str, change: str) -> None:
    op.execute(
        f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} "
        "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
    )


def _add_scans() -> None:
    op.create_table(
        "scans",
        sa.Column("shipment_id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), primary_key=True),
        sa.Column("occurred", sa.BigInteger(), nullable=False),
        sa.Column("recorded", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("note_digest", sa.BigInteger()),
        sa.Column("event_digest", sa.BigInteger()),
        sa.Column("status", sa.SmallInteger(), nullable=False),
        sa.Column("outcome", sa.SmallInteger(), nullable=False),
        sa.Column("bearing", sa.SmallInteger(), nullable=False),
        sa.Column("attempt_number", sa.SmallInteger(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("parcel", sa.String()),
        sa.Column("progress", sa.String()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "scan_texts",
        sa.Column("recorded", sa.BigInteger(), primary_key=True),
        sa.Column("shipment_id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), primary_key=True),
        sa.Column("note", sa.String()),
        sa.Column("address", sa.String()),
        sa.Column("pickup_point", sa.String()),
        sqlite_with_rowid=False,
    )
    if _is_sqlite():
        _refuse_on_sqlite("scans", "update")
        _refuse_on_sqlite("scans", "delete")
    else:
        op.execute(
            "CREATE TRIGGER scans_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON scans "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        )


def _add_streams() -> None:
    op.create_table(
        "notices",
        sa.Column("notice_id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
    )
    op.create_table(
        "depots",
        sa.Column("depot_id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("data", sa.String()),
    )
    op.create_table(
        "depot_zips",
        sa.Column("zip_code", sa.String(), primary_key=True),
        sa.Column("depot_id", sa.String(), primary_key=True),
    )
    op.create_table(
        "incidents",
        sa.Column("stream_id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.String()) for name in ("incident_id", "stage", "reason", "scope", "until", "declared_by")),
        sa.Column("opened_at", MOMENT),
        sa.Column("changed_at", MOMENT),
    )
    op.create_table(
        "lessons",
        sa.Column("lesson_id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("data", sa.String()),
    )


def _widen_projections() -> None:
    """They are emptied first, which makes every change to them quick, and refilled from the log afterwards."""
    for table in (*TEXT_COLUMNS, "reservations"):
        op.execute(f"DELETE FROM {table}")
    for table, names in TEXT_COLUMNS.items():
        for name in names:
            op.add_column(table, sa.Column(name, sa.String()))
    op.add_column("cases", sa.Column("perishable", sa.Boolean()))
    op.execute("ALTER TABLE shipments DROP COLUMN should_be_moving")
    op.execute("ALTER TABLE shipments DROP COLUMN last_scan_at")
    op.add_column("shipments", sa.Column("last_scan_at", COMPACT_MOMENT))
    op.add_column("shipments", sa.Column("quiet_since", COMPACT_MOMENT))
    op.execute("ALTER TABLE reservations DROP COLUMN recorded_at")
    op.add_column("reservations", sa.Column("filled_at", MOMENT))

    op.drop_table("tallies")
    op.create_table(
        "tallies",
        sa.Column("day", sa.String(), primary_key=True),
        sa.Column("outcome", sa.String(), primary_key=True),
        sa.Column("writer", sa.Integer(), primary_key=True),
        sa.Column("scans", sa.Integer(), nullable=False),
    )


def _move_notices() -> None:
    """Only which kind of stream they belong to changes. The log's guard is lifted for this transaction alone.

    A shipments list could also name such an id. With no work order on it, that one stays a shipment.
    """
    move = """
        UPDATE events SET stream_kind = 'notice' WHERE stream_kind = 'shipment' AND stream_id IN (
            SELECT stream_id FROM events
            WHERE stream_kind = 'shipment' AND name = 'work_order_raised' AND substr(stream_id, 1, 5) = 'desk:'
        )
    """
    if _is_sqlite():
        op.execute("DROP TRIGGER events_no_update")
        op.execute(move)
        _refuse_on_sqlite("events", "update")
    else:
        op.execute("ALTER TABLE events DISABLE TRIGGER events_append_only")
        op.execute(move)
        op.execute("ALTER TABLE events ENABLE TRIGGER events_append_only")


def _add_search() -> None:
    """The entries are filled in with the projections."""
    op.create_table(
        "search_entries",
        sa.Column("entry_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("shipment_id", sa.String(), nullable=False),
        sa.Column("words", sa.String(), nullable=False),
    )
    if _is_sqlite():
        op.execute(
            "CREATE VIRTUAL TABLE search_index USING fts5("
            "words, content=search_entries, content_rowid=entry_id, tokenize=ascii, detail=none, columnsize=0)"
        )
    else:
        op.execute(
            "CREATE INDEX search_index ON search_entries "
            "USING gin (array_to_tsvector(string_to_array(btrim(words), ' ')))"
        )


def _add_reports() -> None:
    counts = ("parcels", "first_trips", "first_trips_delivered", "dated_deliveries", "dated_deliveries_on_time")
    op.create_table(
        "parcel_tallies",
        *(sa.Column(name, sa.String(), primary_key=True) for name in ("day", "merchant_id", "depot_id")),
        *(sa.Column(name, sa.String(), primary_key=True) for name in ("carrier", "driver_id")),
        sa.Column("writer", sa.Integer(), primary_key=True),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in counts),
        sqlite_with_rowid=False,
    )
    for table, name, kind in (
        ("cases", "opened_on", sa.String()),
        ("cases", "seconds_open", sa.Float()),
        ("cases", "credited", sa.Float()),
        ("cases", "promises_kept", sa.Integer()),
        ("cases", "promises_missed", sa.Integer()),
        ("cases", "promise_due", sa.String()),
        ("work_orders", "snoozed_by", sa.String()),
        ("work_orders", "recommends_hold", sa.Boolean()),
        ("work_orders", "ruled_hold", sa.Boolean()),
    ):
        op.add_column(table, sa.Column(name, kind))
    op.create_index("cases_by_day", "cases", ["opened_on"])
