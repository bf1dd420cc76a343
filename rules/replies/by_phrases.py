"""The first reader of a reply. It understands one whose every clause fits the phrases of a language."""

from collections.abc import Sequence
from functools import cached_property

from rules.days.mentions import DAY, mark_days
from rules.instructions import Instruction
from rules.languages.phrases import languages, phrases
from rules.languages.words import Word, as_typed, joined, split_words
from rules.replies.clauses import (
    DENIALS,
    FIXED_REQUESTS,
    FOR_THE_DRIVER,
    OPTIONS,
    Clause,
    Topic,
    clauses_of,
    is_a_remark,
)
from rules.replies.days import day_asked
from rules.replies.fields import address_in, corrected, texts_for_the_driver
from rules.replies.meaning import CHOICES, Meaning, Reading, combined, if_any, reading_of
from rules.replies.offer import Offer
from rules.replies.own_words import names_another_street, with_own_address, with_own_name, without_signature
from rules.replies.parts import Part, Role, doubts_in, parts_of, respelt, roles_in, without_courtesies

LONGEST_PLAIN_REPLY = 320  # two segments
_MOST_WORDS_READ = 90

_REQUESTS = FOR_THE_DRIVER | {Topic.FIXED}
_NOT_FOR_A_MODEL = DENIALS | OPTIONS | {Role.SEND_BACK}
_DIGITS = {Role.OPTION_ONE: 1, Role.OPTION_TWO: 2}


