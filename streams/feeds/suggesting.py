"""YAML to paste: a profile for headings or a payload that are not known, and a playbook for codes that are not."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rules.normalise.columns import REQUIRED
from streams.feeds.headings import Headings

_TO_FILL_IN = "CHOOSE"
_SOURCES = {"timestamp": {"timestamp", "date", "time"}}


class UnknownCode(NamedTuple):
    carrier: str | None
    code: str
    meaning: str  # a guess, from its text


def profile_for_table(names: Sequence[str], headings: Headings) -> str:
    known = headings.likeliest(names)
    unused = [name for name in names if name not in known.values()]
    lines = ["columns:", *(f"  {field}: {_quoted(name)}" for field, name in known.items())]
    return "\n".join([*lines, *_still_needed(known, REQUIRED["scans"], "  "), *_listing(unused)])


def profile_for_json(value: Mapping[str, object], headings: Headings) -> str:
    found = _first_list_of_objects(value, [])
    if found is None:
        return profile_for_table(list(value), headings)
    (*parents, scans), parcel, first_scan = found
    of_parcel = {
        field: key for field, key in headings.likeliest(list(parcel)).items() if field in ("shipment_id", "carrier")
    }
    of_scan = headings.likeliest(list(first_scan))
    lines = ["payloads:", f"  - recognise: {_path([*parents, scans])}"]
    if parents:
        lines.append(f"    parcels: {_path(parents)}")
    needs_id = [] if "shipment_id" in of_scan else _still_needed(of_parcel, ["shipment_id"], "      ")
    if of_parcel or needs_id:
        lines += ["    parcel:", *(f"      {field}: {_path([key])}" for field, key in of_parcel.items()), *needs_id]
    lines += [f"    scans: {_path([scans])}", "    scan:"]
    lines += [f"      {field}: {_path([key])}" for field, key in of_scan.items()]
    lines += _still_needed(of_scan, ["timestamp", "status_code"], "      ")
    return "\n".join([*lines, *_listing([*parcel, *first_scan])])


def playbook_for(codes: Iterable[UnknownCode]) -> str:
    by_carrier: dict[str | None, list[UnknownCode]] = {}
    for each in codes:
        by_carrier.setdefault(each.carrier, []).append(each)
    lines = []
    if without_one := by_carrier.pop(None, None):
        lines += ["status_codes:", *(f"  {_quoted(each.code)}: {each.meaning.split()[0]}" for each in without_one)]
    if by_carrier:
        lines.append("carriers:")
    for carrier, own in by_carrier.items():
        lines += [f"  {_quoted(carrier or '')}:", "    codes:"]
        lines += [f"      {_quoted(each.code)}: {each.meaning}" for each in own]
    return "\n".join(lines)


def _first_list_of_objects(
    value: Mapping[str, object], path: list[str]
) -> tuple[list[str], Mapping[str, object], Mapping[str, object]] | None:
    """Its path, the object that holds it, and its first item."""
    for key, child in value.items():
        if isinstance(child, list) and child and isinstance(child[0], dict):
            return [*path, key], value, child[0]
        if isinstance(child, dict) and (found := _first_list_of_objects(child, [*path, key])):
            return found
    return None


def _still_needed(known: Mapping[str, str], required: Iterable[str], indent: str) -> list[str]:
    return [f"{indent}{field}: {_TO_FILL_IN}" for field in required if _SOURCES.get(field, {field}).isdisjoint(known)]


def _listing(names: Sequence[str]) -> list[str]:
    return [f"# The file also has {', '.join(map(_quoted, names))}"] if names else []


def _path(keys: Iterable[str]) -> str:
    return _quoted(".".join(key if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", key) else _quoted(key) for key in keys))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
