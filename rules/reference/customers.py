"""A customer's stream: imports and erasures."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from rules.commands import Context
from rules.events import CustomerImported, Event
from rules.inputs import Customer
from rules.reference.updates import updated
from rules.streams import StreamCommand

RECIPIENT_PREFIX = "recipient_"  # of the id that is made for someone who is only in a shipments list
CONTACT_FIELDS = ("name", "phone", "email")
_NO_CONTACT = dict.fromkeys(CONTACT_FIELDS)


class OnFile(NamedTuple):
    customer: Customer
    erased_at: datetime | None = None
    phone_digest: str | None = None


@dataclass(slots=True)
class CustomerCommand(StreamCommand):
    customer_id: str

    @property
    def stream_id(self) -> str:
        return self.customer_id


@dataclass(slots=True)
class ImportCustomer(CustomerCommand):
    update: Customer
    only_fills_blanks: bool = False  # for a parcel's recipient, who must not overwrite the customer list


@dataclass(slots=True)
class EraseContact(CustomerCommand):
    """A customer who was never on file is remembered as erased all the same."""


def decide(before: OnFile | None, command: CustomerCommand, context: Context) -> list[Event]:
    if isinstance(command, ImportCustomer):
        update = command.update
        if before and command.only_fills_blanks:
            update = _only_what_is_lacking(before.customer, update)
        return _import(before, update, context)
    if isinstance(command, EraseContact):
        customer = before.customer if before else Customer(customer_id=command.customer_id)
        return [_imported(_without_contact(customer), context.now, context)]
    raise TypeError(f"A customer takes no {type(command).__name__}.")


def evolve(event: Event) -> OnFile:
    """Each event holds the whole customer, with the contact details as its texts."""
    assert isinstance(event, CustomerImported)
    customer = event.profile.model_copy(update=event.texts)
    return OnFile(customer, event.erased_at, event.phone_digest)


def _import(before: OnFile | None, update: Customer, context: Context) -> list[Event]:
    if before is None:
        return [_imported(update, None, context)]
    customer, erased_at = updated(before.customer, update), before.erased_at
    # Only a record dated after an erasure may bring contact details back.
    if erased_at and update.as_of and update.as_of > erased_at:
        erased_at = None
    if erased_at:
        customer = _without_contact(customer)
    if customer == before.customer and erased_at == before.erased_at:
        return []
    return [_imported(customer, erased_at, context)]


def _only_what_is_lacking(customer: Customer, update: Customer) -> Customer:
    """Consent goes with a number, so it is not taken for any other."""
    given = update.model_dump(exclude_unset=True)
    lacking = {field: value for field, value in given.items() if getattr(customer, field) is None}
    if update.phone != (customer.phone or update.phone):
        lacking.pop("sms_consent", None)
    elif update.sms_consent is False:
        lacking["sms_consent"] = False
    return Customer.model_validate({"customer_id": customer.customer_id, **lacking})


def _imported(customer: Customer, erased_at: datetime | None, context: Context) -> CustomerImported:
    contact = {field: value for field in CONTACT_FIELDS if (value := getattr(customer, field)) is not None}
    return CustomerImported(
        at=context.now,
        profile=_without_contact(customer),
        phone_digest=context.digest(customer.phone) if customer.phone else None,
        erased_at=erased_at,
        texts=contact,
    )


def _without_contact(customer: Customer) -> Customer:
    return customer.model_copy(update=_NO_CONTACT)
