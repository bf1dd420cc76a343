"""Ask for something to be done with any parcel."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Any, Self

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, ConfigDict, Field

from inbox.api.access import TheLedger, needs
from inbox.api.bodies import Body, read_model, takes
from inbox.api.paging import NO_NULS, Id
from inbox.api.problems import Problem, problems
from ledger.access.tokens import Token
from ledger.core.store import Ledger
from playbook.vocabulary import ActionKind, Channel
from rules import events as e
from rules.cases.decide import decide
from rules.commands import GiveInstruction, RefusedError, StaleError
from rules.instructions import MAX_TEXT_LENGTH, Instruction, Source
from rules.messages.compose import MAX_EMAIL_LENGTH
from rules.normalise.limits import MAX_ID_CHARS
from rules.work_orders.working import MAX_COMMENT_LENGTH

router = APIRouter(tags=["instructions"], responses=problems(400, 403, 404, 413, 422))


def _text(description: str, longest: int = MAX_TEXT_LENGTH) -> Any:
    return Field(default=None, max_length=longest, pattern=NO_NULS, description=description)


class Extras(BaseModel):
    """What can go with a ruling, or by itself."""

    model_config = ConfigDict(extra="forbid", strict=True)

    day: date | None = Field(default=None, description="A working day on which to deliver.")
    address: str | None = _text("A new one.")
    details: str | None = _text("A unit, a code or directions. They are remembered for the customer at that address.")
    safe_place: str | None = _text("Where to leave it.")
    neighbour: str | None = _text("Whom to leave it with.")
    credit: float | None = Field(default=None, allow_inf_nan=False, description="In the policy's currency.")
    strike_attempt: bool = Field(default=False, description="Take one failed attempt off the count.")


class Instructions(Extras):
    release: bool = Field(default=False, description="End a hold and deliver, on the next working day or on `day`.")
    locker: bool = Field(default=False, description="Send it to the first eligible locker.")
    locker_id: str | None = _text("Send it to this locker.", MAX_ID_CHARS)
    collect: bool = Field(default=False, description="Keep it at the depot for the customer to collect.")
    hold: bool = False
    send_back: bool = False
    replace: bool = False
    delivered: bool = Field(default=False, description="Mark it as delivered.")
    message: str | None = _text("Sent in place of the drafted message, or by itself.", MAX_EMAIL_LENGTH)
    reason: str | None = _text("Needed to go past a veto.", MAX_COMMENT_LENGTH)
    revision: int | None = Field(default=None, description="Of the shipment. If given, it must still be so.")


class Asked(BaseModel):
    action: ActionKind
    by: date | None
    locker_id: str | None
    amount: float
    address: str | None
    details: str | None

    @classmethod
    def of(cls, request: e.ActionRequested) -> Self:
        texts = request.texts or {}
        return cls(
            action=request.kind,
            by=request.by,
            locker_id=request.locker_id,
            amount=request.amount,
            address=texts.get("new_address"),
            details=texts.get("details"),
        )


class Instructed(BaseModel):
    shipment_id: str
    revision: int = Field(description="Quote it with the next instruction.")
    decision_id: str | None = Field(description="Null unless the parcel was given a new course.")
    actions: list[Asked] = Field(description="What dispatch is asked.")
    channel: Channel | None
    message: str | None = Field(description="What the customer is told, once dispatch has accepted.")


_CONFLICT: dict[int | str, dict[str, Any]] = {
    409: {"model": Problem, "description": "The parcel has changed since that revision, or is being decided."}
}


@router.post("/shipments/{shipment_id:path}/instructions", responses=_CONFLICT, openapi_extra=takes(Instructions))
def give_instructions(
    token: Annotated[Token, needs("decide")],
    shipment_id: Id,
    body: Body,
    ledger: TheLedger,
    preview: Annotated[bool, Query(description="Answer as usual, and do nothing.")] = False,
) -> Instructed:
    """It is logged under the token's name, and settles the parcel's blocking work order if it sets a course."""
    given = read_model(Instructions, body)
    instruction = Instruction.model_validate(given.model_dump(exclude={"reason", "revision"}))
    command = GiveInstruction(shipment_id, Source.API, instruction, token.name, given.revision, given.reason or "")
    state, context, _ = ledger.dossiers([shipment_id], with_texts=False)[shipment_id]
    if not state.version:
        raise HTTPException(404, "There is no such shipment.")
    try:
        events = decide(state, command, context, ledger.policy) if preview else ledger.execute(command).events
    except RefusedError as error:
        raise HTTPException(409 if isinstance(error, StaleError) else 422, str(error)) from None
    return _instructed(ledger, shipment_id, events)


def _instructed(ledger: Ledger, shipment_id: str, events: Sequence[e.Event]) -> Instructed:
    draft = next((event for event in events if isinstance(event, e.MessageDrafted)), None)
    return Instructed(
        shipment_id=shipment_id,
        revision=ledger.shipment(shipment_id).revision,
        decision_id=next((event.decision_id for event in events if isinstance(event, e.Decided)), None),
        actions=[Asked.of(event) for event in events if isinstance(event, e.ActionRequested)],
        channel=draft.channel if draft else None,
        message=(draft.texts or {}).get(draft.channel.lower()) if draft else None,
    )
