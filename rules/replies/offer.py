"""What a reply is read against: the parcel, and what we last said about it."""

from datetime import date, datetime
from typing import NamedTuple

from playbook.schema import Calendar
from rules.cases.update import CaseUpdate
from rules.events import MessageDrafted
from rules.messages.last_look import texting_hours
from rules.messages.script import Choice, Promise, language_for


class Offer(NamedTuple):
    today: date  # for the customer, when they wrote
    calendar: Calendar
    choices: tuple[Choice, ...] = ()
    promise: Promise | None = None
    promised_day: date | None = None
    address: str = ""
    name: str = ""
    details: str = ""  # those that they gave earlier
    language: str = "en"

    @property
    def asks_for_details(self) -> bool:
        return self.promise in (Promise.ASK_ACCESS, Promise.ASK_ADDRESS)

    @property
    def asks(self) -> bool:
        return self.asks_for_details or self.promise in (Promise.ASK_DAMAGE, Promise.ASK_DAY)


def offer_for(update: CaseUpdate, draft: MessageDrafted | None, address: str, written_at: datetime) -> Offer:
    """`draft` is the last message about its course that the customer had."""
    policy, customer, case = update.policy, update.context.customer, update.state.open_case
    plan = case.in_force.plan if case and case.in_force else None
    today = written_at.astimezone(texting_hours(customer, policy).zone).date()
    is_to_come = plan is not None and plan.redelivers and plan.by is not None and plan.by > today
    return Offer(
        today=today,
        calendar=policy.calendar,
        choices=draft.choices if draft and case else (),
        promise=draft.promise if draft and case else None,
        promised_day=plan.by if plan and is_to_come else None,
        address=address,
        name=(customer.name if customer else None) or "",
        details=update.context.directions.details or "",
        language=language_for(customer, policy),
    )
