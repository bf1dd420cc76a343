"""The forms on a parcel's page, and the command that each stands for."""

import json
from collections.abc import Mapping
from datetime import date
from math import isfinite
from typing import NamedTuple

from pydantic import BaseModel

from inbox.visits import Text
from playbook.vocabulary import Resolution
from rules.cases.preview import Option, Previewed
from rules.commands import GiveInstruction, RefusedError, RuleOnWorkOrder
from rules.instructions import Instruction, Source
from rules.terms import Verdict

TO_THE_DOOR = ("day", "address", "details", "safe_place", "neighbour")
_ELSEWHERE = ("address", "details")
_VERBS = {
    Verdict.APPROVED: "Approve",
    Verdict.OVERRIDDEN: "Override",
    Verdict.DISMISSED: "Close the case",
    Verdict.ACKNOWLEDGED: "Acknowledge",
}


class Typed(BaseModel):
    """A form as it comes back. It has only some of these fields."""

    id: Text
    revision: int
    option: Text  # the key of the form
    queue: Text = ""
    reason: Text = ""
    message: Text = ""
    drafted: Text = ""  # the message as it was shown
    day: Text = ""
    address: Text = ""
    details: Text = ""
    safe_place: Text = ""
    neighbour: Text = ""
    locker_id: Text = ""
    credit: Text = ""
    shown: Text = ""  # the fingerprint of what was last previewed
    also: Text = ""  # as JSON, the revision of each other parcel of the order that it is to cover

    @property
    def own_words(self) -> str | None:
        """An untouched message stays the template's, which has a form for each channel."""
        return None if self.message.strip() == self.drafted.strip() else self.message.strip()

    @property
    def words(self) -> list[str]:
        """All that would be a pity to lose."""
        texts = (self.reason, self.own_words, self.address, self.details, self.safe_place, self.neighbour)
        return [text.strip() for text in texts if text and text.strip()]

    @property
    def other_parcels(self) -> dict[str, int]:
        try:
            return {str(parcel): int(revision) for parcel, revision in json.loads(self.also or "{}").items()}
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            raise RefusedError("The list of the order's other parcels could not be read.") from None


class Form(NamedTuple):
    """A ruling if it has an `option`, and otherwise an instruction."""

    key: str
    verb: str
    title: str = ""  # a ruling's comes from its option
    option: Option | None = None
    fields: tuple[str, ...] = ()
    fixed: Instruction = Instruction()  # what it asks for whatever is typed
    filled_in: Mapping[str, str] = {}
    for_a_whole_order: bool = True

    @property
    def takes_a_message(self) -> bool:
        return self.option is None or self.option.disposition is not None or self.is_the_customers

    @property
    def is_the_customers(self) -> bool:
        return self.key == "requested"

    def blank(self, shipment_id: str, revision: int) -> Typed:
        return Typed(id=shipment_id, revision=revision, option=self.key, **self.filled_in)

    def command(self, typed: Typed, by: str) -> Previewed:
        """Raises RefusedError for what cannot be read."""
        if typed.own_words == "":
            raise RefusedError("The message is empty. Write one, or restore the draft.")
        if typed.own_words and self.option and self.option.verdict is Verdict.DISMISSED:
            raise RefusedError("Closing as no exception sends no message.")
        given = {name: _value(name, text) for name in self.fields if (text := getattr(typed, name))}
        instruction = self.fixed.model_copy(update=given)
        if self.option is None:
            instruction = instruction.but(message=typed.own_words)
            return GiveInstruction(typed.id, Source.STAFF, instruction, by, typed.revision, typed.reason)

        if self.is_the_customers and not instruction.asks_for:
            raise RefusedError("Fill in what the customer asked for, or choose another ruling.")
        verdict, disposition = self.option
        goes_with_it = instruction if given or self.is_the_customers else None
        return RuleOnWorkOrder(
            typed.id, by, typed.revision, verdict, disposition, typed.reason, typed.own_words, goes_with_it
        )


DELIVER = Form("deliver", "Confirm", "A day, a new address or directions", fields=TO_THE_DOOR)
RELEASE = Form("release", "Release it", "Release it for delivery", fixed=Instruction(release=True))
LOCKER = Form("locker", "Send it there", "Send to a locker", fields=("locker_id",), fixed=Instruction(locker=True))
COLLECT = Form("collect", "Confirm", "Collection at the depot", fixed=Instruction(collect=True))
HOLD = Form("hold", "Hold it", "Hold at the depot", fixed=Instruction(hold=True))
SEND_BACK = Form("send_back", "Return it", "Return to sender", fixed=Instruction(send_back=True))
REPLACE = Form("replacement", "Replace it", "Send a replacement", fields=_ELSEWHERE, fixed=Instruction(replace=True))
CREDIT = Form("credit", "Give the credit", "Give a credit", fields=("credit",), for_a_whole_order=False)
WRITE = Form("write", "Send it", "Write to the customer", for_a_whole_order=False)
STRIKE = Form("strike", "Strike it", "Strike a disputed attempt", fixed=Instruction(strike_attempt=True))
DELIVERED = Form("delivered", "Confirm", "Mark it as delivered", fixed=Instruction(delivered=True))
INSTRUCTIONS = (DELIVER, RELEASE, LOCKER, COLLECT, HOLD, SEND_BACK, REPLACE, CREDIT, WRITE, STRIKE, DELIVERED)


def ruling_form(option: Option) -> Form:
    form = Form(option.key, _VERBS[option.verdict], option=option)
    if option.disposition and option.disposition.redelivers:
        return form._replace(fields=TO_THE_DOOR)
    if option.disposition and option.disposition.resolution is Resolution.REPLACE:
        return form._replace(fields=_ELSEWHERE, fixed=REPLACE.fixed)
    return form


def request_form(request: Instruction, is_blocking: bool) -> Form:
    """A ruling that does as the customer asked, with their request in its fields."""
    is_for_the_door = request.wants_a_trip or not request.courses
    fields = TO_THE_DOOR if is_for_the_door else ()
    typed = request.model_dump(mode="json", include=set(fields), exclude_none=True)
    option = Option(Verdict.APPROVED if is_blocking else Verdict.ACKNOWLEDGED)
    fixed = request.model_copy(update=dict.fromkeys(fields))
    return Form("requested", "Confirm", "As the customer asked", option, fields, fixed, typed)


def _value(name: str, text: str) -> object:
    if name == "day":
        return _day(text)
    return _amount(text) if name == "credit" else text


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise RefusedError("Write the day as in 2026-03-06.") from None


def _amount(text: str) -> float:
    try:
        amount = float(text)
    except ValueError:
        raise RefusedError("Write the credit as a number, as in 7.50.") from None
    return round(amount, 2) if isfinite(amount) else 0
