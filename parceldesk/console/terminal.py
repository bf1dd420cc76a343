"""A console on which users' text stays text."""

import re
import sys
from typing import TextIO

from rich.console import Console

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PIPED_WIDTH = 160


def console_on(out: TextIO | None = None) -> Console:
    out = out or sys.stdout
    return Console(file=out, markup=False, emoji=False, highlight=False, width=None if out.isatty() else _PIPED_WIDTH)


def printable(text: object) -> str:
    """Without the characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", str(text))
