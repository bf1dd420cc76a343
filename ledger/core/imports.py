"""The commands that a row of reference data stands for."""

from collections.abc import Sequence
from typing import assert_never

from ledger.core.transaction import Transaction
from ledger.queries.reference import owners_of
from rules.commands import DescribeParcel, Digest
from rules.inputs import Customer, Depot, Locker, ShipmentDetails
from rules.reference.customers import RECIPIENT_PREFIX, ImportCustomer
from rules.reference.depots import ImportDepot
from rules.reference.lockers import ImportLocker
from rules.streams import StreamCommand

Reference = Customer | Locker | ShipmentDetails | Depot


def imports_of(transaction: Transaction, values: Sequence[Reference]) -> list[list[StreamCommand]]:
    with_recipient = [each.shipment_id for each in values if isinstance(each, ShipmentDetails) and each.recipient]
    owners = owners_of(transaction.connection, with_recipient)
    return [_commands_for(value, owners, transaction.digest) for value in values]


def _commands_for(value: Reference, owners: dict[str, str], digest: Digest) -> list[StreamCommand]:
    match value:
        case ShipmentDetails():
            return _with_its_recipient(value, owners.get(value.shipment_id), digest)
        case Customer():
            return [ImportCustomer(value.customer_id, value)]
        case Locker():
            return [ImportLocker(value)]
        case Depot():
            return [ImportDepot(value)]
        case _:
            assert_never(value)


def _with_its_recipient(details: ShipmentDetails, owner: str | None, digest: Digest) -> list[StreamCommand]:
    """A recipient is kept as a customer, so that consent, STOP and erasure hold for them as for any other."""
    recipient = details.recipient
    given = recipient.model_dump(exclude_unset=True, exclude_none=True) if recipient else {}
    if recipient is None or not given:
        return [DescribeParcel(details.shipment_id, details)]

    contact = recipient.phone or recipient.email
    customer_id = details.customer_id or owner
    if customer_id is None or (contact and customer_id.startswith(RECIPIENT_PREFIX)):
        # One merchant's consent is not another's.
        customer_id = RECIPIENT_PREFIX + digest(f"{details.merchant_id}|{contact or details.shipment_id}")[:16]
    customer = Customer.model_validate({"customer_id": customer_id, **given})
    return [
        DescribeParcel(details.shipment_id, details.but(customer_id=customer_id)),
        ImportCustomer(customer_id, customer, only_fills_blanks=not customer_id.startswith(RECIPIENT_PREFIX)),
    ]
