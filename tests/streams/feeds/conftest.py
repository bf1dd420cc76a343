from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from playbook.loader import default_policy
from rules.inputs import Scan
from rules.normalise import Normaliser
from streams.files import sorted_scans
from tests.streams.feeds.payloads import as_bytes

NOW = datetime(2026, 4, 1, tzinfo=UTC)


@pytest.fixture
def read(tmp_path):
    """A file, as `run` reads it."""

    def read(content, feed=None):
        path = tmp_path / "feed"
        path.write_bytes(content if isinstance(content, bytes) else as_bytes(content))
        with sorted_scans(path, Normaliser(default_policy()), NOW, feed=feed) as rows:
            found = [row for _, row in rows]
            return SimpleNamespace(
                scans=[row for row in found if isinstance(row, Scan)],
                rejected=[row for row in found if not isinstance(row, Scan)],
                details=[each for _, each in rows.details()],
                notes=list(rows.notes),
            )

    return read
