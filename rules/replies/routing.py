"""Which parcel a text is about. Nothing in it says which of our texts it answers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from playbook.schema import Policy
from rules.commands import TakeReply
from rules.messages.compose import in_own_words
from rules.replies.reader import Answer, Offer, read_reply
from rules.replies.words import gist, vocabulary, without, words_of
from rules.terms import ReplyKind

# Letters, because a digit could as well be the choice sent again.
_LETTERS = "abcde"
_EVERY_ONE = vocabulary("both all each")
_POINTING = vocabulary("its it is for the of them one parcel parcels package option and & ending")
_SHORTEST_ENDING = 4


class Candidate(NamedTuple):
    shipment_id: str
    offer: Offer
    awaits_answer: bool


class Match(NamedTuple):
    shipment_id: str
    answer: Answer

    def command(self, reply_id: str, text: str) -> TakeReply:
        return TakeReply(self.shipment_id, reply_id, self.answer.kind, text, self.answer.choice)


class Matches(NamedTuple):
    found: list[Match]
    ambiguous: bool = False  # it would settle any one of them


def match_reply(text: str, candidates: Sequence[Candidate]) -> Matches:
    """What settles nothing goes to every parcel that is waiting for an answer, so that none goes back unheard."""
    named = [each for each in candidates if _mention(each.shipment_id).search(text)]
    if len(named) == 1:  # with more, no part of the reply can be tied to any one of them
        text = _mention(named[0].shipment_id).sub(" ", text)
    pool = named or candidates
    matches = [Match(each.shipment_id, read_reply(text, each.offer)) for each in pool]
    if settling := [match for match in matches if match.answer.settles]:
        return Matches(matches) if named else Matches(settling, ambiguous=len(settling) > 1)
    waiting = [match for match, each in zip(matches, pool, strict=True) if each.awaits_answer]
    is_an_address = any(match.answer.kind is ReplyKind.NEW_ADDRESS for match in matches)
    return Matches(matches if named or is_an_address else waiting or matches[:1])


def for_a_person(shipment_ids: Sequence[str]) -> list[Match]:
    return [Match(shipment_id, Answer(ReplyKind.UNCLEAR)) for shipment_id in shipment_ids]


def which_parcel(shipment_ids: Sequence[str], policy: Policy) -> str | None:
    """The question, or None if there are too many parcels for a text."""
    if len(shipment_ids) > len(_LETTERS):
        return None
    options = ", ".join(f"{letter.upper()} for {each}" for letter, each in zip(_LETTERS, shipment_ids, strict=False))
    return in_own_words("", f"{policy.company}: Which parcel is that for? Reply {options}, or ALL.", policy).sms


def parcels_meant(text: str, asked: Sequence[str]) -> list[str]:
    """Empty unless the text is an answer to that question and nothing else."""
    letters = dict(zip(asked, _LETTERS, strict=False))
    for shipment_id, letter in letters.items():
        text = _mention(shipment_id).sub(f" {letter} ", text)
    said = set(without(gist(words_of(text)), _POINTING))
    if said and said <= _EVERY_ONE:
        return list(asked)
    pointed_at = [[each for each in asked if word == letters[each] or _ends_in(each, word)] for word in said]
    return [each for each in asked if [each] in pointed_at] if all(len(ids) == 1 for ids in pointed_at) else []


def _mention(shipment_id: str) -> re.Pattern[str]:
    """An id that could be a choice or a unit number is taken as that."""
    too_plain = shipment_id.isdigit() and len(shipment_id) <= _SHORTEST_ENDING
    named = rf"(?<![\w-])(?:for )?(?:parcel |package )?#?{re.escape(shipment_id)}(?![\w-])"
    return re.compile("(?!)" if too_plain else named, re.IGNORECASE)


def _ends_in(shipment_id: str, word: str) -> bool:
    return len(word) >= _SHORTEST_ENDING and shipment_id.casefold().endswith(word)
