"""Which parcels an incident is about."""

import re
from collections.abc import Iterable

from playbook.carriers.names import carrier_key, parent_name
from rules.commands import RefusedError
from rules.frozen import Frozen
from rules.normalise.limits import MAX_ID_CHARS
from rules.normalise.postcodes import areas_of

AREA_DIGITS = 3
MOST_ZIPS = 2_000

# A British or Canadian postcode holds a space. Anywhere else a space parts two entries.
_ENTRY = re.compile(r"[A-Z]{1,2}[0-9][A-Z0-9]? [0-9][A-Z][A-Z0-9]\b|[^\s,;]+")
_PLUS_FOUR = re.compile(r"(?<=^[0-9]{5})-[0-9]{4}$")
_ZIP_OR_AREA = re.compile(r"(?=.*[0-9])[A-Z0-9]{2,10}")


class Scope(Frozen):
    """A parcel is inside if it meets every part that is given."""

    zips: tuple[str, ...] = ()  # each a zip, an outward code, or a zip's first three digits
    depot_id: str | None = None
    carrier: str | None = None

    def covers(self, zip_code: str | None, depot_id: str | None, carrier: str | None) -> bool:
        if self.depot_id and depot_id != self.depot_id:
            return False
        if self.carrier and not (carrier and _is_part_of(carrier, self.carrier)):
            return False
        if not self.zips:
            return True
        return not {*areas_of(zip_code), area_of(zip_code)}.isdisjoint(self.zips)

    def overlaps(self, other: "Scope") -> bool:
        """By place. A depot and a list of zips are not compared."""
        if self.depot_id and self.depot_id == other.depot_id:
            return True
        return any(mine.startswith(theirs) or theirs.startswith(mine) for mine in self.zips for theirs in other.zips)

    def __str__(self) -> str:
        parts = [
            self.zips and f"zips {', '.join(self.zips)}",
            self.depot_id and f"depot {self.depot_id}",
            self.carrier and f"carrier {self.carrier}",
        ]
        return "; ".join(part for part in parts if isinstance(part, str))


def scope_of(zips: Iterable[str], depot_id: str | None, carrier: str | None) -> Scope:
    """From what someone typed. Raises RefusedError for an entry that is no zip."""
    typed = [entry for text in zips for entry in _ENTRY.findall(text.upper())]
    entries = sorted({re.sub(r"[ *-]", "", _PLUS_FOUR.sub("", entry)) for entry in typed})
    if len(entries) > MOST_ZIPS:
        raise RefusedError(f"An incident can list {MOST_ZIPS:,} zips at most. Give their first three digits.")
    if odd := next((entry for entry in entries if not _ZIP_OR_AREA.fullmatch(entry)), None):
        raise RefusedError(f"{odd[:20]!r} is not a zip, an outward code, or a zip's first three digits.")
    depot_id, carrier = (depot_id or "").strip(), (carrier or "").strip()
    if max(len(depot_id), len(carrier)) > MAX_ID_CHARS or not (depot_id + carrier).isprintable():
        raise RefusedError(f"A depot or a carrier is one line of {MAX_ID_CHARS} characters at most.")
    return Scope(zips=tuple(entries), depot_id=depot_id or None, carrier=carrier or None)


def _is_part_of(carrier: str, named: str) -> bool:
    """`FedEx Ground` is part of `FDX`."""
    return carrier_key(named) in (carrier_key(carrier), carrier_key(parent_name(carrier) or carrier))


def area_of(zip_code: str | None) -> str | None:
    """A zip's first three digits, or a postcode's outward code."""
    if not zip_code:
        return None
    return zip_code[:AREA_DIGITS] if zip_code.isdigit() else areas_of(zip_code)[-1]
