"""What a reply says about one parcel.

A reply is acted on only if all of it is understood. So a condition, a denial, a question or an instruction
to the system needs no list of its own: it is not among the ways of giving an answer.
"""

import re
from itertools import dropwhile
from typing import NamedTuple

from rules.events import MessageDrafted
from rules.inputs import Customer
from rules.messages.script import Choice, Promise
from rules.replies.choices import chosen
from rules.replies.details import gives_an_address, gives_details
from rules.replies.words import ASSENT, THANK_YOU, Words, any_of, reaction_in, words_of
from rules.terms import ReplyKind

WANTS_DETAILS = frozenset({Promise.ASK_ACCESS, Promise.ASK_ADDRESS})

_LONGEST_PLAIN_REPLY = 240
_THANKS = rf"{THANK_YOU}(?: for (?:the (?:update|heads up|info)|letting (?:me|us) know|your help))?"
_NOD = any_of(ASSENT, "got it|noted|received|will do|no (?:problem|worries)|thats fine|see you then|liked|loved")
_ONLY_THANKS = re.compile(rf"(?:{any_of(_THANKS, _NOD)} ){{1,5}}")


class Offer(NamedTuple):
    """What the customer was asked about a parcel."""

    choices: tuple[Choice, ...] = ()
    promise: Promise | None = None
    address: str = ""
    name: str = ""


class Answer(NamedTuple):
    kind: ReplyKind
    choice: Choice | None = None

    @property
    def settles(self) -> bool:
        return self.kind in (ReplyKind.CHOICE, ReplyKind.DETAILS)


def offer_in(draft: MessageDrafted | None, addresses: list[str], customer: Customer | None) -> Offer:
    address, name = addresses[-1] if addresses else "", (customer and customer.name) or ""
    return Offer(draft.choices, draft.promise, address, name) if draft else Offer(address=address, name=name)


def read_reply(text: str, offer: Offer) -> Answer:
    if (reaction := reaction_in(text)) is not None:
        return _thanks_or_unclear(reaction, offer)
    words = _unsigned(words_of(text), offer.name)
    if len(text) <= _LONGEST_PLAIN_REPLY:
        if choice := chosen(words, offer.choices):
            return Answer(ReplyKind.CHOICE, choice)
        if offer.promise in WANTS_DETAILS and gives_details(words, offer.promise, offer.address):
            return Answer(ReplyKind.DETAILS)
    if gives_an_address(words, offer.address):
        return Answer(ReplyKind.NEW_ADDRESS)
    return _thanks_or_unclear(words, offer)


def _unsigned(words: Words, name: str) -> Words:
    """An initial is left, since it could be a unit."""
    signature = {word for word in words_of(name) if word.isalpha() and len(word) > 1}
    return list(dropwhile(signature.__contains__, reversed(words)))[::-1]


def _thanks_or_unclear(words: Words, offer: Offer) -> Answer:
    """Thanks do not answer a question, and a bare "ok" to two options may mean either."""
    text = "".join(f"{word} " for word in words)
    was_asked = offer.promise in WANTS_DETAILS or offer.promise is Promise.ASK_DAMAGE
    might_choose = len(offer.choices) > 1 and not re.search(rf"\b{THANK_YOU} ", text)
    is_thanks = _ONLY_THANKS.fullmatch(text) and not was_asked and not might_choose
    return Answer(ReplyKind.THANKS if is_thanks else ReplyKind.UNCLEAR)
