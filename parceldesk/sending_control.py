"""Stop and resume everything that goes out, and say how it stands."""

from ledger.core.imports import set_switch
from ledger.core.metadata import Mode
from ledger.core.store import Ledger
from ledger.messaging import outbox
from ledger.queries.reference import switches_on
from parceldesk.jobs.handovers import channel_stream
from parceldesk.settings.messaging import MessagingSettings
from playbook.vocabulary import Channel
from rules.commands import CloseNotice
from rules.messages.last_look import WHILE_PAUSED
from rules.terms import MessageStatus
from rules.timeline import words


def stop_sending(ledger: Ledger) -> None:
    with ledger.transaction() as transaction:
        set_switch(transaction, outbox.STOPPED, True, "stopped by command")


def resume_sending(ledger: Ledger) -> bool:
    """Returns whether anything was stopped or paused."""
    with ledger.transaction() as transaction:
        switches = sorted((outbox.STOPPED, *outbox.PAUSES.values()))
        changed = [set_switch(transaction, name, False, "resumed by command") for name in switches]
        transaction.apply([CloseNotice(channel_stream(channel)) for channel in Channel])
    if any(changed):
        with ledger.transaction() as transaction:
            outbox.wake_sends(transaction.connection, transaction.now, WHILE_PAUSED)
    return any(changed)


def sending_status(ledger: Ledger, settings: MessagingSettings) -> dict[str, str]:
    with ledger.reading() as connection:
        pauses, counts = outbox.pauses(connection), outbox.messages_by_status(connection)
    standing = dict.fromkeys(Channel, "not configured") | dict.fromkeys(settings.channels, "configured")
    standing |= {channel: f"paused: {reason}" for channel, reason in pauses.items()}
    tallies = [f"{counts[status]:,} {words(status)}" for status in MessageStatus if status in counts]
    return {
        "Sending": _overall(ledger, settings),
        "SMS": standing[Channel.SMS],
        "Email": standing[Channel.EMAIL],
        "Dispatch": "configured" if settings.dispatch_url else "not configured",
        "Messages": ", ".join(tallies) or "none",
    }


def _overall(ledger: Ledger, settings: MessagingSettings) -> str:
    if ledger.mode is Mode.REHEARSAL:
        return "off, because this database is a rehearsal"
    with ledger.reading() as connection:
        if switches_on(connection, [outbox.STOPPED]):
            return "stopped"
        if outbox.is_catching_up(connection, ledger.clock()):
            return "waiting for a backlog of scans"
    return f"on, at up to {settings.sends_per_minute:,} messages a minute"
