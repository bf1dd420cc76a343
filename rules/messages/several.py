"""Make one parcel's message speak for the others of its order or incident, whose messages have the same words."""

import re
from collections.abc import Sequence

from playbook.vocabulary import Tone
from playbook.wording.phrasebook import Phrasebook
from rules.messages.layout import ID_ENDING, fits
from rules.messages.sms import to_gsm


def naming_all(text: str, parcel: str, others: Sequence[str], book: Phrasebook, tone: Tone) -> str:
    if not others:
        return text
    listed = book.say("frame.several", tone, parcel=parcel, others=book.all_of(list(others)))
    return _in_place_of(parcel, " ".join(listed.split()), text)


def counting_all(text: str, parcel: str, others: Sequence[str], book: Phrasebook, tone: Tone) -> str:
    if not others:
        return text
    counted = book.say("frame.several_counted", tone, parcel=parcel, count=book.number(len(others)))
    return _in_place_of(parcel, counted, text)


def sms_for_all(sms: str, parcel: str, others: Sequence[str], book: Phrasebook, tone: Tone) -> str:
    """Named if there is room, and else counted. The count goes even in one more segment, which is less than a text."""
    if not others:
        return sms
    written = to_gsm(parcel)
    if written not in sms:  # a text with no room has only the end of the id
        written = written[-ID_ENDING:]
    named = to_gsm(naming_all(sms, written, others, book, tone))
    if fits(named, book.policy):
        return named
    return to_gsm(counting_all(sms, written, others, book, tone))


def _in_place_of(parcel: str, words: str, text: str) -> str:
    """Only where it first stands by itself, since a short id can also be part of a date or an address."""
    return re.sub(rf"(?<!\w){re.escape(parcel)}(?!\w)", lambda _: words, text, count=1)
