"""Prompts are files. The policy fills their blanks, and whatever came from outside travels apart as JSON."""

import json
from functools import cache, lru_cache
from hashlib import sha256
from importlib.resources import files
from string import Template


def prompt(name: str, **blanks: object) -> str:
    return _template(name).substitute(blanks)


@lru_cache(maxsize=256)
def version_of(instructions: str) -> str:
    return sha256(instructions.encode()).hexdigest()[:8]


def as_data(**inputs: object) -> str:
    """An input that is None or an empty collection is left out, since every character is paid for."""
    given = {name: value for name, value in inputs.items() if value not in (None, [], (), {})}
    return json.dumps(given, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


@cache
def _template(name: str) -> Template:
    return Template(files("agents").joinpath("prompts", f"{name}.md").read_text(encoding="utf-8").strip())
