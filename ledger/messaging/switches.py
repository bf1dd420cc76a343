"""Turn a switch on or off: a phone's STOP, a paused channel, or the stop on all sending."""

from contextlib import AbstractContextManager

from ledger.core.bulk import locked
from ledger.core.transaction import Transaction
from ledger.queries.reference import switches_on
from ledger.tables.projections import switches
from rules.reference.switches import SetSwitch

_ASKED_US = "the customer asked us to stop"
_TOLD_THE_PROVIDER = "the customer has opted out"


def set_switch(transaction: Transaction, name: str, on: bool, reason: str) -> bool:
    """Returns whether that changed it."""
    return bool(transaction.execute(SetSwitch(name, on, reason)).events)


def record_opt_out(transaction: Transaction, name: str) -> None:
    """It takes the place of a provider's error as the reason, so that an operator cannot undo it."""
    with holding(transaction, name):
        reason = switches_on(transaction.connection, [name]).get(name)
        if reason is not None and not is_opt_out(reason):
            set_switch(transaction, name, False, _ASKED_US)
        set_switch(transaction, name, True, _ASKED_US)


def is_opt_out(reason: str) -> bool:
    """Whether texts to a number were stopped by its owner, and not by a fault in reaching it."""
    return reason.startswith((_ASKED_US, _TOLD_THE_PROVIDER))


def holding(transaction: Transaction, name: str) -> AbstractContextManager[object]:
    """No one else can change the switch until the transaction ends."""
    return locked(transaction.connection, switches, [name])
