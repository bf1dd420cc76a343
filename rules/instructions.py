"""What a customer, a member of staff or a program asks to have done with a parcel."""

from collections.abc import Mapping
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from rules.frozen import Frozen

MAX_TEXT_LENGTH = 500

# The fields of an instruction, by what they do.
SETS_A_COURSE = frozenset({"day", "release", "locker", "locker_id", "collect", "hold", "send_back", "replace"})
FOR_THE_DRIVER = frozenset({"day", "address", "details", "safe_place", "neighbour"})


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

    @property
    def asks_for(self) -> tuple[str, ...]:
        return tuple(self.model_dump(exclude_defaults=True))

    @property
    def wants_locker(self) -> bool:
        return self.locker or self.locker_id is not None

    @property
    def wants_it_left(self) -> bool:
        return self.safe_place is not None or self.neighbour is not None

    @property
    def wants_a_trip(self) -> bool:
        """Details alone ask for no new trip."""
        return self.release or self.day is not None or self.address is not None or self.wants_it_left

    @property
    def courses(self) -> int:
        """How many things it would have done with the parcel. More than one is a contradiction."""
        others = (self.collect, self.hold, self.send_back, self.replace, self.delivered)
        return sum((self.wants_a_trip, self.wants_locker, *others))


class Directions(NamedTuple):
    """What the driver is told with each later action."""

    new_address: str | None = None
    details: str | None = None
    safe_place: str | None = None
    neighbour: str | None = None

    @classmethod
    def kept_in(cls, texts: Mapping[str, str]) -> "Directions":
        return cls._make(map(texts.get, cls._fields))

    def as_texts(self) -> dict[str, str]:
        return {name: text for name, text in self._asdict().items() if text}

    def changed_by(self, instruction: Instruction) -> "Directions":
        """The latest stands. What was said of one address does not go to another."""
        kept = Directions(new_address=instruction.address) if instruction.address else self
        if instruction.wants_it_left:
            kept = kept._replace(safe_place=instruction.safe_place, neighbour=instruction.neighbour)
        return kept._replace(details=instruction.details or kept.details)

    def for_dispatch(self) -> str:
        """All of it on one line, for receivers that know only `details`."""
        parts = [
            self.new_address and f"New address: {self.new_address}",
            self.details,
            self.safe_place and f"Safe place: {self.safe_place}",
            self.neighbour and f"Leave with neighbour: {self.neighbour}",
        ]
        return "; ".join(filter(None, parts))
