"""One name for a carrier, however a feed spells it."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import yaml

_TEXT_ONLY = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def bundled(*path: str) -> Any:
    """A file of this package. Every value in it is text, so `01` stays `01`."""
    return yaml.load(files("playbook.carriers").joinpath(*path).read_bytes(), _TEXT_ONLY)


def built_in_name(name: str) -> str | None:
    return _names().get(_letters(name))


@lru_cache(maxsize=1024)
def carrier_key(name: str) -> str:
    """Names with the same key are one carrier."""
    return _letters(built_in_name(name) or name)


@lru_cache(maxsize=1024)
def parent_name(name: str) -> str | None:
    """The built-in carrier whose codes this one uses: `FedEx Ground` uses those of `FedEx`."""
    if own := built_in_name(name):
        return own
    first_word = re.split(r"[\W_]", name.strip())[0]
    parent = built_in_name(first_word)
    return parent if parent in _file()["one_table_for_every_service"] else None


def built_in_names() -> list[str]:
    return list(_file()["spellings"])


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


@cache
def _file() -> Any:
    return bundled("names.yaml")


@cache
def _names() -> dict[str, str]:
    spellings: dict[str, list[str]] = _file()["spellings"]
    return {_letters(spelling): name for name, others in spellings.items() for spelling in (name, *others)}
