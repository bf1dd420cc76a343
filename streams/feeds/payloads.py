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


class TooManyScansError(Exception):
    """The whole message is refused. The text is fit to show."""


class Allowance:
    """Counts a message's scans before they are read, so that one with too many is refused quickly."""

    def __init__(self, most: int | None = None) -> None:
        self._most = most
        self._spent = 0

    def spend(self, scans: int) -> None:
        self._spent += scans
        if self._most is not None and self._spent > self._most:
            raise TooManyScansError(f"The message has more than the limit of {self._most:,} scans; split it.")


def recognise(value: object, profiles: Iterable[Profile]) -> tuple[Profile, Payload] | None:
    for profile in profiles:
        for payload in profile.payloads:
            if find(payload.recognise, value):
                return profile, payload
    return None


def parcels_in(
    value: object, profile: Profile, payload: Payload, carrier: str | None, allowance: Allowance
) -> Iterator[Parcel]:
    """`carrier` is for a payload that names none."""
    is_test = bool(find(payload.test, value))
    for source in find_all(payload.parcels, value):
        history = find_all(payload.scans, source)
        allowance.spend(len(history) or 1)
        fields = _fields(payload.parcel, source)
        if named := fields.get("carrier") or carrier or profile.carrier:
            fields["carrier"] = named
        shared: dict[str, object] = {name: fields[name] for name in ("shipment_id", "carrier") if name in fields}
        if profile.statuses:
            shared["status_source"] = profile.statuses
        scans = [joined_up(shared | _scan(payload, scan), profile) for scan in history if scan]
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
