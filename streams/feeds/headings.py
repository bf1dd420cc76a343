"""Which of a carrier's headings gives which of our fields."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from rules.normalise import UnreadableError
from rules.normalise.columns import REQUIRED, UNREAD, column_key
from streams.feeds.moments import when, zoned
from streams.feeds.profile import Profile

Fields = Mapping[str, object]

# Any one of these fields is enough for a required column.
_GIVEN_BY = {
    "shipment_id": ("shipment_id",),
    "timestamp": ("timestamp", "date", "time"),
    "status_code": ("status_code", "status_type", "status_description"),
}
_OUR_NOTE = column_key("status_description")


class AmbiguousHeadingsError(UnreadableError):
    """Two headings could give one field."""


@dataclass(frozen=True)
class Mapped:
    heading_of: Mapping[str, str]  # by field
    unused: tuple[str, ...]
    notes: tuple[str, ...]


class Headings:
    """A profile's own headings come first, and the usual ones fill in the rest."""

    def __init__(self, usual: Profile, own: Profile | None) -> None:
        own_ranks = _ranks(own) if own else {}
        claimed = {key for ranks in own_ranks.values() for rank in ranks for key in rank}
        self._ranks = {field: [rank - claimed for rank in ranks] for field, ranks in _ranks(usual).items()} | own_ranks
        self._chosen = set(own_ranks)
        self.mapped = lru_cache(maxsize=128)(self._mapped)

    def for_required_columns(self) -> dict[str, set[str]]:
        """The headings that can stand in for each. Our own note cannot: its file has simply lost its status."""
        return {column: self._keys(_GIVEN_BY[column]) - {_OUR_NOTE} for column in REQUIRED["scans"]}

    def likeliest(self, headings: Sequence[str]) -> dict[str, str]:
        """For each field, a heading. Of two that are equally good, the first."""
        with suppress(AmbiguousHeadingsError):
            return dict(self.mapped(tuple(headings)).heading_of)
        kept: tuple[str, ...] = ()
        for heading in headings:
            with suppress(AmbiguousHeadingsError):
                self._mapped((*kept, heading))
                kept += (heading,)
        return dict(self._mapped(kept).heading_of)

    def row(self, fields: Fields) -> dict[str, object]:
        """Unused columns are kept, for a rejection to show."""
        mapped = self.mapped(tuple(fields))
        row = {heading: fields[heading] for heading in mapped.unused}
        return row | {field: fields[heading] for field, heading in mapped.heading_of.items()}

    def _keys(self, fields: tuple[str, ...]) -> set[str]:
        return {key for field in fields for rank in self._ranks.get(field, ()) for key in rank}

    def _mapped(self, headings: tuple[str, ...]) -> Mapped:
        heading_of: dict[str, str] = {}
        passed_over: dict[str, str] = {}
        for field, ranks in self._ranks.items():
            by_rank = [found for rank in ranks if (found := [each for each in headings if column_key(each) in rank])]
            if not by_rank:
                continue
            if len(by_rank[0]) > 1:
                raise _ambiguous(field, *by_rank[0][:2])
            heading_of[field] = by_rank[0][0]
            passed_over |= {heading: field for rank in by_rank[1:] for heading in rank}
        self._keep_one_time(heading_of, passed_over)
        left = [heading for heading in headings if heading not in heading_of.values()]
        notes = [
            f'{passed_over[heading]} is read from "{heading_of[passed_over[heading]]}", and not from "{heading}".'
            for heading in left
            if passed_over.get(heading) in heading_of
        ]
        ours = {column_key(field) for field in self._ranks}
        unused = [heading for heading in left if heading == UNREAD or column_key(heading) not in ours]
        return Mapped(heading_of, tuple(unused), tuple(notes))

    def _keep_one_time(self, heading_of: dict[str, str], passed_over: dict[str, str]) -> None:
        """A whole timestamp, or a date and a time of day."""
        if "timestamp" not in heading_of:
            return
        parts = [field for field in ("date", "time") if field in heading_of]
        if self._chosen.intersection(parts) and "timestamp" not in self._chosen:
            del heading_of["timestamp"]
            return
        if parts == ["time"] and "timestamp" not in self._chosen:
            raise _ambiguous("timestamp", heading_of["timestamp"], heading_of["time"])
        for field in parts:
            passed_over[heading_of.pop(field)] = "timestamp"


def joined_up(row: dict[str, object], profile: Profile | None) -> dict[str, object]:
    """With the parts of its time, and of its text, each made one."""
    moment = when(row.pop("date", None), row.pop("time", None))
    zone = row.pop("timezone", None) or (profile and profile.timezone)
    row["timestamp"] = zoned(row.get("timestamp") or moment, zone)
    remark, text = row.pop("remark", None), row.get("status_description")
    if isinstance(remark, str) and remark.strip() and remark != text:
        row["status_description"] = f"{text}\n{remark}" if text else remark
    return row


def _ranks(profile: Profile) -> dict[str, list[set[str]]]:
    return {field: [set(map(column_key, rank)) for rank in ranks] for field, ranks in profile.columns.items()}


def _ambiguous(field: str, one: str, other: str) -> AmbiguousHeadingsError:
    return AmbiguousHeadingsError(
        f'Both "{one}" and "{other.rstrip("_")}" could be {field}; remove one, or choose one in a feed profile.'
    )
