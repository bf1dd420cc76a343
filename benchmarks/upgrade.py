"""Upgrade a SQLite database that the first release wrote. It needs this repository's history."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import feed
from benchmarks.environment import ROOT, only_settings

FIRST_RELEASE = "3f60101"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=1_000_000)
    scans = parser.parse_args().scans
    with TemporaryDirectory(prefix="parceldesk-") as name:
        folder = Path(name)
        release, db = _checked_out(folder / "release"), folder / "desk.db"
        day = feed.write_csv(folder / "scans.csv", feed.scans(scans))
        customers = feed.write_csv(folder / "customers.csv", feed.customers(scans))
        _parceldesk(release, "run", day, "--customers", customers, "--db", db)
        began = time.perf_counter()
        _parceldesk(ROOT, "sending", "status", "--db", db)
        print(f"Upgrading {scans:,} scans from format 0001: {time.perf_counter() - began:.0f} s")


def _checked_out(folder: Path) -> Path:
    folder.mkdir()
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
    return folder


def _parceldesk(source: Path, *arguments: object) -> None:
    command = [sys.executable, "-m", "parceldesk", *map(str, arguments)]
    with TemporaryDirectory() as no_dotenv:
        env = only_settings({"PYTHONPATH": str(source)})
        subprocess.run(command, cwd=no_dotenv, env=env, capture_output=True, check=True)


if __name__ == "__main__":
    main()
