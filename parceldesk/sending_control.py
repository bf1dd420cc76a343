"""Stop and resume everything that goes out, and say how it stands."""

from ledger.core.metadata import Mode
from ledger.core.store import Ledger
from ledger.messaging import outbox
from ledger.messaging.switches import holding, is_opt_out, set_switch
from ledger.queries.reference import opt_out_switch, switches_on
from parceldesk import ParceldeskError
from parceldesk.providers import Providers
from rules.commands import CloseNotice
from rules.messages.last_look import WHILE_PAUSED
from rules.normalise import UnreadableError, contacts
from rules.terms import DESK, MessageStatus
from rules.timeline import words


def stop_sending(ledger: Ledger) -> None:
    with ledger.transaction() as transaction:
        set_switch(transaction, outbox.STOPPED, True, "stopped by command")


def resume_sending(ledger: Ledger) -> bool:
    """Returns whether anything was stopped or paused."""
    with ledger.transaction() as transaction:
        paused = outbox.providers_marked(transaction.connection, outbox.PAUSED)
        switches = sorted([outbox.STOPPED, *(outbox.PAUSED + name for name in paused)])
        changed = [set_switch(transaction, name, False, "resumed by command") for name in switches]
        transaction.apply([CloseNotice(DESK + name) for name in paused])
    if any(changed):
        with ledger.transaction() as transaction:
            outbox.wake_sends(transaction.connection, transaction.now, WHILE_PAUSED)
    return any(changed)


def allow_texts(ledger: Ledger, number: str) -> bool:
    """Returns whether texts to it had been stopped by a provider's error."""
    try:
        phone = contacts.phone("That", number, ledger.policy.phone_region)
    except UnreadableError as error:
        raise ParceldeskError(str(error)) from None
    if phone is None:
        raise ParceldeskError("Give a phone number, as in +13125550100.")
    switch = opt_out_switch(phone, ledger.digest)
    with ledger.transaction() as transaction, holding(transaction, switch):
        reason = switches_on(transaction.connection, [switch]).get(switch, "")
        if is_opt_out(reason):
            raise ParceldeskError("That customer asked us to stop. Only they can undo it, by texting START.")
        return set_switch(transaction, switch, False, "allowed by command")


def sending_status(ledger: Ledger, providers: Providers) -> dict[str, str]:
    with ledger.reading() as connection:
        down = outbox.providers_marked(connection, outbox.DOWN)
        paused = outbox.providers_marked(connection, outbox.PAUSED)
        counts = outbox.messages_by_status(connection)
    troubles = {name: f"down: {reason}" for name, reason in down.items()}
    troubles |= {name: f"paused: {reason}" for name, reason in paused.items()}

    status = {"Sending": _overall(ledger, providers.settings.sends_per_minute)}
    for label, provider in providers.by_label().items():
        if isinstance(provider, type):
            name, standing = label.lower(), "not configured"
        else:
            name, standing = provider.name, "configured"
        status[label] = troubles.get(name, standing)
    tallies = [f"{counts[each]:,} {words(each)}" for each in MessageStatus if each in counts]
    status["Messages"] = ", ".join(tallies) or "none"
    return status


def _overall(ledger: Ledger, sends_per_minute: int) -> str:
    if ledger.mode is Mode.REHEARSAL:
        return "off, because this database is a rehearsal"
    with ledger.reading() as connection:
        if switches_on(connection, [outbox.STOPPED]):
            return "stopped"
        if outbox.is_catching_up(connection, ledger.clock()):
            return "waiting for a backlog of scans"
    return f"on, at up to {sends_per_minute:,} messages a minute"
