"""Install Parceldesk as a user would and run it away from the checkout, where a file left out of the wheel shows."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.environment import OUR_SETTINGS
from scripts.services import HOST, ServiceError, answers, free_port, run, wait_until

CHECKOUT = Path(__file__).resolve().parents[1]
UV = Path(sys.executable).with_name("uv")
SCANS = """\
shipment_id,timestamp,status_code,status_description
S-1,2025-03-04T09:00:00,OUT_FOR_DELIVERY,
S-1,2025-03-04T14:30:00,ATTEMPTED,Nobody home
"""


def build_wheel(folder: Path) -> str:
    run([UV, "build", "--wheel", "--out-dir", folder, CHECKOUT])
    return str(next(folder.glob("*.whl")))


def install(requirement: str, venv: Path) -> Path:
    """Without the lock file, so this also tries the newest versions that pyproject.toml allows."""
    run([UV, "venv", "--python", sys.executable, venv], cwd=venv.parent)
    run([UV, "pip", "install", "--python", venv / "bin" / "python", requirement], cwd=venv.parent)
    return venv / "bin" / "parceldesk"


def check_demo(parceldesk: Path) -> None:
    run([parceldesk, "demo"])


def check_run(parceldesk: Path) -> None:
    Path("scans.csv").write_text(SCANS)
    output = run([parceldesk, "run", "scans.csv", "--format", "jsonl"])
    outcomes = [json.loads(line)["outcome"] for line in output.splitlines()]
    if outcomes != ["routine", "exception"]:
        raise ServiceError(f"`parceldesk run` should find one routine scan and one exception, but found {outcomes}.")


def check_serve(parceldesk: Path) -> None:
    port = free_port()
    pages = [f"http://{HOST}:{port}{path}" for path in ("/healthz", "/login")]
    with subprocess.Popen([parceldesk, "serve", "--port", str(port), "--db", "sqlite:///serve.db"]) as server:
        try:
            wait_until(lambda: server.poll() is not None or answers(pages[0]), seconds=120)
            silent = [page for page in pages if not answers(page)]
        finally:
            server.kill()
    if silent:
        raise ServiceError(f"`parceldesk serve` did not answer {' or '.join(silent)}.")


def forget_settings() -> None:
    """A developer's own database, model or SMS account must play no part."""
    for name in list(os.environ):
        if name.startswith((*OUR_SETTINGS, "PYTHONPATH")):
            del os.environ[name]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true", help="install the last commit from a git URL, not a wheel")
    from_git = parser.parse_args().git
    forget_settings()
    with tempfile.TemporaryDirectory(prefix="parceldesk-wheel-") as name:
        folder = Path(name)
        os.chdir(folder)
        requirement = f"git+{CHECKOUT.as_uri()}" if from_git else build_wheel(folder / "dist")
        parceldesk = install(requirement, folder / "venv")
        for check in (check_demo, check_run, check_serve):
            check(parceldesk)
            print(f"parceldesk {check.__name__.removeprefix('check_')}: ok", flush=True)


if __name__ == "__main__":
    try:
        main()
    except ServiceError as error:
        sys.exit(str(error))
