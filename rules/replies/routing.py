"""Which parcel a text is about. Nothing in it says which of our texts it answers."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rules.commands import TakeReply
from rules.languages.phrases import languages, phrases
from rules.languages.words import joined, split_words
from rules.messages.questions import LETTERS
from rules.replies.meaning import Meaning, Reading
from rules.replies.offer import Offer
from rules.replies.parts import without_courtesies
from rules.replies.reading import read_reply
from rules.terms import ReplyKind

_SHORTEST_ENDING = 4

Reader = Callable[[str, Offer], Reading]


class Candidate(NamedTuple):
    shipment_id: str
    offer: Offer
    awaits_answer: bool = False
    group: str | None = None  # shared by the parcels of an order that had one message


class Match(NamedTuple):
    shipment_id: str
    reading: Reading

    def command(self, reply_id: str, text: str, acknowledge: bool = True) -> TakeReply:
        reading = self.reading
        kind = ReplyKind.CHOICE if reading.choice else ReplyKind(reading.meaning)
        return TakeReply(
            self.shipment_id,
            reply_id,
            kind,
            text,
            reading.choice,
            reading.instruction,
            reading.adds_to_details,
            acknowledge,
        )

    def for_a_person(self) -> "Match":
        return self._replace(reading=self.reading.for_a_person())


class Matches(NamedTuple):
    found: list[Match]
    ambiguous: bool = False  # it would settle any one of them


def match_reply(text: str, candidates: Sequence[Candidate], read: Reader = read_reply) -> Matches:
    """What settles nothing goes to every parcel that is waiting for an answer, so that none goes back unheard."""
    named = named_in(text, (each.shipment_id for each in candidates))
    if len(named) == 1:  # with more, no part of the reply can be tied to any one of them
        text = _mention(named[0]).sub(" ", text)
    pool = [each for each in candidates if each.shipment_id in named] or list(candidates)
    readings = {each.shipment_id: read(text, each.offer) for each in pool}
    settled = [each for each in pool if readings[each.shipment_id].meaning is Meaning.INSTRUCTION]
    answering = _answering(settled, readings)
    ambiguous = False
    if disputed := [each for each in pool if readings[each.shipment_id].meaning is Meaning.NOT_RECEIVED]:
        pool = [each for each in disputed if each.awaits_answer] or disputed
    elif len(named) > 1:
        readings = _for_a_person(readings)
    elif settled and not answering and any(map(_may_be_about_it, readings.values())):
        readings = _for_a_person(readings)
        pool = [each for each in pool if each.awaits_answer or each in settled]
    elif settled:
        pool = answering or settled
        ambiguous = len(one_of_each_group(pool)) > 1
    elif not any(reading.meaning is Meaning.NEW_ADDRESS for reading in readings.values()):
        waiting = [each for each in pool if each.awaits_answer]
        pool = waiting or with_their_groups([pool[0].shipment_id], pool)
    return Matches([Match(each.shipment_id, readings[each.shipment_id]) for each in pool], ambiguous)


def named_in(text: str, shipment_ids: Iterable[str]) -> list[str]:
    return [shipment_id for shipment_id in shipment_ids if _mention(shipment_id).search(text)]


def one_of_each_group(candidates: Sequence[Candidate]) -> list[str]:
    firsts: dict[str, str] = {}
    for each in sorted(candidates, key=lambda candidate: candidate.shipment_id):
        firsts.setdefault(each.group or each.shipment_id, each.shipment_id)
    return list(firsts.values())


def with_their_groups(shipment_ids: Sequence[str], candidates: Sequence[Candidate]) -> list[Candidate]:
    groups = {each.group for each in candidates if each.shipment_id in shipment_ids and each.group}
    return [each for each in candidates if each.shipment_id in shipment_ids or each.group in groups]


def parcels_meant(text: str, asked: Sequence[str]) -> list[str]:
    """Empty unless the text is an answer to "which parcel?" and nothing else."""
    letters = dict(zip(asked, LETTERS.lower(), strict=False))
    for shipment_id, letter in letters.items():
        text = _mention(shipment_id).sub(f" {letter} ", text)
    for language in languages():
        vocabulary = phrases(language, "replies")
        said = joined(without_courtesies(split_words(text), vocabulary))
        said, every_one = vocabulary.pattern("every_one").subn("", said)
        words = set(vocabulary.pattern("pointing").sub("", said).split())
        if every_one and not words:
            return list(asked)
        pointed_at = [[each for each in letters if word == letters[each] or _ends_in(each, word)] for word in words]
        if words and not every_one and all(len(ids) == 1 for ids in pointed_at):
            return [each for each in asked if [each] in pointed_at]
    return []


def _for_a_person(readings: dict[str, Reading]) -> dict[str, Reading]:
    return {each: reading.for_a_person() for each, reading in readings.items()}


def _may_be_about_it(reading: Reading) -> bool:
    """The same words can be made out after one message of ours and not after another."""
    return reading.meaning is Meaning.UNCLEAR and not reading.is_beside_the_point


def _answering(settled: Sequence[Candidate], readings: dict[str, Reading]) -> list[Candidate]:
    """A reply that takes up what one message offered, or gives what it asked for, is about that one."""
    answering = []
    for each in settled:
        reading = readings[each.shipment_id]
        gives_details = reading.instruction is not None and reading.instruction.details is not None
        if reading.choice or (gives_details and each.offer.asks_for_details):
            answering.append(each)
    return answering


def _mention(shipment_id: str) -> re.Pattern[str]:
    """An id that could be a choice or a unit number is taken as that."""
    too_plain = shipment_id.isdigit() and len(shipment_id) <= _SHORTEST_ENDING
    named = rf"(?<![\w-])(?:{_before_an_id()})?#?{re.escape(shipment_id)}(?![\w-])"
    return re.compile("(?!)" if too_plain else named, re.IGNORECASE)


def _before_an_id() -> str:
    """As in "for parcel". These are matched against the text as it was typed."""
    return "|".join(each for language in languages() for each in phrases(language, "replies").listed("before_an_id"))


def _ends_in(shipment_id: str, word: str) -> bool:
    return len(word) >= _SHORTEST_ENDING and shipment_id.casefold().endswith(word)
