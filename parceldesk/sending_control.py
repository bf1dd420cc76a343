"""Stop and resume everything that goes out, and say how it stands."""

from ledger.core.metadata import Mode
from ledger.core.store import Ledger
from ledger.messaging import outbox
from ledger.messaging.switches import set_switch
from ledger.queries.reference import switches_on
from parceldesk.providers import Providers
from rules.commands import CloseNotice
from rules.messages.last_look import WHILE_PAUSED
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
