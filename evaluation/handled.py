"""One scan row and what became of it. This is all that evaluation knows of a run."""

from typing import NamedTuple

from playbook.vocabulary import Channel, Outcome, Tone
from rules.events import Decided
from rules.inputs import Customer


class Message(NamedTuple):
    channel: Channel
    tone: Tone
    text: str


class Handled(NamedTuple):
    line: int
    shipment_id: str | None  # None where a rejected row has none
    outcome: Outcome
    decision: Decided | None = None
    message: Message | None = None
    seconds: float | None = None  # from taking the scan to deciding
    note: str = ""
    customer: Customer | None = None
    private: tuple[str, ...] = ()  # the customer's known name, address, phone and email
