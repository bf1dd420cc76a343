import pytest

from benchmarks.rig import Rig


@pytest.fixture
def rig(kafka_address, tmp_path):
    """Topics of its own on the real broker, and the SQLite file that `depot` opens."""
    with Rig(kafka_address, str(tmp_path / "desk.db"), tmp_path) as rig:
        rig.settings["PARCELDESK_KAFKA_SESSION_SECONDS"] = "6"
        yield rig
