"""The record of sends, and the switches that hold sending back."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from ledger.core.bulk import IfPresent, locked, write
from ledger.core.metadata import Noted
from ledger.queries.reference import switches_on
from ledger.tables.messaging import sends
from ledger.tables.operations import desk, jobs
from ledger.tables.projections import messages, shipments, switches
from playbook.vocabulary import Channel
from rules.cases.react import JobKind
from rules.cases.state import Shipment
from rules.messages.handover import UNCONFIRMED, Handover
from rules.terms import Attempt, MessageStatus

STOPPED = "sending_stopped"
PAUSED = "paused:"  # and then a provider's name
DOWN = "down:"

MOST_IN_ONE_MESSAGE = 50

_IS_COUNTED = sends.c.led_by.is_(None)  # a message about several parcels counts once
_AN_ATTEMPT = re.compile(r"\w{1,64}\.\d{1,6}", re.ASCII)


class StartedSend(NamedTuple):
    shipment_id: str
    attempt: Attempt
    started_at: datetime
    customer_id: str | None
    led_by: str | None


class Recipient(NamedTuple):
    customer_id: str | None
    opt_out_switch: str | None
    day_began: datetime  # on their own clock


class Standing(NamedTuple):
    """What the outbox knows that bears on one message."""

    paused: Collection[str] = ()  # providers' names
    opted_out: bool = False
    texts_today: int = 0
    answers_today: int = 0


def is_catching_up(connection: Connection, now: datetime) -> bool:
    """Whether a consumer that is behind, or any loader of a backlog, holds a lease."""
    leases = select(desk.c.value).where(desk.c.name.startswith(Noted.CATCHING_UP_UNTIL))
    return any(now < datetime.fromisoformat(until) for until in connection.scalars(leases))


def note_loading(connection: Connection, loader: str, until: datetime) -> None:
    write(connection, desk, [{"name": _lease_of(loader), "value": until.isoformat()}], IfPresent.REPLACE)


def note_loaded(connection: Connection, loader: str) -> None:
    connection.execute(delete(desk).where(desk.c.name == _lease_of(loader)))


def is_held_back(connection: Connection, now: datetime) -> bool:
    return is_catching_up(connection, now) or bool(switches_on(connection, [STOPPED]))


def providers_marked(connection: Connection, mark: str) -> dict[str, str]:
    """The names of those that are `PAUSED`, or those that are `DOWN`, each with its reason."""
    query = select(switches.c.name, switches.c.reason).where(switches.c.name.startswith(mark), switches.c.is_on)
    return {name.removeprefix(mark): reason for name, reason in connection.execute(query)}


def standing(connection: Connection, recipient: Recipient, providers: Collection[str]) -> Standing:
    pause_switches = {PAUSED + name: name for name in providers}
    wanted = list(pause_switches)
    if recipient.opt_out_switch:
        wanted.append(recipient.opt_out_switch)
    on = switches_on(connection, wanted)
    texts, answers = texts_since(connection, recipient.customer_id, recipient.day_began)
    return Standing(
        paused=[name for switch, name in pause_switches.items() if switch in on],
        opted_out=recipient.opt_out_switch in on,
        texts_today=texts,
        answers_today=answers,
    )


@contextmanager
def one_sender_at_a_time(connection: Connection, shipment_ids: Collection[str]) -> Iterator[None]:
    """Counts made in here stay true until the commit. The lock is the stop switch's, so no send starts after a stop."""
    with locked(connection, shipments, shipment_ids), locked(connection, switches, [STOPPED]):
        yield


def has_room(connection: Connection, now: datetime, per_minute: int) -> bool:
    """Whether one more send may start."""
    recent = sends.c.started_at > now - timedelta(minutes=1)
    started = connection.scalar(select(func.count()).where(recent, _IS_COUNTED)) or 0
    return started < per_minute and not is_held_back(connection, now)


def texts_since(connection: Connection, customer_id: str | None, since: datetime) -> tuple[int, int]:
    """Those that we began, and those that answered the customer. One that may have gone counts."""
    query = select(sends.c.answers).where(
        sends.c.customer_id == customer_id, sends.c.started_at >= since, sends.c.channel == Channel.SMS, ~sends.c.failed
    )
    answers = connection.scalars(query.where(_IS_COUNTED)).all()
    return answers.count(False), answers.count(True)


