"""The manual's pages, and a shell in which to follow them."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from benchmarks.environment import ROOT
from tests.api import eventually
from tests.services import require

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]

_BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
_NOTE_FAILURES = 'set -o pipefail; trap \'echo "$? $BASH_COMMAND" >> "$FAILURES"\' ERR\n'


def blocks(page, language):
    found = _BLOCK.findall(page.read_text(encoding="utf-8"))
    return [re.sub(f"(?m)^{indent}", "", text) for indent, kind, text in found if kind == language]


def prose(page):
    return _BLOCK.sub("", page.read_text(encoding="utf-8"))


def block(name, holding, language="sh"):
    (text,) = (each for each in blocks(ROOT / "docs" / name, language) if holding in each)
    return text


def needs(*programs):
    require(", ".join(f"{name} is not on PATH" for name in programs if not shutil.which(name)))


def follow(script):
    """Runs every line. Gives what was printed, and each failure as its status and the first words of its command."""
    failures = Path("failures").resolve()
    failures.write_text("")
    env = _environment() | {"FAILURES": str(failures)}
    done = subprocess.run(
        ["bash", "-c", _NOTE_FAILURES + script], env=env, stdout=subprocess.PIPE, text=True, timeout=600, check=False
    )
    return done.stdout, [" ".join(line.split()[:3]) for line in failures.read_text().splitlines()]


@contextmanager
def following(script, typed=""):
    """For a script that ends by serving. Gives the address, on any free port."""
    log = Path("served.log")
    command = ["bash", "-ec", re.sub(r"(?m)^(parceldesk .*?serve)\b", r"exec \1 --port 0", script)]
    with (
        log.open("w") as out,
        subprocess.Popen(command, env=_environment(), stdin=subprocess.PIPE, stdout=out, stderr=out) as shell,
    ):

        def address():
            assert shell.poll() is None, log.read_text()
            return re.search(r"at (http://127\.0\.0\.1:\d+)", log.read_text())

        try:
            shell.stdin.write(typed.encode())
            shell.stdin.close()
            yield eventually(address, 180)[1]
        finally:
            shell.send_signal(signal.SIGTERM)


def _environment():
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "no_proxy": "*"}
