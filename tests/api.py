"""The API of a desk, called in this process or through the real `serve`."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

from starlette.testclient import TestClient

from ledger.access.tokens import create_token
from parceldesk.web import app_for

SCOPES = ("ingest", "read", "decide")


class Server(NamedTuple):
    url: str
    pid: int


def bearer(depot, name="depot-app", scopes=SCOPES):
    with depot.ledger.transaction() as transaction:
        return {"Authorization": f"Bearer {create_token(transaction.connection, name, scopes, transaction.now)}"}


def client_for(depot, name="depot-app", scopes=SCOPES):
    return TestClient(app_for(depot.runtime), "http://testserver/api/v1", headers=bearer(depot, name, scopes))


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


@contextmanager
def serving(db, log):
    command = [sys.executable, "-m", "parceldesk", "serve", "--port", "0", "--db", str(db)]
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as server:
        try:
            address = eventually(lambda: re.search(r"at (http://127\.0\.0\.1:\d+)", log.read_text()), 120)[1]
            yield Server(f"{address}/api/v1", server.pid)
        finally:
            server.terminate()
