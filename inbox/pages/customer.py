"""What staff may change of a parcel's customer."""

import json
from typing import Annotated

from fastapi import Form, Response
from pydantic import BaseModel

from inbox.casefile import CaseFile
from inbox.pages.case import case_file, refused
from inbox.pages.routing import page_router
from inbox.rendering import shipment_url
from inbox.visits import Field, Operator, Text, Visit
from ledger.privacy.access_details import forget_access
from rules.commands import Comment, RefusedError, StaleError
from rules.inputs import Customer, Rejection
from rules.reference.customers import ImportCustomer

router = page_router()


class Contact(BaseModel):
    id: Text
    queue: Text = ""
    phone: Text = ""
    email: Text = ""
    was_phone: Text = ""  # as the page showed them, so that only what was edited is written
    was_email: Text = ""

    @property
    def changes(self) -> dict[str, str]:
        pairs = {"phone": (self.phone, self.was_phone), "email": (self.email, self.was_email)}
        return {name: now.strip() for name, (now, was) in pairs.items() if now.strip() != was}


@router.post("/shipment/contact")
def correct_contact(visit: Operator, contact: Annotated[Contact, Form()]) -> Response:
    try:
        update = _read(visit, case_file(visit, contact.id), contact)
    except RefusedError as error:
        return refused(visit, contact.id, contact.queue, error, contact=contact)
    note = f"Corrected the customer's {' and '.join(contact.changes)}."
    with visit.site.ledger.transaction() as transaction:
        transaction.execute(Comment(contact.id, visit.name, note))
        transaction.execute(ImportCustomer(update.customer_id, update))
    return visit.go_to(shipment_url(contact.id, contact.queue), note)


@router.post("/shipment/forget-details")
def forget_details(visit: Operator, id: Field, address: Field, queue: Field = "") -> Response:
    """`address` is the digest of the one that they are remembered for."""
    customer_id = case_file(visit, id).state.parcel.customer_id
    note = "Removed the customer's remembered access details."
    try:
        with visit.site.ledger.transaction() as transaction:
            transaction.execute(Comment(id, visit.name, note))
            if not (customer_id and forget_access(transaction.connection, customer_id, address)):
                raise StaleError("Those details have already been removed.")
    except RefusedError as error:
        return refused(visit, id, queue, error)
    return visit.go_to(shipment_url(id, queue), note)


def _read(visit: Visit, file: CaseFile, contact: Contact) -> Customer:
    """As an import would, but a value that an import would drop with a warning is refused."""
    customer_id = file.state.parcel.customer_id
    if customer_id is None or file.state.erased:
        raise RefusedError("This parcel has no customer on file.")
    if not contact.changes:
        raise RefusedError("The phone and the email are as they were.")
    # Dated now, so that a dated list from before the call does not undo it.
    row = {"customer_id": customer_id, "as_of": visit.site.ledger.clock().isoformat(), **contact.changes}
    parsed = visit.site.intake.read_reference("customers", json.dumps(row))
    if isinstance(parsed, Rejection):
        raise RefusedError(_sentence(parsed.cause))
    assert isinstance(parsed.value, Customer)
    for name, text in contact.changes.items():
        if text and getattr(parsed.value, name) is None:
            raise RefusedError(_sentence(next(iter(parsed.warnings), f"{name} is not understood.")))
    return parsed.value


def _sentence(text: str) -> str:
    return f"The {text}"
