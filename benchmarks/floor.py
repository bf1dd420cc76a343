"""The least that any importer must do: validate each row and bulk-insert it under a unique key, committing durably.

python -m benchmarks.floor SCANS.csv DB_URL
"""

import csv
import sys
from contextlib import closing
from datetime import datetime
from itertools import islice
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import Column, DateTime, MetaData, Table, Text, UniqueConstraint
from sqlalchemy.dialects import postgresql, sqlite

from ledger.core.database import Database
from ledger.tables.columns import Serial
from playbook.vocabulary import Package, Size, Status

BATCH_ROWS = 1_000


class Row(BaseModel):
    shipment_id: str
    timestamp: datetime
    status_code: Status
    status_description: str
    customer_id: str
    delivery_address: str
    package_type: Package
    package_size: Size
    carrier: str
    attempt_number: str


scans = Table(
    "scans",
    MetaData(),
    Column("position", Serial, primary_key=True),
    *(Column(name, DateTime(timezone=True) if name == "timestamp" else Text) for name in Row.model_fields),
    UniqueConstraint("shipment_id", "timestamp", "status_code"),
)


def load(path: Path, url: str) -> None:
    """Through the product's own connection settings, so that both sides have the same cache and durability."""
    with closing(Database(url)) as database, path.open(newline="", encoding="utf-8") as file:
        insert = (sqlite if database.is_sqlite else postgresql).insert(scans).on_conflict_do_nothing()
        with database.writing() as connection:
            scans.create(connection)
        rows = (vars(Row.model_validate(fields)) for fields in csv.DictReader(file))
        while batch := list(islice(rows, BATCH_ROWS)):
            with database.writing() as connection:
                connection.execute(insert.returning(scans.c.position), batch).all()


if __name__ == "__main__":
    load(Path(sys.argv[1]), sys.argv[2])
