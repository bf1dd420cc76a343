"""Tell a gate code or a unit number, which releases a hold, from an address, which a person must check."""

import re

from rules.messages.script import Promise
from rules.replies.words import Words, any_of, gist, without, words_of

_KEYS = r"(?:[#*]|pound|hash|star)"
_DOOR = r"(?:(?:front|back|side|main|outer|lobby|building|garage) )?(?:gate|door|keypad|entrance|call ?box|intercom)"
_CODE = any_of(
    rf"(?:(?:{_DOOR}|access|entry|security|building|lobby|garage|buzzer) )?"
    r"(?:codes?|gatecode|passcode|password|pin|combo|combination|codigo)"
    rf"(?: (?:for|to|at|on) (?:the |my |our )?(?:{_DOOR}|building|lobby|complex)| to get in)?",
    _DOOR,
)
_UNIT = r"(?:apt|appt|apartment|apartamento|unit|suite|ste|flat|room|rm|condo|lot|buzzer)(?: number| num)?"
_THE = r"(?:(?:the|my|our|el) )?(?:(?:new|correct) )?"
_IS = r"(?: (?:is|es|=|is now|should be|has changed to|changed to))?"
_IT_IS = r"(?:its|it is|thats|that is|it should be|should be|im|i am|we are|(?:i|we) live)(?: in| at)?"

# Where nothing says that it is a code, it must not look like a number to call.
_SHORT_CODE = rf"(?:{_KEYS} ){{0,2}}(?!911\b)(?:[a-z]?\d{{3,6}}|\d{{3,5}}[a-z])(?: {_KEYS})?"
_ANY_CODE = rf"(?:{_KEYS} ){{0,2}}[a-z]{{0,2}}\d(?:-?\d){{2,7}}[a-z]?(?: {_KEYS})?"
_NUMBER = r"(?:# )?(?:[a-z]?\d{1,4}(?:[a-z]|-\d{1,4})?|[a-z]|one|two|three|four|five|six|seven|eight|nine|ten)"

_DETAIL = any_of(
    rf"(?:heres |here is |use |try |(?:you|youll) need )?{_THE}{_CODE}{_IS} {_ANY_CODE}",
    rf"(?:{_IT_IS} )?{_THE}{_UNIT}{_IS} {_NUMBER}",
    rf"(?:you can |just )?(?:use|try|enter|press|dial|type|punch in) {_SHORT_CODE}(?: (?:on|at|for) the {_DOOR})?",
    rf"{_SHORT_CODE} (?:is|for) {_THE}{_CODE}|{_NUMBER} is {_THE}{_UNIT}",
    rf"(?:just )?(?:buzz|ring)(?: {_UNIT})? (?:# )?\d{{1,4}}[a-z]?",
)
# These may go with a code or a unit, and are not enough without one.
_ASIDE = any_of(
    r"(?:(?:on )?the |on )?(?:\d{1,2}(?:st|nd|rd|th)|ground|first|second|third|fourth|fifth|top) (?:floor|fl)",
    rf"(?:in )?(?:floor|fl|building|bldg|block) {_NUMBER}|upstairs|downstairs",
    rf"(?:i )?forgot (?:to (?:add|include|put|mention)(?: it)?|(?:to (?:add|include|put) )?{_THE}(?:{_UNIT}|{_CODE}))",
    rf"(?:press |hit |followed by |then )(?:the )?(?:{_KEYS}|enter)(?: key)?",
    r"try again|redeliver|come back|and|then|&|/",
    rf"(?:(?:the|my|our) )?(?:full )?address is(?: correct| right)?|{_IT_IS}",
)
_ALONE = {
    Promise.ASK_ACCESS: _SHORT_CODE,
    # A lone 1 or 2 may be a guess at a menu, and five digits are a zip code.
    Promise.ASK_ADDRESS: r"(?:# )?(?:[3-9]|\d{2,4}|\d{1,4}[a-z]|[a-z]\d{1,4})|(?:#|number) \d{1,4}[a-z]?",
}
# Compiled on first use: they are large, and most commands read no reply.
_GIVING = {
    asked: rf"(?:{_ASIDE} ){{0,3}}(?:{_DETAIL}(?: (?:{_ASIDE} ){{0,2}}{_DETAIL}){{0,2}}|{alone})(?: {_ASIDE}){{0,3}}"
    for asked, alone in _ALONE.items()
}

_STREETS = {
    "street": "st", "avenue": "ave", "road": "rd", "drive": "dr", "lane": "ln", "boulevard": "blvd", "court": "ct",
    "place": "pl", "terrace": "ter", "circle": "cir", "parkway": "pkwy", "highway": "hwy", "square": "sq",
    "way": "way", "trail": "trl", "crescent": "cres",
}  # fmt: skip
_ELSEWHERE = re.compile(
    rf"\b\d{{1,6}}[a-z]?(?: \w{{1,20}}){{1,4}} {any_of(*_STREETS.values())}\b|\bp ?o box\b|\bmoved\b"
    r"|\b(?:new|different|another|other|wrong|old|work|office|change (?:the|my|of)) address\b"
    r"|\b(?:to|at|with) (?:my|our|the) (?:work|office|job|neighbou?rs?)\b"
    r"|\d \D{4,40} \d{5}$"  # a town and its zip
)


def gives_details(words: Words, asked: Promise, address: str) -> bool:
    """Nothing else may be said, since the driver is handed the whole reply and no person reads it."""
    return bool(re.fullmatch(_GIVING[asked], _joined(gist(_apart_from(address, words)))))


def gives_an_address(words: Words, address: str) -> bool:
    return bool(_ELSEWHERE.search(" ".join(_apart_from(address, words))))


def _joined(words: Words) -> str:
    """As in "apt4", "12 b" and "4 4 7 1"."""
    text = re.sub(r"\b(apt|unit|ste|code|pin)(?=\d)", r"\1 ", " ".join(words))
    text = re.sub(r"\b\d(?: \d){3,7}\b", lambda digits: digits[0].replace(" ", ""), text)
    return re.sub(r"\b(\d{1,4}) ([b-h]\b|a$)", r"\1\2", text)


def _apart_from(address: str, words: Words) -> Words:
    """We ask for the address, so many repeat the one that we have before adding to it."""
    street, _, town = address.partition(",")
    text, known = f" {' '.join(_short(words))} ", f" {' '.join(_short(words_of(street)))} "
    if not known.strip() or known not in text:
        return text.split()
    return without(text.replace(known, " ").split(), set(_short(words_of(town))))


def _short(words: Words) -> Words:
    return [_STREETS.get(word, word) for word in words]