class Reply:
    """A reply, taken to be in one language."""

    def __init__(self, text: str, offer: Offer, language: str) -> None:
        self.language = language
        self.offer = offer
        self.typed = as_typed(text)
        self.vocabulary = phrases(language, "replies")
        words = respelt(split_words(text)[:_MOST_WORDS_READ], self.vocabulary)
        self._is_long = len(text) > LONGEST_PLAIN_REPLY or len(words) == _MOST_WORDS_READ
        self._names_a_time = bool(self.vocabulary.pattern("day_with_a_time").search(joined(words)))
        self.words = mark_days(words, offer.today, language)
        self.days = [word for word in self.words if word.text == DAY]
        self._text = joined(self.words)
        self._said = without_courtesies(self.words, self.vocabulary)
        parts = with_own_address([_as_read(part, offer) for part in parts_of(self._said, language)], offer)
        self.unknown_words = sum(part.role is Role.UNKNOWN for part in parts)
        self.parts = without_signature(with_own_name(parts, offer), self.typed)
        self._roles = roles_in(self.parts) - {Role.BREAK, Role.OWN_NAME}

    # A reply is tried in several languages, and only the likeliest is asked these.
    @cached_property
    def doubts(self) -> list[Word]:
        return doubts_in(self._said, self.vocabulary, "doubt")

    @cached_property
    def has_firm_doubt(self) -> bool:
        return self._is_long or self._names_a_time or bool(doubts_in(self._said, self.vocabulary, "firm_doubt"))

    @cached_property
    def names_another_street(self) -> bool:
        return names_another_street(self._said, self.vocabulary, self.offer)

    def says(self, name: str) -> bool:
        return bool(self.vocabulary.pattern(name).search(self._text))

    def opens_with_a_denial(self) -> bool:
        """In any language, since people mix them."""
        return any(phrases(language, "replies").pattern(Role.NEGATION).match(self._text) for language in languages())

    @cached_property
    def by_phrases(self) -> Reading:
        if Role.BUSY in self._roles and self._roles <= {Role.BUSY, Role.LINK, Role.FILLER}:
            return Reading(Meaning.AUTOMATIC)
        clauses = clauses_of(self.parts, self.offer)
        day, is_day_clear = day_asked(self.parts, self.offer)
        at_the_door = self._at_the_door(clauses).but(day=day)
        if any(clause.topic is Topic.ADDRESS for clause in clauses):
            address = address_in(self.parts, self.typed)
            return Reading(Meaning.NEW_ADDRESS, if_any(Instruction(address=address, day=day)))

        requests = self._fixed_requests(clauses, at_the_door)
        instruction = combined(requests, at_the_door, self.offer)
        doubted = self.has_firm_doubt or bool(self.doubts) or not is_day_clear or instruction is None
        if doubted or not self._is_all_clear(clauses, at_the_door):
            doubted = doubted or self.names_another_street or not self._roles.isdisjoint(_NOT_FOR_A_MODEL)
            return Reading(Meaning.UNCLEAR, if_any(instruction or at_the_door), doubted=doubted)
        if instruction == Instruction():
            return Reading(Meaning.THANKS if self._is_thanks() else Meaning.UNCLEAR, doubted=True)
        return reading_of(requests, at_the_door, self.offer)

    def _at_the_door(self, clauses: Sequence[Clause]) -> Instruction:
        texts = texts_for_the_driver(clauses, self.typed)
        details = texts.get(Topic.DETAILS)
        if set(texts) == {Topic.DETAILS} and not any(part.days for part in self.parts):
            details = self._correction() or self.typed.strip()
        return Instruction(
            details=details, safe_place=texts.get(Topic.SAFE_PLACE), neighbour=texts.get(Topic.NEIGHBOUR)
        )

    def _correction(self) -> str | None:
        for phrase in self.vocabulary.listed("this_not_that"):
            if found := self.vocabulary.compile(phrase).search(self._text):
                is_all_it_says = not self._roles & {Role.UNKNOWN, Role.SCENE, Role.NUMBER}
                is_all_it_says &= sum(part.role is Role.DETAILS for part in self.parts) == 1
                return corrected(self.offer.details, found) if is_all_it_says else None
        return None

    def _fixed_requests(self, clauses: Sequence[Clause], at_the_door: Instruction) -> set[Role]:
        parts = [part for clause in clauses if clause.topic is Topic.FIXED for part in clause.parts]
        requests = {self.as_offered(part) for part in parts if part.role in FIXED_REQUESTS}
        # "Keep it for me, I'll collect it from the locker" is one request, and so is "hold it until Friday".
        if Role.LOCKER in requests:
            requests.discard(Role.COLLECT)
        if requests & {Role.LOCKER, Role.COLLECT} or at_the_door.day:
            requests.discard(Role.HOLD)
        return requests

    def as_offered(self, part: Part) -> Role:
        """A digit stands for the choice that it was offered as."""
        offered = [role for role, choice in CHOICES.items() if choice in self.offer.choices]
        return next((role for role in offered if CHOICES[role].digit == _DIGITS.get(part.role)), part.role)

    def _is_all_clear(self, clauses: Sequence[Clause], at_the_door: Instruction) -> bool:
        is_firm = Role.DAY_WANTED in self._roles or any(clause.topic in _REQUESTS for clause in clauses)
        if is_firm:
            clauses = [clause for clause in clauses if not is_a_remark(clause, self.vocabulary)]
        if not all(clause.is_clear for clause in clauses):
            return False
        may_be_left = bool(at_the_door.safe_place or at_the_door.neighbour)
        if may_be_left and self.names_another_street:
            return False
        if Role.IF_OUT in self._roles and not may_be_left:
            return False
        if any(clause.topic is Topic.MORE for clause in clauses) and not (may_be_left or at_the_door.details):
            return False
        if Role.DECLINED in self._roles and at_the_door.safe_place and Role.LEAVE not in self._roles:
            return False  # "not on the step, porch or lawn"
        said = [part.role for part in self.parts if part.role is not Role.BREAK]
        return said[-1:] != [Role.CORRECTION]

    def _is_thanks(self) -> bool:
        """Thanks do not answer a question, and a bare "ok" to two options may mean either."""
        if self.offer.asks or not self._roles <= {Role.FINE, Role.DAY_EXPECTED}:
            return False
        return self.says("thanks") or (bool(self._roles) and len(self.offer.choices) <= 1)


def _as_read(part: Part, offer: Offer) -> Part:
    """Where we asked for details and gave no menu, "two" and "#2" are numbers."""
    if part.role in _DIGITS and offer.asks_for_details and not offer.choices:
        return Part(Role.NUMBER, part.words)
    return part


def in_likely_languages(text: str, offer: Offer) -> list[Reply]:
    """The likeliest comes first. No more are tried once one knows every word."""
    replies = []
    for language in sorted(languages(), key=lambda language: language != offer.language):
        replies.append(Reply(text, offer, language))
        if not replies[-1].unknown_words:
            break
    return sorted(replies, key=lambda reply: reply.unknown_words)
