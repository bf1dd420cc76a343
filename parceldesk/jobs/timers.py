"""Deadlines that run out, and the two silences that nothing announces: a parcel's and the feed's."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from ledger.core import metadata
from ledger.core.jobs import Claim
from ledger.core.store import Ledger
from ledger.messaging import inbound, outbox
from ledger.queries.stalls import unscanned_since
from parceldesk.jobs.lanes import UNHURRIED_SECONDS, Chore, Done, Lane, Later, Result
from playbook.calendar import add_working_hours
from rules.cases.react import JobKind
from rules.cases.timers import stalled_if_before
from rules.commands import CloseNotice, FireTimer, ReferToPerson
from rules.policy.escalation import FEED_SILENT
from rules.terms import DESK, Timer

FEED = f"{DESK}feed"

_BATCH = 500
_WHILE_A_TEXT_IS_READ = timedelta(minutes=1)
_SENDS_ARE_KEPT = timedelta(days=30)
_UNREAD_TEXTS_ARE_KEPT = timedelta(days=30)


def timer_lane(ledger: Ledger) -> Lane:
    is_open = partial(_is_up_to_date, ledger)
    return Lane(JobKind.TIMER, partial(_fire, ledger), _BATCH, gather_seconds=UNHURRIED_SECONDS, is_open=is_open)


def watch_chores(ledger: Ledger) -> list[Chore]:
    return [
        Chore(timedelta(minutes=10), partial(_sweep_stalls, ledger)),
        Chore(timedelta(minutes=1), partial(_watch_feed, ledger)),
        Chore(timedelta(hours=6), partial(_tidy, ledger)),
    ]


def _is_up_to_date(ledger: Ledger) -> bool:
    with ledger.reading() as connection:
        return not outbox.is_catching_up(connection, ledger.clock())


def _fire(ledger: Ledger, claims: Sequence[Claim]) -> list[Result]:
    """An answer that came in time counts, even if it is still waiting to be read."""
    if not _is_up_to_date(ledger):  # a backlog may have begun since the lane last looked
        return [Later(claim, claim.due_at) for claim in claims]
    with ledger.reading() as connection:
        written_about = inbound.parcels_with_unread_texts(connection)
    return [
        Later(claim, ledger.clock() + _WHILE_A_TEXT_IS_READ)
        if claim.shipment_id in written_about and claim.subject != Timer.WORK_ORDER
        else Done(claim, [FireTimer(claim.shipment_id, Timer(claim.subject))])
        for claim in claims
    ]


def _sweep_stalls(ledger: Ledger) -> None:
    policies = [ledger.policy, *map(ledger.policy.for_merchant, ledger.policy.merchants)]
    cutoff, after = max(stalled_if_before(ledger.clock(), policy) for policy in policies), ""
    while _is_up_to_date(ledger):
        with ledger.reading() as connection:
            quiet = unscanned_since(connection, cutoff, after, _BATCH)
        if not quiet:
            return
        ledger.apply([FireTimer(shipment_id, Timer.STALL) for shipment_id in quiet])
        after = quiet[-1]


def _watch_feed(ledger: Ledger) -> None:
    """One notice for each silence, closed by the next scan."""
    with ledger.reading() as connection:
        last_scan_at = metadata.last_scan_at(connection)
    if last_scan_at is None or not _is_up_to_date(ledger):
        return
    policy, feed = ledger.policy, ledger.notice(FEED)
    down_at = add_working_hours(policy.calendar, last_scan_at, policy.deadlines.silent_feed_working_hours)
    if feed.order and feed.order.opened_at >= down_at:
        return
    if feed.open_order:
        ledger.execute(CloseNotice(FEED))
    if ledger.clock() >= down_at:
        ledger.execute(ReferToPerson(FEED, FEED_SILENT))


def _tidy(ledger: Ledger) -> None:
    with ledger.transaction() as transaction:
        outbox.forget_sends(transaction.connection, transaction.now - _SENDS_ARE_KEPT)
        inbound.forget_texts_before(transaction.connection, transaction.now - _UNREAD_TEXTS_ARE_KEPT)
