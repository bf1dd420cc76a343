"""Each database's own full-text index over `search_entries`: FTS5 in SQLite, GIN in PostgreSQL.

PostgreSQL keeps its index up to date by itself. SQLite's is told of each change here, a batch at a time,
which is several times faster than by triggers.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, column, delete, func, literal, literal_column, select, table, text

from ledger.core.bulk import Row, among, write
from ledger.tables.personal import search_entries
from rules.search_words import Reading

_entry = search_entries.c
_fts = table("search_index", column("rowid"), column("search_index"), column("words"))
# A query can use the GIN index only if it spells the index's expression exactly.
_VECTOR = "array_to_tsvector(string_to_array(btrim(words), ' '))"
_OPERATORS = {"sqlite": (" OR ", " AND ", '"{}"', '"{}"*'), "postgresql": (" | ", " & ", "{}", "{}:*")}


def matching(connection: Connection, readings: Sequence[Reading], most: int | None = None) -> list[tuple[int, str]]:
    """Each entry that fits any reading, and its shipment. Past `most`, SQLite keeps the latest, and PostgreSQL any."""
    entries = select(_entry.entry_id, _entry.shipment_id)
    query = _spelled(connection.dialect.name, readings)
    if connection.dialect.name == "sqlite":
        hits = select(_fts.c.rowid).where(_fts.c.search_index.match(query)).order_by(_fts.c.rowid.desc()).limit(most)
        return list(connection.execute(entries.where(_entry.entry_id.in_(hits))))
    # The planner would bet on reading the table, which takes seconds when few rows match.
    connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
    found = connection.execute(entries.where(_fits(query)).limit(most)).all()
    connection.exec_driver_sql("SET LOCAL enable_seqscan TO DEFAULT")
    return [(entry_id, shipment_id) for entry_id, shipment_id in found]


def add(connection: Connection, rows: Sequence[Row]) -> None:
    if connection.dialect.name != "sqlite":
        write(connection, search_entries, rows)
        return
    latest = connection.scalar(select(func.max(_entry.entry_id))) or 0
    write(connection, search_entries, rows)
    added = select(_entry.entry_id, _entry.words).where(_entry.entry_id > latest)
    connection.execute(_fts.insert().from_select(["rowid", "words"], added))


def remove(connection: Connection, entry_ids: Collection[int]) -> None:
    chosen = among(connection, _entry.entry_id, entry_ids)
    if connection.dialect.name == "sqlite":
        removed = select(literal("delete"), _entry.entry_id, _entry.words).where(chosen)
        connection.execute(_fts.insert().from_select(["search_index", "rowid", "words"], removed))
    connection.execute(delete(search_entries).where(chosen))


def remove_all(connection: Connection) -> None:
    connection.execute(delete(search_entries))
    _tell_fts(connection, "delete-all")


def merge_away_removed(connection: Connection) -> None:
    """SQLite's index only marks a word as removed, until its parts are merged."""
    _tell_fts(connection, "optimize")


def write_afresh(connection: Connection) -> None:
    """Slower than merging, but it leaves no trace of a removed word anywhere in the file."""
    _tell_fts(connection, "rebuild")


def _tell_fts(connection: Connection, command: str) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(_fts.insert().values(search_index=command))


def _fits(query: str) -> ColumnElement[bool]:
    return literal_column(_VECTOR).bool_op("@@")(text("CAST(:query AS tsquery)").bindparams(query=query))


def _spelled(dialect: str, readings: Sequence[Reading]) -> str:
    either, both, whole, start = _OPERATORS[dialect]
    groups = []
    for reading in readings:
        terms = [start.format(term.word) if term.is_a_start else whole.format(term.word) for term in reading]
        groups.append(f"({both.join(terms)})")
    return either.join(groups)
