"""A notice and a command in, events out."""

from datetime import datetime
from hashlib import blake2b
from typing import assert_never

from playbook.schema import Policy
from playbook.vocabulary import Priority, Resolution
from rules import commands as c
from rules import events as e
from rules.notices.state import Notice
from rules.policy.plan import Referral
from rules.terms import Timer, Verdict
from rules.work_orders import working

# They name the notice where a shipment's name the shipment.
NoticeCommand = c.ReferToPerson | c.CloseNotice | c.Assign | c.Snooze | c.Comment | c.RuleOnWorkOrder | c.FireTimer


def decide(notice: Notice, command: NoticeCommand, now: datetime, policy: Policy) -> list[e.Event]:
    """Raises RefusedError for a command that is not allowed. One that changes nothing gives no events."""
    match command:
        case c.ReferToPerson():
            return referred(notice, command.referral, command.note, now, policy)
        case c.CloseNotice():
            return closed(notice, now)
        case c.Assign() | c.Snooze() | c.Comment():
            return working.worked_on(notice, command, now)
        case c.RuleOnWorkOrder():
            return [_ruled(notice, command, now)]
        case c.FireTimer():
            return _overdue(notice, now)
        case _:
            assert_never(command)


def referred(notice: Notice, referral: Referral, note: str | None, now: datetime, policy: Policy) -> list[e.Event]:
    events: list[e.Event] = []
    order = notice.open_order
    if order is None or referral not in order.referrals:
        events.append(
            working.raised(order, _new_order_id(notice, now), (referral,), Priority.P4, now, policy.deadlines)
        )
    if note:
        events.append(e.Commented(at=now, by="parceldesk", texts={"comment": note}))
    return events


def closed(notice: Notice, now: datetime, verdict: Verdict = Verdict.OVERTAKEN, by: str | None = None) -> list[e.Event]:
    if notice.open_order is None:
        return []
    return [e.WorkOrderClosed(at=now, order_id=notice.open_order.order_id, verdict=verdict, by=by)]


def _ruled(notice: Notice, ruling: c.RuleOnWorkOrder, now: datetime) -> e.WorkOrderClosed:
    order = working.order_as_shown(notice, ruling.revision)
    if len(ruling.reason) > working.MAX_COMMENT_LENGTH:
        raise c.RefusedError(f"A reason takes {working.MAX_COMMENT_LENGTH:,} characters at most.")
    if ruling.message or ruling.instruction:
        raise c.RefusedError("This notice is about no parcel, so there is nobody to write to and nothing to arrange.")
    if ruling.verdict in (Verdict.OVERRIDDEN, Verdict.OVERTAKEN):
        raise c.RefusedError("There is no decision here to override.")

    is_dismissed = ruling.verdict is Verdict.DISMISSED
    reason = ruling.reason.strip()
    return e.WorkOrderClosed(
        at=now,
        order_id=order.order_id,
        verdict=Verdict.DISMISSED if is_dismissed else Verdict.ACKNOWLEDGED,
        by=ruling.by,
        resolution=Resolution.NOT_APPLICABLE if is_dismissed else None,
        texts={"reason": reason} if reason else None,
    )


def _overdue(notice: Notice, now: datetime) -> list[e.Event]:
    order = notice.open_order
    if order is None or order.overdue or order.due_at > now:
        return []
    return [e.TimerFired(at=now, timer=Timer.WORK_ORDER)]


def _new_order_id(notice: Notice, now: datetime) -> str:
    """Derived and not drawn, as a case's ids are."""
    seed = f"{notice.notice_id}|{now.isoformat()}|{notice.version}"
    return f"wo_{blake2b(seed.encode(), digest_size=9).hexdigest()}"
