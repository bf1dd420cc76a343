"""How an update changes a customer or a locker. Columns that it leaves out keep their values."""

from datetime import datetime
from typing import NamedTuple, TypeVar

from rules.commands import Digest
from rules.events import CustomerImported
from rules.inputs import Customer, Locker

CONTACT_FIELDS = ("name", "phone", "email")
_NO_CONTACT = dict.fromkeys(CONTACT_FIELDS)

_Dated = TypeVar("_Dated", Customer, Locker)


class OnFile(NamedTuple):
    customer: Customer
    erased_at: datetime | None = None


def updated_customer(before: OnFile | None, update: Customer) -> OnFile:
    if before is None:
        return OnFile(update)
    customer = _updated(before.customer, update)
    # Only a record dated after an erasure may bring contact details back.
    if before.erased_at and (update.as_of is None or update.as_of <= before.erased_at):
        return OnFile(customer.but(**_NO_CONTACT), before.erased_at)
    return OnFile(customer)


def updated_locker(before: Locker | None, update: Locker) -> Locker:
    return _updated(before, update) if before else update


def erased(customer_id: str, before: OnFile | None, now: datetime) -> OnFile:
    return OnFile(before.customer.but(**_NO_CONTACT) if before else Customer(customer_id=customer_id), now)


def customer_event(on_file: OnFile, now: datetime, digest: Digest) -> CustomerImported:
    customer, erased_at = on_file
    phone_digest = digest(customer.phone) if customer.phone else None
    return CustomerImported(at=now, profile=customer.but(**_NO_CONTACT), phone_digest=phone_digest, erased_at=erased_at)


def _updated(before: _Dated, update: _Dated) -> _Dated:
    if update.as_of and before.as_of and update.as_of < before.as_of:
        return before
    return before.but(**update.model_dump(exclude_unset=True))
