"""Split a payload into parcels, each with its scans as rows."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from streams.feeds.headings import joined_up
from streams.feeds.moments import is_empty
from streams.feeds.paths import find, find_all
from streams.feeds.profile import Payload, Profile

_MOST_CHARS_QUOTED = 200


@dataclass(frozen=True)
class Parcel:
    fields: dict[str, object]
    scans: list[dict[str, object]] = field(default_factory=list)
    is_test: bool = False
    error: str | None = None


def recognise(value: object, profiles: Iterable[Profile]) -> tuple[Profile, Payload] | None:
    for profile in profiles:
        for payload in profile.payloads:
            if find(payload.recognise, value):
                return profile, payload
    return None


def parcels_in(value: object, profile: Profile, payload: Payload, carrier: str | None) -> Iterator[Parcel]:
    """`carrier` is for a payload that names none."""
    is_test = bool(find(payload.test, value))
    for source in find_all(payload.parcels, value):
        fields = _fields(payload.parcel, source)
        if named := fields.get("carrier") or carrier or profile.carrier:
            fields["carrier"] = named
        shared = {name: fields[name] for name in ("shipment_id", "carrier") if name in fields}
        if profile.statuses:
            shared["status_source"] = profile.statuses
        scans = [joined_up(shared | _scan(payload, scan), profile) for scan in find_all(payload.scans, source) if scan]
        error = None if scans else _error(profile, find(payload.error, source))
        yield Parcel(fields, scans, is_test or bool(find(payload.test, source)), error)


def _scan(payload: Payload, source: object) -> dict[str, object]:
    """With no paths, a scan is already one of our rows."""
    if not payload.scan and isinstance(source, dict):
        return source
    return _fields(payload.scan, source)


def _fields(paths: Mapping[str, str], source: object) -> dict[str, object]:
    found = {name: find(path, source) for name, path in paths.items()}
    # A test that fails, as in `type == 'HP' && text`, gives false.
    return {name: value for name, value in found.items() if not is_empty(value) and _is_meant(name, value)}


def _is_meant(name: str, value: object) -> bool:
    return value is not False or name in ("signature_required", "sms_consent", "is_duplicate_scan")


def _error(profile: Profile, said: object) -> str | None:
    if not said:
        return None
    quoted = " ".join(str(said).split())[:_MOST_CHARS_QUOTED]
    return f'{profile.title} sent no scans: the parcel was not found, or the request failed. It says "{quoted}".'
