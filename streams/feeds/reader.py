"""Whatever a feed sends in; parcels' details, scans and rejections out. Files, webhooks and topics all come here."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from rules.inputs import Rejection, Scan, ShipmentDetails
from rules.normalise import Normaliser, UnreadableError, rejection
from rules.normalise.columns import REQUIRED, UNREAD, column_key
from streams.feeds.catalogue import SPREADSHEET, Catalogue
from streams.feeds.envelopes import unwrapped
from streams.feeds.headings import Headings, joined_up
from streams.feeds.histories import History, read_history
from streams.feeds.paths import find
from streams.feeds.payloads import parcels_in, recognise
from streams.feeds.profile import Payload, Profile

Fields = Mapping[str, object]

_OUR_KEYS = frozenset(map(column_key, REQUIRED["scans"]))


@dataclass(frozen=True)
class Feed:
    """What is known of input before it is seen."""

    catalogue: Catalogue = field(default_factory=Catalogue)
    profile: Profile | None = None  # with none, the content tells
    carrier: str | None = None  # for scans that name none
    takes_tests: bool = True  # false for a live database


@dataclass
class Received:
    """What one payload or row held."""

    histories: list[History] = field(default_factory=list)
    loose: list[Scan | Rejection] = field(default_factory=list)  # rows, and what could not be read at all
    notes: Counter[str] = field(default_factory=Counter)  # what was left out, and why
    profiles: set[str] = field(default_factory=set)
    tests_left_out: int = 0

    @property
    def details(self) -> list[ShipmentDetails]:
        return [history.details for history in self.histories if history.details]

    @property
    def scans(self) -> list[Scan | Rejection]:
        return [*self.loose, *(scan for history in self.histories for scan in history.scans)]


class FeedReader:
    def __init__(self, normaliser: Normaliser, feed: Feed) -> None:
        self.normaliser = normaliser
        self.feed = feed
        self.headings = Headings(feed.catalogue.profile(SPREADSHEET), feed.profile)
        self._carrier = feed.carrier or (feed.profile and feed.profile.carrier)

    @property
    def adds_nothing(self) -> bool:
        """Whether a row in our own columns can go to the normaliser as it is."""
        return self.feed.profile is None and self.feed.carrier is None

    def in_our_columns(self, fields: Fields) -> Fields:
        """Raises AmbiguousHeadingsError."""
        profile = self.feed.profile
        if has_our_columns(fields) and not (profile and (profile.columns or profile.timezone)):
            row = dict(fields)
        else:
            row = joined_up(self.headings.row(fields), profile)
        if profile and profile.statuses:
            row["status_source"] = profile.statuses
        if self._carrier:
            heading = next((each for each in row if column_key(each) == "carrier"), "carrier")
            row[heading] = str(row.get(heading) or "").strip() or self._carrier
        return row

    def scan(self, fields: Fields, now: datetime) -> Scan | Rejection:
        row = fields
        try:
            row = self.in_our_columns(fields)
            return self.normaliser.scan(row, now)
        except UnreadableError as error:
            return rejection(error, row)

    def is_a_payload(self, value: object) -> bool:
        return not isinstance(value, dict) or unwrapped_or_same(value) is not value or bool(self._recognise(value))

    def read(self, value: object, now: datetime, unwrap: bool = True) -> Received:
        """One payload or row, or a list of them."""
        received = Received()
        try:
            content = unwrapped(value) if unwrap else value
        except UnreadableError as error:
            received.loose.append(kept_whole(error, value))
            return received
        for item in content if isinstance(content, list) else [content]:
            try:
                self._read_one(unwrapped(item) if unwrap else item, now, received)
            except UnreadableError as error:
                received.loose.append(kept_whole(error, item))
        return received

    def _read_one(self, value: object, now: datetime, received: Received) -> None:
        if not isinstance(value, dict):
            raise UnreadableError('The message is not a JSON object; send one object, as in {"shipment_id": "S1"}.')
        if recognised := self._recognise(value):
            self._read_payload(value, *recognised, now, received)
            return
        profile = self.feed.profile
        if profile and profile.payloads and not self._is_a_row(value):
            raise UnreadableError(self._not_of(profile, value))
        received.loose.append(self.scan(value, now))

    def _recognise(self, value: Fields) -> tuple[Profile, Payload] | None:
        if self.feed.profile and self.feed.profile.payloads:
            return recognise(value, [self.feed.profile])
        if has_our_columns(value):
            return None
        return recognise(value, self.feed.catalogue.profiles)

    def _is_a_row(self, value: Fields) -> bool:
        profile = self.feed.profile
        return has_our_columns(value) or bool(profile and profile.columns)

    def _not_of(self, profile: Profile, value: Fields) -> str:
        other = recognise(value, self.feed.catalogue.profiles)
        fix = f"it looks like one of {other[0].name}" if other else "`parceldesk feed inspect` shows what it holds"
        return f"The message is not a payload of the feed {profile.name}; {fix}."

    def _read_payload(self, value: Fields, profile: Profile, payload: Payload, now: datetime, into: Received) -> None:
        into.profiles.add(profile.name)
        if find(payload.ignore, value):
            into.notes[f"An event from {profile.title} that is not about tracking was left out."] += 1
            return
        parcels = list(parcels_in(value, profile, payload, self.feed.carrier))
        if not parcels:
            raise UnreadableError(
                f"{profile.title} sent no parcel in this payload: it was not found, or none was asked for."
            )
        histories = []
        for parcel in parcels:
            if parcel.is_test and not self.feed.takes_tests:
                into.tests_left_out += 1
                into.notes[f"A test-mode payload from {profile.title} was left out, since the database is live."] += 1
            else:
                histories.append(read_history(parcel, self.normaliser, now))
        current = _latest_of_each(histories) if payload.numbers_are_reused else histories
        if earlier := len(histories) - len(current):
            into.notes["An earlier parcel with the same tracking number was left out."] += earlier
        for history in current:
            into.notes.update(history.notes)
        into.histories += current


def has_our_columns(fields: Iterable[str]) -> bool:
    return _OUR_KEYS.issubset(map(column_key, fields))


def unwrapped_or_same(value: object) -> object:
    try:
        return unwrapped(value)
    except UnreadableError:
        return None


def kept_whole(error: Exception | str, value: object) -> Rejection:
    if isinstance(value, dict):
        return rejection(error, value)
    return rejection(error, {UNREAD: json.dumps(value, default=str)})


def _latest_of_each(histories: list[History]) -> list[History]:
    latest: dict[object, History] = {}
    for history in sorted(histories, key=lambda each: each.last_seen):
        latest[history.shipment_id or id(history)] = history
    return list(latest.values())
