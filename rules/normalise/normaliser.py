"""Which column of a scan feeds which field, and what happens when a value cannot be read."""

from collections.abc import Callable, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import Any, TypeVar

from playbook.carriers import Meaning
from playbook.schema import Policy
from playbook.vocabulary import Package
from rules.inputs import SCAN_COLUMNS, Customer, Depot, Locker, Scan, ShipmentDetails
from rules.lessons.lesson import Lessons
from rules.normalise import choices, numbers
from rules.normalise.codes import Codes, name_of
from rules.normalise.columns import Columns
from rules.normalise.errors import UNDECODED, UnreadableError, missing
from rules.normalise.extras import Extras
from rules.normalise.limits import MAX_AHEAD
from rules.normalise.reference import Parsed, ReferenceTables
from rules.normalise.text import LOST_CHARACTER, identifier, line, note
from rules.normalise.times import DateOrder, Times
from rules.normalise.zips import Zips, zip_in

T = TypeVar("T")
Reader = Callable[[str, object], T]

_CHECKED_COLUMNS = SCAN_COLUMNS[: SCAN_COLUMNS.index("reason")]  # the rest are extras


class Normaliser:
    """Each method raises UnreadableError for a row that cannot be used."""

    def __init__(
        self, policy: Policy, date_order: DateOrder | None = None, lessons: Callable[[], Lessons] | None = None
    ) -> None:
        self.lessons = lessons
        self.policy = policy
        self.date_order = date_order
        self._times = Times(policy.calendar.timezone, date_order)
        self._zips = Zips(policy.phone_region)
        self._scan_columns = Columns(_CHECKED_COLUMNS)
        self._extras = Extras(policy, self._times)
        self.codes = Codes(policy, lessons)
        self._plain_meaning = lru_cache(maxsize=1024)(self.codes.plain_meaning)
        self._zip = _remembered(self._zips.one, 50_000)
        self._package = _remembered(choices.with_codes(Package, policy.package_codes, "package_codes"))
        self._size = _remembered(choices.size)
        self._attempt = _remembered(numbers.attempt)
        self._flag = _remembered(choices.yes_or_no)
        self._address = _remembered(self._address_with_its_zips, 20_000)
        self._carrier = _remembered(self._carrier_as_written_and_named)
        self._tables = ReferenceTables(policy, self._times, self._zips, self._named_carrier)

    def scan(self, fields: Mapping[str, object], now: datetime) -> Scan:
        # Spelled out, unlike the reference tables, because it runs millions of times a day.
        shipment, when, code, said, customer, place, zip_code, package, size, attempt, flag, event, carrier = (
            self._scan_columns.values(fields)
        )
        warnings: list[str] = []
        if not (shipment_id := identifier("shipment_id", shipment)):
            raise missing("shipment_id")
        if not (at := self._times.instant("timestamp", when, warnings)):
            raise missing("timestamp")
        if at - now > MAX_AHEAD:
            raise _ahead("timestamp", at)
        text = note("status_description", said)
        carrier, carrier_name = self._carrier("carrier", carrier)
        extras = self._extras.read(fields, warnings)
        is_plain = type(code) is str and "status_source" not in fields
        meaning = self._plain_meaning(carrier_name, code) if is_plain else None
        if meaning is None:
            meaning = self._coded(carrier_name, fields, text, extras, warnings)
        address, zip_in_address, postcode = self._address("delivery_address", place)
        if LOST_CHARACTER in text or (address and LOST_CHARACTER in address):
            warnings.append(UNDECODED)
        zip_code = (None if zip_code is None else _read(self._zip, "zip_code", zip_code, warnings)) or zip_in_address
        is_improved_on = (postcode and not zip_code) or carrier_name != carrier
        return Scan(
            shipment_id,
            at,
            meaning.status,
            text,
            identifier("customer_id", customer),
            address,
            zip_code or postcode,
            self._package("package_type", package),
            _read(self._size, "package_size", size, warnings),
            self._attempt("attempt_number", attempt),
            self._flag("is_duplicate_scan", flag) or False,
            None if event is None else identifier("event_id", event),
            carrier_name,
            **extras,
            as_written=(zip_code, carrier) if is_improved_on else None,
            warnings=tuple(warnings),
        )

    def _coded(
        self, carrier: str | None, fields: Mapping[str, object], text: str, extras: dict[str, Any], warnings: list[str]
    ) -> Meaning:
        placed = self.codes.place(carrier, fields, text)
        extras["reason"] = extras.get("reason") or placed.meaning.reason
        extras["code"] = placed.code or extras.get("code")
        if placed.warning:
            warnings.append(placed.warning)
        return placed.meaning

    def code_in(self, fields: Mapping[str, object]) -> tuple[str | None, str | None]:
        """A scan's carrier and its code, as a lesson would name them."""
        *_, written = self._scan_columns.values(fields)
        carrier = self._named_carrier("carrier", written)
        return carrier, name_of(self.codes.coding(carrier, fields))

    def _address_with_its_zips(self, column: str, value: object) -> tuple[str | None, str | None, str | None]:
        """The address, a US zip in it, and a postcode of any other region."""
        address = line(column, value)
        return address, zip_in(address), self._zips.postcode_in(address)

    def _carrier_as_written_and_named(self, column: str, value: object) -> tuple[str | None, str | None]:
        written = line(column, value)
        return written, self.codes.carrier_name(written)

    def _named_carrier(self, column: str, value: object) -> str | None:
        return self._carrier(column, value)[1]

    def day(self, column: str, value: object) -> date | None:
        return self._times.day(column, value)

    def customer(self, fields: Mapping[str, object]) -> Parsed[Customer]:
        return self._tables.customer(fields)

    def locker(self, fields: Mapping[str, object]) -> Parsed[Locker]:
        return self._tables.locker(fields)

    def depot(self, fields: Mapping[str, object]) -> Parsed[Depot]:
        return self._tables.depot(fields)

    def shipment(self, fields: Mapping[str, object]) -> Parsed[ShipmentDetails]:
        return self._tables.shipment(fields)

    def reads(self, kind: str, heading: str) -> bool:
        """Whether that kind of reference data has such a column."""
        return self._tables.reads(kind, heading)

    def reference(self, kind: str, fields: Mapping[str, object], now: datetime) -> Parsed[Any]:
        parsers: dict[str, Callable[[Mapping[str, object]], Parsed[Any]]]
        parsers = {"customers": self.customer, "lockers": self.locker, "depots": self.depot, "shipments": self.shipment}
        parsed = parsers[kind](fields)
        # A mistyped year would outrank every later update, and even an erasure.
        if (as_of := getattr(parsed.value, "as_of", None)) and as_of - now > MAX_AHEAD:
            raise _ahead("as_of", as_of)
        return parsed


def _ahead(column: str, moment: datetime) -> UnreadableError:
    return UnreadableError(f"{column} {moment:%Y-%m-%d %H:%M} UTC is more than a day ahead; check its date.")


def _read(reader: Reader[T], column: str, value: object, warnings: list[str]) -> T | None:
    """For a column that is worth less than its scan."""
    try:
        return reader(column, value)
    except UnreadableError as error:
        warnings.append(f"{error} It was left out.")
        return None


def _remembered(reader: Reader[T], size: int = 256) -> Reader[T]:
    """For columns that repeat a few values."""
    cached = lru_cache(maxsize=size)(reader)
    return lambda column, value: cached(column, value) if type(value) is str or value is None else reader(column, value)
