"""Turn what a customer tapped and typed on their page into commands."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from ledger.core.store import Dossier
from playbook.schema import Policy
from rules.cases.instruction_checks import Offers, offers
from rules.cases.update import CaseUpdate
from rules.commands import Command, GiveInstruction, InstructionError, TakeReply
from rules.instructions import MAX_TEXT_LENGTH, Instruction, Source
from rules.languages.words import LONGEST_TEXT
from rules.messages.script import Choice
from rules.replies.meaning import Meaning, Reading
from rules.replies.offer import Offer, offer_for
from rules.replies.reading import read_reply
from rules.terms import ReplyKind

SEND_BACK = "send_back"  # which only asks whether they are sure
CONFIRMED_RETURN = "confirmed_return"
GO_BACK = "go_back"
NOT_RECEIVED = "not_received:"  # and then the parcel

_FOR_THE_DRIVER = ("details", "safe_place", "neighbour")

Typed = Annotated[str, AfterValidator(lambda text: text.replace("\0", "").replace("\r\n", "\n").strip())]


class Answer(BaseModel):
    """Every button sends the whole form, so nothing that was typed is left behind."""

    choice: Typed = ""
    details: Typed = ""
    safe_place: Typed = ""
    neighbour: Typed = ""
    address: Typed = ""
    text: Typed = ""  # for the desk
    language: Typed = ""  # of the page, for when the database cannot say

    @property
    def overlong(self) -> int | None:
        """The limit that one of its texts is over."""
        if any(len(getattr(self, name)) > MAX_TEXT_LENGTH for name in (*_FOR_THE_DRIVER, "address")):
            return MAX_TEXT_LENGTH
        return LONGEST_TEXT if len(self.text) > LONGEST_TEXT else None


def update_of(dossier: Dossier, policy: Policy) -> CaseUpdate:
    return CaseUpdate(dossier.state, dossier.context, policy, dossier.context.now)


def still_to_come(parcels: Sequence[Dossier]) -> list[Dossier]:
    """Or the first, if all have ended."""
    return [each for each in parcels if not each.state.tracking.progress.ended] or [parcels[0]]


def parcels_meant_by(answer: Answer, parcels: Sequence[Dossier]) -> list[Dossier]:
    disputed = [each for each in parcels if answer.choice == NOT_RECEIVED + each.state.shipment_id]
    return disputed or still_to_come(parcels)


def commands_for(answer: Answer, dossier: Dossier, policy: Policy, reply_id: str) -> list[Command]:
    """Raises InstructionError for a choice that is not on offer."""
    update = update_of(dossier, policy)
    state = dossier.state
    addresses = dossier.all_texts("address") or [""]
    offer = offer_for(update, state.message.draft if state.message else None, addresses[-1], update.at)
    if answer.choice == NOT_RECEIVED + state.shipment_id:
        words = answer.text or "Chose on their page: I have not received it."
        return [TakeReply(state.shipment_id, reply_id, ReplyKind.NOT_RECEIVED, words, acknowledge=False)]

    instruction = _with_fields(_chosen(answer.choice, offers(update), offer), answer, offer)
    note = read_reply(answer.text, offer) if answer.text else None
    if note and (both := _with_note(instruction, note, offer)):
        instruction, note = both, None
    commands: list[Command] = []
    if instruction.asks_for:
        commands.append(GiveInstruction(state.shipment_id, Source.PAGE, instruction, revision=state.revision))
    if note:
        commands.append(_for_a_person(state.shipment_id, reply_id, answer.text, note))
    return commands


def _chosen(choice: str, on_offer: Offers, offer: Offer) -> Instruction:
    choices = {
        "": Instruction(),
        **{f"day:{day}": Instruction(day=day) for day in on_offer.days},
        **{f"locker:{each.locker_id}": Instruction(locker_id=each.locker_id) for each in on_offer.lockers},
    }
    if on_offer.days:
        choices[Choice.REDELIVER] = Instruction(release=True)
    if on_offer.days and Choice.AS_IT_IS in offer.choices:
        choices[Choice.AS_IT_IS] = Instruction(release=True)
    if on_offer.lockers:
        choices[Choice.LOCKER] = Instruction(locker=True)
    if on_offer.replace:
        choices[Choice.REPLACEMENT] = Instruction(replace=True)
    if on_offer.collect:
        choices["collect"] = Instruction(collect=True)
    if on_offer.send_back:
        choices[CONFIRMED_RETURN] = Instruction(send_back=True)
    if choice not in choices:
        raise InstructionError("choice_closed", "That choice is no longer open.")
    return choices[choice]


def _with_fields(instruction: Instruction, answer: Answer, offer: Offer) -> Instruction:
    """Another address is for a person to check, whichever box it was typed in."""
    texts = {name: getattr(answer, name) or None for name in _FOR_THE_DRIVER}
    address = answer.address or _another_address([text for text in texts.values() if text], offer)
    return instruction.model_copy(update={**texts, "address": address})


def _another_address(texts: Sequence[str], offer: Offer) -> str | None:
    for text in texts:
        reading = read_reply(text, offer)
        if reading.meaning is Meaning.NEW_ADDRESS:
            return (reading.instruction.address if reading.instruction else None) or text
    return None


def _with_note(instruction: Instruction, note: Reading, offer: Offer) -> Instruction | None:
    """None unless the note was understood, and adds to what was chosen without changing any of it."""
    said = note.instruction
    if note.meaning is not Meaning.INSTRUCTION or said is None or said.send_back:
        return None
    if set(said.asks_for) & set(instruction.asks_for):
        return None
    if note.adds_to_details:
        said = said.but(details=f"{offer.details}; {said.details}")
    both = instruction.model_copy(update=said.model_dump(exclude_defaults=True))
    goes_to_a_door = both.wants_a_trip or not both.courses
    return both if both.courses <= 1 and (goes_to_a_door or not both.details) else None


def _for_a_person(shipment_id: str, reply_id: str, text: str, note: Reading) -> TakeReply:
    is_as_read = note.meaning in (Meaning.NEW_ADDRESS, Meaning.NOT_RECEIVED, Meaning.THANKS)
    kind = ReplyKind(note.meaning) if is_as_read else ReplyKind.UNCLEAR
    return TakeReply(shipment_id, reply_id, kind, text, instruction=note.instruction, acknowledge=False)
