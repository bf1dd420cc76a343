"""What a reply says about one parcel.

A reply is acted on only if every word of it is understood. So a condition, a denial, a question or an instruction
to the system needs no list of its own: its words are not among those that make a choice.
"""

import re
from typing import NamedTuple

from rules.events import MessageDrafted
from rules.messages.script import Choice, Promise
from rules.replies.details import gives_an_address, gives_details
from rules.replies.words import COURTESY, THANKS, Words, reaction_in, respelt, vocabulary, without, words_of
from rules.terms import ReplyKind

WANTS_DETAILS = frozenset({Promise.ASK_ACCESS, Promise.ASK_ADDRESS})

_LONGEST_PLAIN_REPLY = 240
_DIGITS = {
    **dict.fromkeys(("1", "one", "first", "1st", "uno"), 1),
    **dict.fromkeys(("2", "two", "second", "2nd", "dos"), 2),
}
_NAMES = {
    **dict.fromkeys(
        ("redeliver", "redelivery", "redelivered", "again", "retry", "reattempt", "home"), Choice.REDELIVER
    ),
    **dict.fromkeys(("locker", "lockers"), Choice.LOCKER),
    **dict.fromkeys(("asis", "anyway", "anyways"), Choice.AS_IT_IS),
    **dict.fromkeys(("replace", "replaced", "replacement"), Choice.REPLACEMENT),
}
_PHRASES = (
    (re.compile(r"\bas (?:it )?is\b"), "asis"),
    (re.compile(r"\b(?:new|another) one\b"), "replacement"),
    (re.compile(r"\bre (deliver)"), r"re\1"),
    (re.compile(r"\b(option|opt|number)(\d)\b"), r"\1 \2"),
    (re.compile(r"\b(first|second|1st|2nd|locker) one\b"), r"\1"),
    (re.compile(r"^((?:\w+ )?(?:can|could|would) (?:you|u|i|we) [^?]*)\?"), r"\1"),  # a request, put politely
)
_CHOOSING = COURTESY | vocabulary(
    "i id ill we wed would will like want prefer choose pick take go with lets do use have get option opt number "
    "choice reply # the an it its me my our to in for of is be fine works sounds best yes yeah yep sure just can could send "
    "put leave drop bring try deliver delivery delivered parcel package nearby nearest"
)
_GRATEFUL = COURTESY | vocabulary(
    "for the update got it sounds noted received awesome appreciate appreciated letting me us know no problem worries "
    "that thats fine all will do see then many again"
)
_GLAD = THANKS | vocabulary("got noted received awesome appreciate appreciated liked loved")


class Offer(NamedTuple):
    """What the customer was asked about a parcel."""

    choices: tuple[Choice, ...] = ()
    promise: Promise | None = None
    address: str = ""


class Answer(NamedTuple):
    kind: ReplyKind
    choice: Choice | None = None

    @property
    def settles(self) -> bool:
        return self.kind in (ReplyKind.CHOICE, ReplyKind.DETAILS)


def offer_in(draft: MessageDrafted | None, addresses: list[str]) -> Offer:
    address = addresses[-1] if addresses else ""
    return Offer(draft.choices, draft.promise, address) if draft else Offer(address=address)


def read_reply(text: str, offer: Offer) -> Answer:
    if (reaction := reaction_in(text)) is not None:
        return Answer(ReplyKind.THANKS if reaction and _GLAD.issuperset(reaction) else ReplyKind.UNCLEAR)
    words = words_of(text)
    if gives_an_address(words, offer.address):
        return Answer(ReplyKind.NEW_ADDRESS)
    if len(text) > _LONGEST_PLAIN_REPLY:
        return Answer(ReplyKind.UNCLEAR)
    if choice := _chosen(words, offer.choices):
        return Answer(ReplyKind.CHOICE, choice)
    if offer.promise in WANTS_DETAILS and gives_details(words, offer.promise, offer.address):
        return Answer(ReplyKind.DETAILS)
    return Answer(ReplyKind.THANKS if _is_thanks(words) else ReplyKind.UNCLEAR)


def _chosen(words: Words, offered: tuple[Choice, ...]) -> Choice | None:
    text = " ".join(words)
    for phrase, shorter in _PHRASES:
        text = phrase.sub(shorter, text)
    by_digit = {choice.digit: choice for choice in offered}
    said = (respelt(word, ("redeliver", "redelivery", "replacement")) for word in without(text.split(), _CHOOSING))
    named = {by_digit.get(_DIGITS[word]) if word in _DIGITS else _NAMES.get(word) for word in said}
    return next((choice for choice in offered if named == {choice}), None)


def _is_thanks(words: Words) -> bool:
    declines = "no" in words and {"problem", "worries"}.isdisjoint(words)
    return not _GLAD.isdisjoint(words) and _GRATEFUL.issuperset(words) and not declines
