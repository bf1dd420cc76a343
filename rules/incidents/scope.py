"""Which parcels an incident is about."""

from playbook.carriers.names import carrier_key, parent_name
from rules.frozen import Frozen
from rules.normalise.postcodes import areas_of

AREA_DIGITS = 3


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

    def __str__(self) -> str:
        parts = [
            self.zips and f"zips {', '.join(self.zips)}",
            self.depot_id and f"depot {self.depot_id}",
            self.carrier and f"carrier {self.carrier}",
        ]
        return "; ".join(part for part in parts if isinstance(part, str))


def _is_part_of(carrier: str, named: str) -> bool:
    """`FedEx Ground` is part of `FDX`."""
    return carrier_key(named) in (carrier_key(carrier), carrier_key(parent_name(carrier) or carrier))


def area_of(zip_code: str | None) -> str | None:
    """A zip's first three digits, or a postcode's outward code."""
    if not zip_code:
        return None
    return zip_code[:AREA_DIGITS] if zip_code.isdigit() else areas_of(zip_code)[-1]
