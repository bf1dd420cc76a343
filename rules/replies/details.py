"""Tell a gate code or a unit number, which releases a hold, from an address, which a person must check."""

import re
from itertools import groupby, pairwise

from rules.messages.script import Promise
from rules.replies.words import COURTESY, Words, vocabulary, without, words_of

_UNIT = vocabulary("apt appt apartment unit suite ste flat room rm condo lot buzzer buzz bell intercom callbox")
_CODE = vocabulary(
    "code gatecode passcode password pin gate door keypad access entry combo combination dial press enter"
)
_PLACE = vocabulary("floor fl building bldg block")
_LABELS = _UNIT | _CODE | _PLACE
_SAYING_SO = (COURTESY - {"a", "lot"}) | vocabulary("its it is im in i am we are were try use the number num # *")
_AROUND_A_LABEL = _SAYING_SO | vocabulary(
    "a my our your for to at on of and then get front back side main lobby entrance outer security garage key pound "
    "hash star live ring call box just need will youll should be works here heres there theres with followed by open "
    "forgot add missing address yes sure can that thats this correct right new door s = / & +"
)
_VALUE = re.compile(r"[a-z]{0,2}\d{1,8}(?!am|pm)[a-z]{0,2}")
_BARE = {
    Promise.ASK_ACCESS: re.compile(r"\d{3,6}|[a-z]\d{3,5}|\d{3,5}[a-z]"),
    # A lone 1 or 2 may be a guess at a menu, and five digits are a zip code.
    Promise.ASK_ADDRESS: re.compile(r"[3-9]|\d{2,4}|\d{1,4}[a-z]|[a-z]\d{1,4}"),
}

_STREETS = {
    "street": "st",
    "avenue": "ave",
    "road": "rd",
    "drive": "dr",
    "lane": "ln",
    "boulevard": "blvd",
    "court": "ct",
    "place": "pl",
    "terrace": "ter",
    "circle": "cir",
    "parkway": "pkwy",
    "highway": "hwy",
    "square": "sq",
    "way": "way",
    "trail": "trl",
    "crescent": "cres",
}
_ELSEWHERE = re.compile(
    rf"\b\d{{1,6}}[a-z]?(?: \w{{1,20}}){{1,4}} (?:{'|'.join(_STREETS.values())})\b|\bp ?o box\b|\bmoved\b"
    r"|\b(?:new|different|another|other|wrong|old|work|office|change (?:the|my|of)) address\b"
    r"|\b(?:to|at|with) (?:my|our|the) (?:work|office|job|neighbou?rs?)\b"
)


def gives_details(words: Words, asked: Promise, address: str) -> bool:
    """Every word must be of a kind that goes with a code or a unit, since the driver is handed the whole reply."""
    words = _joined(_apart_from(address, words))
    if _LABELS.isdisjoint(words):
        return _is_bare_value(words, asked)
    values = [word for before, word in pairwise(["", *words]) if _is_value(before, word)]
    labels = sum(is_label for is_label, _ in groupby(words, _LABELS.__contains__))
    # Only a unit or a buzzer has a number so short that it could be the hour.
    telling = not _UNIT.isdisjoint(words) or (not _CODE.isdisjoint(words) and any(len(each) > 2 for each in values))
    return telling and 0 < len(values) <= labels and not without(words, {*values, *_LABELS, *_AROUND_A_LABEL})


def gives_an_address(words: Words, address: str) -> bool:
    return bool(_ELSEWHERE.search(" ".join(_apart_from(address, words))))


def _is_value(before: str, word: str) -> bool:
    is_letter = len(word) == 1 and word.isalpha() and before in _UNIT | _PLACE
    return is_letter or (before not in ("at", "by") and bool(_VALUE.fullmatch(word)))


def _is_bare_value(words: Words, asked: Promise) -> bool:
    said = without(words, _SAYING_SO)
    return len(said) == 1 and bool(_BARE[asked].fullmatch(said[0]) or ("#" in words and said[0] in ("1", "2")))


def _joined(words: Words) -> Words:
    """As in "apt4", "12 b" and "4 4 7 1"."""
    text = re.sub(r"\b(apt|unit|ste|code|pin)(?=\d)", r"\1 ", " ".join(words))
    text = re.sub(r"\b\d(?: \d){2,7}\b", lambda digits: digits[0].replace(" ", ""), text)
    return re.sub(r"\b(\d{1,4}) ([b-h]\b|a$)", r"\1\2", text).split()


def _apart_from(address: str, words: Words) -> Words:
    """We ask for the address, so many repeat the one that we have before adding to it."""
    street, _, town = address.partition(",")
    text, known = f" {' '.join(_short(words))} ", f" {' '.join(_short(words_of(street)))} "
    if not known.strip() or known not in text:
        return text.split()
    return without(text.replace(known, " ").split(), set(_short(words_of(town))) - _LABELS)


def _short(words: Words) -> Words:
    return [_STREETS.get(word, word) for word in words]
