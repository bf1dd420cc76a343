"""What a reply is read against: the parcel, and what we last said about it."""

from datetime import date
from typing import NamedTuple

from playbook.schema import Calendar
from rules.messages.script import Choice, Promise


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
        return self.asks_for_details or self.promise is Promise.ASK_DAMAGE
