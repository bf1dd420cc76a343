"""What a reply comes to, whichever reader made it out."""

from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from rules.instructions import Instruction
from rules.messages.script import Choice, Promise
from rules.replies.fields import adds_to
from rules.replies.offer import Offer
from rules.replies.parts import Role

_SURELY_STILL_HELD = timedelta(days=5)

# The fields of an instruction that a reply fills with the customer's own words.
DRIVERS_TEXTS = frozenset({"details", "safe_place", "neighbour"})
CHOICES = {
    Role.REDELIVER: Choice.REDELIVER,
    Role.LOCKER: Choice.LOCKER,
    Role.AS_IT_IS: Choice.AS_IT_IS,
    Role.REPLACE: Choice.REPLACEMENT,
}
_INSTRUCTIONS = {
    Role.REDELIVER: Instruction(release=True),
    Role.AS_IT_IS: Instruction(release=True),
    Role.LOCKER: Instruction(locker=True),
    Role.REPLACE: Instruction(replace=True),
    Role.COLLECT: Instruction(collect=True),
    Role.HOLD: Instruction(hold=True),
    Role.SEND_BACK: Instruction(send_back=True),
}


class Meaning(StrEnum):
    INSTRUCTION = "instruction"
    NEW_ADDRESS = "new_address"
    NOT_RECEIVED = "not_received"
    THANKS = "thanks"
    AUTOMATIC = "automatic"  # or a reaction
    UNCLEAR = "unclear"  # or a complaint, a question or a condition


class Reading(NamedTuple):
    meaning: Meaning
    instruction: Instruction | None = None  # of an unclear reply, as much as could be read
    choice: Choice | None = None  # where the instruction is one that we offered
    language: str = "en"
    adds_to_details: bool = False  # those given earlier still hold
    doubted: bool = False  # it is for a person whatever its unknown words mean
    is_beside_the_point: bool = False  # it was understood, but is no answer about this parcel

    def for_a_person(self) -> "Reading":
        return Reading(Meaning.UNCLEAR, self.instruction)


def reading_of(requests: set[Role], at_the_door: Instruction, offer: Offer) -> Reading:
    """For a reply that was understood, by whichever reader. Its requests must agree, and answer what we asked."""
    instruction = combined(requests, at_the_door, offer)
    if instruction is None or instruction == Instruction() or not _answers(requests, instruction, offer):
        return Reading(Meaning.UNCLEAR, if_any(instruction or at_the_door), doubted=True, is_beside_the_point=True)
    chosen = [CHOICES[role] for role in requests if CHOICES.get(role) in offer.choices]
    adds = bool(instruction.details) and adds_to(offer.details, instruction.details or "")
    return Reading(Meaning.INSTRUCTION, instruction, chosen[0] if chosen else None, adds_to_details=adds)


def combined(requests: set[Role], at_the_door: Instruction, offer: Offer) -> Instruction | None:
    """None where the requests cannot all be met."""
    if not requests:
        return at_the_door
    if len(requests) > 1 or not requests <= _INSTRUCTIONS.keys():
        return None
    (request,) = requests
    instruction = _INSTRUCTIONS[request]
    if at_the_door == Instruction():
        return instruction
    if instruction.release:
        return at_the_door
    day = at_the_door.day
    if instruction.collect and day and at_the_door == Instruction(day=day) and day <= offer.today + _SURELY_STILL_HELD:
        return instruction
    return None


def _answers(requests: set[Role], instruction: Instruction, offer: Offer) -> bool:
    """Whether it leaves no question of ours open."""
    is_about_damage = bool(requests & {Role.AS_IT_IS, Role.REPLACE})
    if instruction.send_back:
        return True
    if is_about_damage or offer.promise is Promise.ASK_DAMAGE:
        return is_about_damage and offer.promise is Promise.ASK_DAMAGE
    if instruction.details or instruction.locker or instruction.collect or instruction.hold:
        return True
    if offer.promise is Promise.ASK_ADDRESS:
        return False
    return not (offer.promise is Promise.ASK_ACCESS and instruction.release)


def if_any(instruction: Instruction) -> Instruction | None:
    return None if instruction == Instruction() else instruction