def queued_in_group(connection: Connection, customer_id: str | None, group: str) -> dict[str, str]:
    """Each message's id, by its shipment's."""
    query = select(messages.c.shipment_id, messages.c.message_id).where(
        messages.c.customer_id == customer_id, messages.c.group_key == group, messages.c.status == MessageStatus.QUEUED
    )
    return dict(connection.execute(query.order_by(messages.c.shipment_id).limit(MOST_IN_ONE_MESSAGE)).all())


def start_send(
    connection: Connection, state: Shipment, attempt: Attempt, channel: Channel, now: datetime, led_by: Attempt | None
) -> None:
    row = {
        "message_id": attempt.message_id,
        "attempt": attempt.number,
        "shipment_id": state.shipment_id,
        "customer_id": state.parcel.customer_id,
        "channel": channel,
        "started_at": now,
        "failed": False,
        "answers": state.messages[attempt.message_id].draft.answers,
        "led_by": str(led_by) if led_by else None,
    }
    write(connection, sends, [row])


def note_handover(connection: Connection, attempt: Attempt, handover: Handover) -> None:
    provider_id = func.coalesce(sends.c.provider_id, handover.provider_id)
    failed = handover.status is MessageStatus.FAILED and handover.reason != UNCONFIRMED
    connection.execute(update(sends).where(_is(attempt)).values(provider_id=provider_id, failed=failed))


def send_of(connection: Connection, attempt: Attempt) -> StartedSend | None:
    return _one(connection, _is(attempt))


def sent_with(connection: Connection, send: StartedSend) -> dict[str, Attempt]:
    """The other parcels' messages that went in this one, in order of shipment."""
    query = select(sends).where(sends.c.customer_id == send.customer_id, sends.c.led_by == str(send.attempt))
    rows = connection.execute(query.order_by(sends.c.shipment_id))
    return {row.shipment_id: Attempt(row.message_id, row.attempt) for row in rows}


def send_named(connection: Connection, attempt: str, provider_id: str | None) -> StartedSend | None:
    """By the provider's id; or by our own name for it, while the provider's is not yet known."""
    if known := _one(connection, (sends.c.provider_id == provider_id) & sends.c.provider_id.is_not(None) & _IS_COUNTED):
        return known
    if not _AN_ATTEMPT.fullmatch(attempt):
        return None
    unclaimed = sends.c.provider_id.is_(None) | (sends.c.provider_id == provider_id)
    return _one(connection, _is(Attempt.parse(attempt)) & unclaimed & _IS_COUNTED)


def provider_ids(connection: Connection, customer_id: str | None) -> set[str]:
    known = select(sends.c.provider_id).where(sends.c.customer_id == customer_id, sends.c.provider_id.is_not(None))
    return set(connection.scalars(known))


def wake_sends(connection: Connection, now: datetime, within: timedelta) -> None:
    soon = (
        jobs.c.kind.in_([JobKind.SEND, JobKind.DISPATCH, JobKind.NOTIFY])
        & (jobs.c.due_at > now)
        & (jobs.c.due_at <= now + within)
    )
    connection.execute(update(jobs).where(soon).values(due_at=now))


def forget_sends(connection: Connection, before: datetime) -> None:
    connection.execute(delete(sends).where(sends.c.started_at < before))


def messages_by_status(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(messages.c.status, func.count()).group_by(messages.c.status)).all())


def _lease_of(loader: str) -> str:
    return f"{Noted.CATCHING_UP_UNTIL}:{loader}"


def _is(attempt: Attempt) -> ColumnElement[bool]:
    return (sends.c.message_id == attempt.message_id) & (sends.c.attempt == attempt.number)


def _one(connection: Connection, condition: ColumnElement[bool]) -> StartedSend | None:
    row = connection.execute(select(sends).where(condition)).first()
    if row is None:
        return None
    attempt = Attempt(row.message_id, row.attempt)
    return StartedSend(row.shipment_id, attempt, row.started_at, row.customer_id, row.led_by)
