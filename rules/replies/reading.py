"""What a reply says about one parcel. It is acted on only if all of it is understood."""

from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from rules.days.mentions import mark_days
from rules.instructions import Instruction
from rules.languages.phrases import languages, phrases
from rules.languages.words import as_typed, joined, split_words
from rules.messages.script import Choice, Promise
from rules.replies.automatic import is_automatic
from rules.replies.clauses import FIXED_REQUESTS, FOR_THE_DRIVER, Clause, Topic, clauses_of, is_a_remark
from rules.replies.days import day_asked
from rules.replies.fields import address_in, adds_to, corrected, texts_for_the_driver
from rules.replies.offer import Offer
from rules.replies.own_words import with_own_address, with_own_name, without_signature
from rules.replies.parts import Part, Role, has_doubt, parts_of, respelt, roles_in, without_courtesies

LONGEST_PLAIN_REPLY = 320  # two segments
_MOST_WORDS_READ = 90
_SURELY_STILL_HELD = timedelta(days=5)

_REQUESTS = FOR_THE_DRIVER | {Topic.FIXED}
_NOT_FOR_A_MODEL = frozenset({Role.NEGATION, Role.DECLINED, Role.OPTION_ONE, Role.OPTION_TWO, Role.SEND_BACK})
_DIGITS = {Role.OPTION_ONE: 1, Role.OPTION_TWO: 2}
_CHOICES = {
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


def read_reply(text: str, offer: Offer) -> Reading:
    if is_automatic(text):
        return Reading(Meaning.AUTOMATIC)
    in_turn = sorted(languages(), key=lambda language: language != offer.language)
    replies = []
    for language in in_turn:
        replies.append(_Reply(text, offer, language))
        if not replies[-1].unknown_words:
            break
    likeliest = min(replies, key=lambda reply: reply.unknown_words)
    if any(reply.says("not_received") for reply in replies):
        return Reading(Meaning.NOT_RECEIVED, language=likeliest.language)
    return likeliest.reading()._replace(language=likeliest.language)


def reading_of(requests: set[Role], at_the_door: Instruction, offer: Offer) -> Reading:
    """For a reply that was understood, by whichever reader. Its requests must agree, and answer what we asked."""
    instruction = _combined(requests, at_the_door, offer)
    if instruction is None or instruction == Instruction() or not _answers(requests, instruction, offer):
        return Reading(Meaning.UNCLEAR, _if_any(instruction or at_the_door), doubted=True)
    chosen = [_CHOICES[role] for role in requests if _CHOICES.get(role) in offer.choices]
    adds = bool(instruction.details) and adds_to(offer.details, instruction.details or "")
    return Reading(Meaning.INSTRUCTION, instruction, chosen[0] if chosen else None, adds_to_details=adds)


class _Reply:
    """A reply, taken to be in one language."""

    def __init__(self, text: str, offer: Offer, language: str) -> None:
        self.language = language
        self._offer = offer
        self._typed = as_typed(text)
        self._vocabulary = phrases(language, "replies")
        words = respelt(split_words(text)[:_MOST_WORDS_READ], self._vocabulary)
        self._is_long = len(text) > LONGEST_PLAIN_REPLY or len(words) == _MOST_WORDS_READ
        words = mark_days(words, offer.today, language)
        self._text = joined(words)
        self._words = without_courtesies(words, self._vocabulary)
        parts = with_own_address([_as_read(part, offer) for part in parts_of(self._words, language)], offer)
        self.unknown_words = sum(part.role is Role.UNKNOWN for part in parts)
        self._parts = without_signature(with_own_name(parts, offer), self._typed)
        self._roles = roles_in(self._parts) - {Role.BREAK, Role.OWN_NAME}

    def says(self, name: str) -> bool:
        return bool(self._vocabulary.pattern(name).search(self._text))

    def reading(self) -> Reading:
        if Role.BUSY in self._roles and self._roles <= {Role.BUSY, Role.LINK, Role.FILLER}:
            return Reading(Meaning.AUTOMATIC)
        clauses = clauses_of(self._parts, self._offer)
        day, is_day_clear = day_asked(self._parts, self._offer)
        at_the_door = self._at_the_door(clauses).but(day=day)
        if any(clause.topic is Topic.ADDRESS for clause in clauses):
            address = address_in(self._parts, self._typed)
            return Reading(Meaning.NEW_ADDRESS, _if_any(Instruction(address=address, day=day)))

        requests = self._fixed_requests(clauses, at_the_door)
        instruction = _combined(requests, at_the_door, self._offer)
        doubted = self._is_long or not is_day_clear or instruction is None or has_doubt(self._words, self._vocabulary)
        if doubted or not self._is_all_clear(clauses, at_the_door):
            doubted = doubted or not self._roles.isdisjoint(_NOT_FOR_A_MODEL)
            return Reading(Meaning.UNCLEAR, _if_any(instruction or at_the_door), doubted=doubted)
        if instruction == Instruction():
            return Reading(Meaning.THANKS if self._is_thanks() else Meaning.UNCLEAR, doubted=True)
        return reading_of(requests, at_the_door, self._offer)

    def _at_the_door(self, clauses: Sequence[Clause]) -> Instruction:
        texts = texts_for_the_driver(clauses, self._typed)
        details = texts.get(Topic.DETAILS)
        if set(texts) == {Topic.DETAILS} and not any(part.days for part in self._parts):
            details = self._correction() or self._typed.strip()
        return Instruction(
            details=details, safe_place=texts.get(Topic.SAFE_PLACE), neighbour=texts.get(Topic.NEIGHBOUR)
        )

    def _correction(self) -> str | None:
        for phrase in self._vocabulary.listed("this_not_that"):
            if found := self._vocabulary.compile(phrase).search(self._text):
                is_all_it_says = not self._roles & {Role.UNKNOWN, Role.SCENE, Role.NUMBER}
                is_all_it_says &= sum(part.role is Role.DETAILS for part in self._parts) == 1
                return corrected(self._offer.details, found) if is_all_it_says else None
        return None

    def _fixed_requests(self, clauses: Sequence[Clause], at_the_door: Instruction) -> set[Role]:
        parts = [part for clause in clauses if clause.topic is Topic.FIXED for part in clause.parts]
        requests = {self._as_offered(part) for part in parts if part.role in FIXED_REQUESTS}
        # "Keep it for me, I'll collect it from the locker" is one request, and so is "hold it until Friday".
        if Role.LOCKER in requests:
            requests.discard(Role.COLLECT)
        if requests & {Role.LOCKER, Role.COLLECT} or at_the_door.day:
            requests.discard(Role.HOLD)
        return requests

    def _as_offered(self, part: Part) -> Role:
        """A digit stands for the choice that it was offered as."""
        offered = [role for role, choice in _CHOICES.items() if choice in self._offer.choices]
        return next((role for role in offered if _CHOICES[role].digit == _DIGITS.get(part.role)), part.role)

    def _is_all_clear(self, clauses: Sequence[Clause], at_the_door: Instruction) -> bool:
        is_firm = Role.DAY_WANTED in self._roles or any(clause.topic in _REQUESTS for clause in clauses)
        if is_firm:
            clauses = [clause for clause in clauses if not is_a_remark(clause, self._vocabulary)]
        if not all(clause.is_clear for clause in clauses):
            return False
        may_be_left = bool(at_the_door.safe_place or at_the_door.neighbour)
        if Role.IF_OUT in self._roles and not may_be_left:
            return False
        if any(clause.topic is Topic.MORE for clause in clauses) and not (may_be_left or at_the_door.details):
            return False
        if Role.DECLINED in self._roles and at_the_door.safe_place and Role.LEAVE not in self._roles:
            return False  # "not on the step, porch or lawn"
        said = [part.role for part in self._parts if part.role is not Role.BREAK]
        return said[-1:] != [Role.CORRECTION]

    def _is_thanks(self) -> bool:
        """Thanks do not answer a question, and a bare "ok" to two options may mean either."""
        if self._offer.asks or not self._roles <= {Role.FINE, Role.DAY_EXPECTED}:
            return False
        return self.says("thanks") or (bool(self._roles) and len(self._offer.choices) <= 1)


def _as_read(part: Part, offer: Offer) -> Part:
    """Where we asked for details and gave no menu, "two" and "#2" are numbers."""
    if part.role in _DIGITS and offer.asks_for_details and not offer.choices:
        return Part(Role.NUMBER, part.words)
    return part


def _combined(requests: set[Role], at_the_door: Instruction, offer: Offer) -> Instruction | None:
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


def _if_any(instruction: Instruction) -> Instruction | None:
    return None if instruction == Instruction() else instruction
