"""Look across recent decisions, and put what they show before a person. Looking again adds nothing."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from ledger.core.store import Ledger
from ledger.incidents.managing import parcels_of, today
from ledger.queries.incidents import list_incidents
from ledger.tables.projections import decisions
from playbook.calendar import add_business_days, local_day
from playbook.reasons import Handling
from rules.commands import ReferToPerson
from rules.incidents.commands import ProposeIncident
from rules.incidents.decide import PERISHABLES_WAIT, delay_reasons
from rules.incidents.patterns import Burst, Seen, bursts_in, runs_in
from rules.incidents.state import stream_of
from rules.policy.escalation import DRIVER_PATTERN
from rules.streams import StreamCommand
from rules.terms import DESK, Stage

_LISTED_IN_A_NOTICE = 50


def watch(ledger: Ledger, since: datetime | None = None) -> None:
    """By default, over twice the longest pattern, counted back from the latest decision."""
    policy = ledger.policy
    at_the_door = [
        name for name, each in policy.reasons.items() if each.handling in (Handling.ATTEMPT, Handling.NO_ACCESS)
    ]
    with ledger.reading() as connection:
        latest = connection.scalar(select(func.max(decisions.c.occurred_at)))
        if latest is None:
            return
        minutes = 2 * max(policy.patterns.incident_minutes, policy.patterns.driver_minutes)
        since = since or min(latest, ledger.clock()) - timedelta(minutes=minutes)
        delays = _seen(connection, delay_reasons(policy), since)
        attempts = _seen(connection, at_the_door, since)

    commands = [*_proposals(ledger, delays), *_drivers_notices(ledger, attempts), *_perishables_notices(ledger)]
    if commands:
        ledger.apply(commands)


def _seen(connection: Connection, reasons: Collection[str], since: datetime) -> list[Seen]:
    decision = decisions.c
    columns = (decision.shipment_id, decision.reason, decision.zip_code, decision.depot_id, decision.driver_id)
    query = select(decision.occurred_at, *columns).where(
        decision.occurred_at >= since, decision.reason.in_(reasons), decision.seconds_taken.is_not(None)
    )
    return list(map(Seen._make, connection.execute(query.order_by(decision.occurred_at))))


def _proposals(ledger: Ledger, delays: Sequence[Seen]) -> Iterator[StreamCommand]:
    if len(delays) < ledger.policy.patterns.incident_delays:
        return
    with ledger.reading() as connection:
        known = list_incidents(connection)
    calendar = ledger.policy.calendar

    def is_answered(delay: Seen) -> bool:
        """By a proposal that waits, or by a person's word on the day of the delay."""
        day = local_day(calendar, delay.at)
        return any(
            (each.stage is Stage.PROPOSED or each.stands_on(day) or local_day(calendar, each.changed_at) >= day)
            and (each.reason == delay.reason or each.stands_on(day))
            and each.scope.but(carrier=None).covers(delay.zip_code, delay.depot_id, None)
            for each in known
        )

    for burst in bursts_in((delay for delay in delays if not is_answered(delay)), ledger.policy.patterns):
        yield _proposal(ledger, burst)


def _proposal(ledger: Ledger, burst: Burst) -> ProposeIncident:
    day = local_day(ledger.policy.calendar, burst.delays[-1].at)
    incident_id = "inc_" + ledger.digest(f"{burst.reason}|{burst.scope}|{day}")[:12]
    until = add_business_days(ledger.policy.calendar, day, 1)
    return ProposeIncident(incident_id, burst.reason, burst.scope, until, len(burst.delays))


def _drivers_notices(ledger: Ledger, attempts: Sequence[Seen]) -> Iterator[StreamCommand]:
    """At most one for a driver in a day."""
    calendar = ledger.policy.calendar
    for run in runs_in(attempts, ledger.policy.patterns):
        driver = run[0].driver_id
        notice_id = f"{DESK}driver:{driver}:{local_day(calendar, run[0].at)}"
        if ledger.notice(notice_id).version:
            continue
        listed = "; ".join(
            f"{each.shipment_id} at {each.at.astimezone(calendar.timezone):%H:%M} in {each.zip_code or 'no known zip'}"
            for each in run[:_LISTED_IN_A_NOTICE]
        )
        yield ReferToPerson(
            notice_id, DRIVER_PATTERN, f"Driver {driver} reported {len(run)} failed attempts: {listed}."
        )


def _perishables_notices(ledger: Ledger) -> Iterator[StreamCommand]:
    """One work order for all of an incident's perishables, and another only for those held since it was closed."""
    with ledger.reading() as connection:
        standing = [each for each in list_incidents(connection) if each.stands_on(today(ledger))]
    for listed in standing:
        stream_id = stream_of(listed.incident_id)
        order = ledger.notice(stream_id).order
        if order and order.closed_at is None:
            continue
        decided_at = order.closed_at if order and PERISHABLES_WAIT in order.referrals else None
        held = [each for each in parcels_of(ledger, listed) if each.held and each.perishable]
        if any(decided_at is None or (each.opened_at and each.opened_at > decided_at) for each in held):
            yield ReferToPerson(stream_id, PERISHABLES_WAIT)
