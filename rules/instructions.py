"""What a customer, a member of staff or a program asks to have done with a parcel."""

from datetime import date
from enum import StrEnum

from rules.frozen import Frozen


class Source(StrEnum):
    REPLY = "reply"
    PAGE = "page"  # the customer's own page
    STAFF = "staff"
    API = "api"

    @property
    def is_customer(self) -> bool:
        return self in (Source.REPLY, Source.PAGE)


class Instruction(Frozen):
    """Its texts are personal data, so it never enters the log as it is."""

    # Bring it to the door. These go together.
    day: date | None = None
    address: str | None = None
    details: str | None = None  # a unit, a code or directions, in the customer's own words
    safe_place: str | None = None
    neighbour: str | None = None
    release: bool = False  # end a hold, and deliver on the next working day unless `day` says otherwise

    # Or do one of these.
    locker: bool = False  # the first eligible one, unless `locker_id` names another
    locker_id: str | None = None
    collect: bool = False  # at the depot
    hold: bool = False
    send_back: bool = False
    replace: bool = False

    # For staff alone.
    credit: float | None = None
    message: str | None = None  # their own words, in place of the drafted message
    strike_attempt: bool = False
    delivered: bool = False
