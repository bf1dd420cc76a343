"""A shipment's one open work order."""

from playbook.vocabulary import ActionKind, Oversight, Priority, Resolution
from rules import commands as c
from rules import events as e
from rules.cases.effects import is_in_our_hands, request, withdraw
from rules.cases.update import CaseUpdate
from rules.policy.escalation import STILL_BLOCKED
from rules.policy.plan import HOLD, Referral, strongest
from rules.terms import Verdict
from rules.work_orders import working


def refer_to_person(
    update: CaseUpdate, *referrals: Referral, priority: Priority | None = None, hold: bool = True
) -> None:
    """A blocking referral also stops the parcel and anything about to be said of it."""
    priority = priority or priority_so_far(update)
    raise_order(update, tuple(referral for referral in referrals if referral != STILL_BLOCKED), priority)
    if strongest(referrals) is not Oversight.DECIDES:
        return
    withdraw(update, "a person has to decide first", in_favour_of=HOLD, keep_slot=True)
    if hold and is_in_our_hands(update):
        request(update, ActionKind.HOLD, priority)


def raise_order(update: CaseUpdate, referrals: tuple[Referral, ...], priority: Priority) -> None:
    order, now = update.state.open_order, update.context.now
    update.record(working.raised(order, update.new_id("wo"), referrals, priority, now, update.policy.deadlines))


def close_order(
    update: CaseUpdate, verdict: Verdict, by: str | None = None, resolution: Resolution | None = None, reason: str = ""
) -> None:
    order = working.open_order(update.state)
    texts = {"reason": reason.strip()} if reason.strip() else None
    update.record(
        e.WorkOrderClosed(
            at=update.at, order_id=order.order_id, verdict=verdict, by=by, resolution=resolution, texts=texts
        )
    )


def refer_with_note(update: CaseUpdate, command: c.ReferToPerson) -> None:
    order = update.state.open_order
    if not order or command.referral not in order.referrals:
        refer_to_person(update, command.referral)
    if command.note:
        update.record(e.Commented(at=update.at, by="parceldesk", texts={"comment": command.note}))


def work_on_order(update: CaseUpdate, command: c.Assign | c.Snooze | c.Comment) -> None:
    for event in working.worked_on(update.state, command, update.at):
        update.record(event)


def priority_so_far(update: CaseUpdate) -> Priority:
    if update.state.awaiting:
        return update.state.awaiting.priority
    decision = update.state.case and update.state.case.decision
    return decision.plan.priority if decision else Priority.P4
