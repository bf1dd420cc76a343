"""Rows of customers, lockers, depots and shipments: which column feeds which field, and what a bad value costs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from playbook.schema import Policy
from playbook.vocabulary import Package, Tier
from rules.frozen import Frozen
from rules.inputs import Customer, Depot, Locker, Recipient, ShipmentDetails
from rules.normalise import choices, contacts, holidays, numbers
from rules.normalise.columns import Columns
from rules.normalise.errors import UNDECODED, UnreadableError, missing
from rules.normalise.languages import language
from rules.normalise.text import LOST_CHARACTER, identifier, line
from rules.normalise.times import Times
from rules.normalise.zips import Zips
from rules.terms import DESK

T = TypeVar("T")
Model = TypeVar("Model", bound=Frozen)
Fields = Mapping[str, object]
Reader = Callable[[str, object], object]

_FIELD_OF_COLUMN = {"delivery_address": "address", "package_type": "package", "package_size": "size"}
_TAKEN_AS = {None: "left out", False: "taken as no", True: "taken as yes"}


@dataclass(frozen=True)
class Parsed(Generic[T]):
    value: T  # its `model_fields_set` holds only the columns that the row had
    warnings: tuple[str, ...] = ()


class Lenient(NamedTuple):
    """A column that is worth less than its row: a value that cannot be read only warns."""

    reader: Reader
    fallback: bool | None = None
    headings: tuple[str, ...] = ()  # the first that a row has is read; by default the column's own name


class Table(Generic[Model]):
    """One kind of reference data. A blank cell resets its field; an absent column leaves it unset."""

    def __init__(self, model: type[Model], zips: Zips, **readers: Reader | Lenient) -> None:
        self._model = model
        self._zips = zips
        self._strict = {column: reader for column, reader in readers.items() if not isinstance(reader, Lenient)}
        self._lenient = {column: reader for column, reader in readers.items() if isinstance(reader, Lenient)}
        self._strict_columns = Columns(self._strict)
        self._lenient_columns = Columns(
            heading for column, lenient in self._lenient.items() for heading in lenient.headings or (column,)
        )
        self._required = [name for name, field in model.model_fields.items() if field.is_required()]
        self._defaults = {name: field.default for name, field in model.model_fields.items()}

    def reads(self, heading: str) -> bool:
        return bool(self._strict_columns.candidates((heading,)) or self._lenient_columns.candidates((heading,)))

    def parse(self, fields: Fields) -> Parsed[Model]:
        warnings: list[str] = []
        by_column = self._strict_values(fields) | self._lenient_values(fields, warnings)
        values = {_FIELD_OF_COLUMN.get(column, column): value for column, value in by_column.items()}
        if "zip_code" in self._defaults and values.get("address") and not values.get("zip_code"):
            values["zip_code"] = self._zips.in_address(str(values["address"]))
        if any(isinstance(value, str) and LOST_CHARACTER in value for value in values.values()):
            warnings.append(UNDECODED)
        return Parsed(self._build(values), tuple(warnings))

    def _strict_values(self, fields: Fields) -> dict[str, object]:
        present = self._strict_columns.present(fields)
        return {column: self._strict[column](column, value) for column, value in present.items()}

    def _lenient_values(self, fields: Fields, warnings: list[str]) -> dict[str, object]:
        found = dict(self._lenient_columns.candidates(tuple(fields)))
        values: dict[str, object] = {}
        for column, lenient in self._lenient.items():
            name = next((name for name in lenient.headings or (column,) if name in found), None)
            if name is None:
                continue
            try:
                values[column] = lenient.reader(name, _only_value(name, found[name], fields))
            except UnreadableError as error:
                warnings.append(f"{error} It was {_TAKEN_AS[lenient.fallback]}.")
                values[column] = lenient.fallback
        return values

    def _build(self, values: dict[str, Any]) -> Model:
        for name in self._required:
            if values.get(name) is None:
                raise missing(name)
        for name, value in values.items():
            if value is None:
                values[name] = self._defaults[name]
        return self._model(**values)


def _only_value(column: str, headings: list[str], fields: Fields) -> object:
    if len(headings) > 1:
        raise UnreadableError(f"{column} is given twice; remove or rename one of the two columns.")
    return fields[headings[0]]


class ReferenceTables:
    def __init__(self, policy: Policy, times: Times, zips: Zips, carrier: Reader) -> None:
        self._times = times
        money = partial(numbers.money, symbol=policy.currency_symbol)
        phone = partial(contacts.phone, region=policy.phone_region)
        self._customers = Table(
            Customer,
            zips,
            customer_id=identifier,
            name=line,
            tier=choices.with_codes(Tier, policy.tier_codes, "tier_codes"),
            preferred_channel=Lenient(choices.channel),
            exceptions_last_90d=numbers.count,
            active_credit=money,
            phone=Lenient(phone),
            email=Lenient(contacts.email),
            timezone=Lenient(contacts.timezone),
            tone_preference=Lenient(choices.tone),
            sms_consent=Lenient(choices.yes_or_no, fallback=False),
            language=Lenient(language, headings=("language", "preferred_language", "locale")),
            as_of=self._as_of,
        )
        self._lockers = Table(
            Locker,
            zips,
            locker_id=identifier,
            address=line,
            zip_code=zips.one,
            capacity_status=choices.capacity,
            operating_hours=line,
            max_package_size=choices.size,
            serves_zips=zips.many,
            free_slots=numbers.count,
            refrigerated=choices.yes_or_no,
            as_of=self._as_of,
        )
        self._depots = Table(
            Depot,
            zips,
            depot_id=identifier,
            address=line,
            operating_hours=line,
            timezone=contacts.timezone,
            holidays=holidays.region,
            closed_dates=partial(holidays.dates, times=times),
            serves_zips=zips.many,
            as_of=self._as_of,
        )
        self._shipments = Table(
            ShipmentDetails,
            zips,
            shipment_id=identifier,
            customer_id=identifier,
            delivery_address=line,
            zip_code=Lenient(zips.one),
            package_type=choices.with_codes(Package, policy.package_codes, "package_codes"),
            package_size=Lenient(choices.size),
            carrier=carrier,
            merchant_id=Lenient(identifier),
            order_id=Lenient(identifier, headings=("order_id", "order_number")),
            depot_id=Lenient(identifier),
            driver_id=Lenient(identifier),
            value=Lenient(money, headings=("value", "declared_value")),
            # Where it is unclear, the parcel is not left without a signature.
            signature_required=Lenient(choices.yes_or_no, fallback=True),
            amount_due=Lenient(money, headings=("amount_due", "cod_amount")),
            promised_by=Lenient(times.day),
            replaces=Lenient(identifier),
        )
        self._recipients = Table(
            Recipient,
            zips,
            name=Lenient(line, headings=(*_of_the_recipient("name"), "recipient")),
            phone=Lenient(phone, headings=_of_the_recipient("phone")),
            email=Lenient(contacts.email, headings=_of_the_recipient("email")),
            language=Lenient(language, headings=_of_the_recipient("language")),
            sms_consent=Lenient(choices.yes_or_no, False, (*_of_the_recipient("sms_consent"), "consent")),
        )

    def reads(self, kind: str, heading: str) -> bool:
        tables: dict[str, list[Table[Any]]] = {
            "customers": [self._customers],
            "lockers": [self._lockers],
            "depots": [self._depots],
            "shipments": [self._shipments, self._recipients],
        }
        return any(table.reads(heading) for table in tables[kind])

    def customer(self, fields: Fields) -> Parsed[Customer]:
        return self._customers.parse(fields)

    def locker(self, fields: Fields) -> Parsed[Locker]:
        return self._lockers.parse(fields)

    def depot(self, fields: Fields) -> Parsed[Depot]:
        return self._depots.parse(holidays.sorted_into_columns(fields))

    def shipment(self, fields: Fields) -> Parsed[ShipmentDetails]:
        details = self._shipments.parse(fields)
        if details.value.shipment_id.startswith(DESK):
            raise UnreadableError(f"shipment_id cannot start with {DESK}, which is kept for the desk's own notices.")
        recipient = self._recipients.parse(fields)
        warnings = tuple(dict.fromkeys(details.warnings + recipient.warnings))
        if not recipient.value.model_dump(exclude_none=True):
            return Parsed(details.value, warnings)
        return Parsed(details.value.but(recipient=recipient.value), warnings)

    def _as_of(self, column: str, value: object) -> datetime | None:
        # A bare date is the usual way to say when a list was drawn up, so it needs no warning.
        return self._times.instant(column, value, [])


def _of_the_recipient(column: str) -> tuple[str, ...]:
    return f"recipient_{column}", f"customer_{column}", column
