"""`erase`: a customer's right to be forgotten."""

from typing import Annotated

import typer

from parceldesk import ParceldeskError
from parceldesk.cli import options


def erase(customer: Annotated[str, typer.Argument(help="The customer_id.")], db: options.DbOption = None) -> None:
    """Remove a customer's personal data, for good. The log still replays."""
    from ledger.privacy.erasure import erase_customer
    from parceldesk.settings import load_settings
    from parceldesk.wiring import open_runtime

    with open_runtime(load_settings(db=db), create=False) as runtime:
        customer_id = _as_stored(customer)
        erased = erase_customer(runtime.ledger, customer_id)
        if erased is None:
            raise ParceldeskError(
                f"There is no customer {customer!r} in {runtime.ledger.database}. Nothing was erased."
            )
    typer.echo(f"Erased {customer_id}. Shipments: {erased.shipments:,}. Rejected rows: {erased.rejections:,}.")


def _as_stored(typed: str) -> str:
    from rules.normalise import UnreadableError
    from rules.normalise.text import identifier

    try:
        if customer_id := identifier("customer_id", typed):
            return customer_id
    except UnreadableError as error:
        raise ParceldeskError(str(error)) from None
    raise ParceldeskError("Name the customer by their customer_id.")
