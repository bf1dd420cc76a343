"""All that a database holds, as someone with a copy of it would see it."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from tests.services import require


def postgres_tool(name, *arguments):
    require(None if shutil.which(name) else f"{name} is not on PATH (apt-get install postgresql).")
    return subprocess.run([name, *map(str, arguments)], capture_output=True, check=True, timeout=120).stdout


def libpq_url(database):
    return database.url.set(drivername="postgresql").render_as_string(hide_password=False)


def everything_in(database):
    """A dump, with SQLite's files byte for byte, or with the samples that PostgreSQL's planner keeps."""
    if not database.is_sqlite:
        samples = ["--command", "SELECT * FROM pg_stats WHERE schemaname = 'public'"]
        return postgres_tool("pg_dump", libpq_url(database)) + postgres_tool("psql", libpq_url(database), *samples)
    path = Path(database.url.database)
    with closing(sqlite3.connect(path)) as connection:
        dump = "\n".join(connection.iterdump()).encode()
    # Another process reads them: closing a file here would drop this process's locks on it.
    return dump + subprocess.run(["cat", *path.parent.glob(f"{path.name}*")], capture_output=True, check=True).stdout


def found_in(database, words):
    held = everything_in(database).lower()
    return {word for word in words if word.lower().encode() in held}
