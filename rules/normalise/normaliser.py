"""Which column feeds which field, and what happens when a value cannot be read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial
from typing import Any, Generic, TypeVar

from playbook.schema import Policy
from playbook.vocabulary import Package, Tier
from rules.frozen import Frozen
from rules.inputs import SCAN_COLUMNS, Customer, Locker, Scan, ShipmentDetails
from rules.normalise import choices, contacts, numbers
from rules.normalise.columns import Columns
from rules.normalise.errors import UnreadableError, missing
from rules.normalise.extras import Extras
from rules.normalise.limits import MAX_AHEAD
from rules.normalise.text import LOST_CHARACTER, identifier, line, note
from rules.normalise.times import DateOrder, Times
from rules.normalise.zips import Zips, zip_in

T = TypeVar("T")
Model = TypeVar("Model", bound=Frozen)
Reader = Callable[[str, object], T]

_CHECKED_COLUMNS = SCAN_COLUMNS[: SCAN_COLUMNS.index("reason")]  # the rest are extras
_FIELD_OF_COLUMN = {"delivery_address": "address", "package_type": "package", "package_size": "size"}

# A row is worth more than any of these, so it goes on with a warning. No size means no locker; no consent, no SMS.
_FALLBACKS: dict[str, bool | None] = {
    "zip_code": None,
    "package_size": None,
    "phone": None,
    "email": None,
    "timezone": None,
    "preferred_channel": None,
    "tone_preference": None,
    "sms_consent": False,
}
_UNDECODED = "Some characters could not be decoded and were replaced; save the file as UTF-8."


@dataclass(frozen=True)
class Parsed(Generic[T]):
    value: T  # its `model_fields_set` holds only the columns that the row had
    warnings: tuple[str, ...] = ()


class Normaliser:
    """Each method raises UnreadableError for a row that cannot be used."""

    def __init__(self, policy: Policy, date_order: DateOrder | None = None) -> None:
        self._times = Times(policy.calendar.timezone, date_order)
        zips = Zips(policy.phone_region)
        self._scan_columns = Columns(_CHECKED_COLUMNS)
        self._extras = Extras(policy, self._times)
        self._status = _remembered(choices.statuses(policy))
        self._zip = _remembered(zips.one, 50_000)
        self._package = _remembered(choices.with_codes(Package, policy.package_codes, "package_codes"))
        self._size = _remembered(choices.size)
        self._attempt = _remembered(numbers.attempt)
        self._flag = _remembered(choices.yes_or_no)
        self._carrier = _remembered(line)
        self._customers = _Table(
            Customer,
            customer_id=identifier,
            name=line,
            tier=choices.with_codes(Tier, policy.tier_codes, "tier_codes"),
            preferred_channel=choices.channel,
            exceptions_last_90d=numbers.count,
            active_credit=partial(numbers.money, symbol=policy.currency_symbol),
            phone=partial(contacts.phone, region=policy.phone_region),
            email=contacts.email,
            timezone=contacts.timezone,
            tone_preference=choices.tone,
            sms_consent=self._flag,
            as_of=self._as_of,
        )
        self._lockers = _Table(
            Locker,
            locker_id=identifier,
            address=line,
            zip_code=self._zip,
            capacity_status=choices.capacity,
            operating_hours=line,
            max_package_size=self._size,
            serves_zips=zips.many,
            free_slots=numbers.count,
            refrigerated=self._flag,
            as_of=self._as_of,
        )
        self._shipments = _Table(
            ShipmentDetails,
            shipment_id=identifier,
            customer_id=identifier,
            delivery_address=line,
            zip_code=self._zip,
            package_type=self._package,
            package_size=self._size,
            carrier=self._carrier,
        )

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
        if not (status := self._status("status_code", code)):
            raise missing("status_code")
        text = note("status_description", said)
        address = None if place is None else line("delivery_address", place)
        if LOST_CHARACTER in text or (address and LOST_CHARACTER in address):
            warnings.append(_UNDECODED)
        return Scan(
            shipment_id,
            at,
            status,
            text,
            identifier("customer_id", customer),
            address,
            (None if zip_code is None else _read(self._zip, "zip_code", zip_code, warnings)) or zip_in(address),
            self._package("package_type", package),
            _read(self._size, "package_size", size, warnings),
            self._attempt("attempt_number", attempt),
            self._flag("is_duplicate_scan", flag) or False,
            None if event is None else identifier("event_id", event),
            None if carrier is None else self._carrier("carrier", carrier),
            **self._extras.read(fields, warnings),
            warnings=tuple(warnings),
        )

    def customer(self, fields: Mapping[str, object]) -> Parsed[Customer]:
        return self._customers.parse(fields)

    def locker(self, fields: Mapping[str, object]) -> Parsed[Locker]:
        return self._lockers.parse(fields)

    def shipment(self, fields: Mapping[str, object]) -> Parsed[ShipmentDetails]:
        return self._shipments.parse(fields)

    def reference(self, kind: str, fields: Mapping[str, object], now: datetime) -> Parsed[Any]:
        parsers: dict[str, Callable[[Mapping[str, object]], Parsed[Any]]]
        parsers = {"customers": self.customer, "lockers": self.locker, "shipments": self.shipment}
        parsed = parsers[kind](fields)
        # A mistyped year would outrank every later update, and even an erasure.
        if (as_of := getattr(parsed.value, "as_of", None)) and as_of - now > MAX_AHEAD:
            raise _ahead("as_of", as_of)
        return parsed

    def _as_of(self, column: str, value: object) -> datetime | None:
        # A bare date is the usual way to say when a list was drawn up, so it needs no warning.
        return self._times.instant(column, value, [])


class _Table(Generic[Model]):
    """One kind of reference data. A blank cell resets its field; an absent column leaves it unset."""

    def __init__(self, model: type[Model], **readers: Reader[object]) -> None:
        self._model = model
        self._readers = readers
        self._columns = Columns(readers)
        self._required = [name for name, field in model.model_fields.items() if field.is_required()]
        self._defaults = {name: field.default for name, field in model.model_fields.items()}

    def parse(self, fields: Mapping[str, object]) -> Parsed[Model]:
        warnings: list[str] = []
        values = {
            _FIELD_OF_COLUMN.get(column, column): self._value(column, value, warnings)
            for column, value in self._columns.present(fields).items()
        }
        if values.get("address") and not values.get("zip_code"):
            values["zip_code"] = zip_in(str(values["address"]))
        if any(isinstance(value, str) and LOST_CHARACTER in value for value in values.values()):
            warnings.append(_UNDECODED)
        return Parsed(self._build(values), tuple(warnings))

    def _value(self, column: str, value: object, warnings: list[str]) -> object:
        reader = self._readers[column]
        return reader(column, value) if column in self._required else _read(reader, column, value, warnings)

    def _build(self, values: dict[str, Any]) -> Model:
        for name in self._required:
            if values.get(name) is None:
                raise missing(name)
        return self._model(**{name: self._defaults[name] if value is None else value for name, value in values.items()})


def _ahead(column: str, moment: datetime) -> UnreadableError:
    return UnreadableError(f"{column} {moment:%Y-%m-%d %H:%M} UTC is more than a day ahead; check its date.")


def _read(reader: Reader[T], column: str, value: object, warnings: list[str]) -> T | Any:
    try:
        return reader(column, value)
    except UnreadableError as error:
        if column not in _FALLBACKS:
            raise
        warnings.append(f"{error} It was {'left out' if _FALLBACKS[column] is None else 'taken as no'}.")
        return _FALLBACKS[column]


def _remembered(reader: Reader[T], size: int = 256) -> Reader[T]:
    """For columns that repeat a few values."""
    cached = lru_cache(maxsize=size)(reader)
    return lambda column, value: cached(column, value) if type(value) is str or value is None else reader(column, value)
