"""Turn a switch on or off: a phone's STOP, a paused channel, or the stop on all sending."""

from ledger.core.transaction import Transaction
from rules.reference.switches import SetSwitch


def set_switch(transaction: Transaction, name: str, on: bool, reason: str) -> bool:
    """Returns whether that changed it."""
    return bool(transaction.execute(SetSwitch(name, on, reason)).events)
