"""Whatever a feed sends in; parcels' details, scans and rejections out. Files, webhooks and topics all come here."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from rules.inputs import Rejection, Scan, ShipmentDetails
from rules.normalise import Normaliser, UnreadableError, parse_object, rejection
from rules.normalise.columns import REQUIRED, UNREAD, column_key
from rules.normalise.limits import MAX_PAYLOAD_SCANS
from streams.feeds.catalogue import OUR_JSON, SPREADSHEET, Catalogue
from streams.feeds.envelopes import is_wrapped, parse_body, unwrapped
from streams.feeds.headings import Headings, joined_up
from streams.feeds.histories import History, read_history
from streams.feeds.paths import find
from streams.feeds.payloads import Allowance, TooManyScansError, parcels_in, recognise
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
    shapes: dict[str, Payload] = field(default_factory=dict)  # those recognised, by their feed's name
    tests_left_out: int = 0
    allowance: Allowance = field(default_factory=Allowance)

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

    def takes_as_it_is(self, headings: Iterable[str]) -> bool:
        """In a row that has our own columns, any other heading stays unread, as it always was."""
        profile = self.feed.profile
        return has_our_columns(headings) and not (profile and (profile.columns or profile.timezone))

    def in_our_columns(self, fields: Fields) -> Fields:
        """Raises AmbiguousHeadingsError."""
        profile = self.feed.profile
        row = dict(fields) if self.takes_as_it_is(fields) else joined_up(self.headings.row(fields), profile)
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
        """Anything that is more than one row."""
        if isinstance(value, list):
            return any(isinstance(item, dict) for item in value)
        return isinstance(value, dict) and (is_wrapped(value) or self._recognise(value) is not None)

    def message(self, raw: bytes, now: datetime, unwrap: bool = True) -> Received:
        """The body of a request, or a message on a topic."""
        try:
            value = parse_body(raw)
            if not self.is_a_payload(value):
                value = parse_object(raw)  # a row has tighter limits
            return self.read(value, now, unwrap, MAX_PAYLOAD_SCANS)
        except (UnreadableError, TooManyScansError) as error:
            return Received(loose=[rejection(error, raw)])

    def read(self, value: object, now: datetime, unwrap: bool = True, most_scans: int | None = None) -> Received:
        """One payload or row, or a list of them."""
        received = Received(allowance=Allowance(most_scans))
        try:
            content = unwrapped(value) if unwrap else value
        except UnreadableError as error:
            return Received(loose=[_kept_whole(error, value)])
        items = content if isinstance(content, list) else [content]
        received.allowance.spend(len(items) - 1)
        for item in items:
            try:
                self._read_one(unwrapped(item) if unwrap else item, now, received)
            except UnreadableError as error:
                received.loose.append(_kept_whole(error, item))
        return received

    def _read_one(self, value: object, now: datetime, received: Received) -> None:
        if not isinstance(value, dict):
            raise UnreadableError('The message is not a JSON object; send one object, as in {"shipment_id": "S1"}.')
        if recognised := self._recognise(value):
            self._read_payload(value, *recognised, now, received)
            return
        profile = self.feed.profile
        if profile and profile.payloads and profile.name != OUR_JSON and not self._is_a_row(value):
            raise UnreadableError(self._not_of(profile, value))
        received.loose.append(self.scan(value, now))

    def _recognise(self, value: Fields) -> tuple[Profile, Payload] | None:
        if self.feed.profile and self.feed.profile.payloads:
            return recognise(value, [self.feed.profile, self.feed.catalogue.profile(OUR_JSON)])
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
        into.shapes[profile.name] = payload
        if find(payload.ignore, value):
            into.notes[f"An event from {profile.title} that is not about tracking was left out."] += 1
            return
        parcels = list(parcels_in(value, profile, payload, self.feed.carrier, into.allowance))
        if not parcels:
            raise UnreadableError(
                f"{profile.title} sent no parcel in this payload: it was not found, or none was asked for."
            )
        histories = []
        for parcel in parcels:
            if parcel.is_test and not self.feed.takes_tests:
                into.tests_left_out += 1
                into.notes[
                    f"A test-mode payload from {profile.title} was left out, since it must not reach a live database."
                ] += 1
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


def _kept_whole(error: Exception | str, value: object) -> Rejection:
    if isinstance(value, dict):
        return rejection(error, value)
    return rejection(error, {UNREAD: json.dumps(value, default=str)})


def _latest_of_each(histories: list[History]) -> list[History]:
    latest: dict[object, History] = {}
    for history in sorted(histories, key=lambda each: each.last_seen):
        latest[history.shipment_id or id(history)] = history
    return list(latest.values())
