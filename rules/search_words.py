"""The words under which a parcel is found, and the ways to read what someone has typed to find it.

Both sides are folded alike, so accents, case, punctuation, word order and a zip's last four digits make no difference.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

# A caller reads out the end of a number. Stored backwards, an end can be looked up as the start of a word.
ENDING_LENGTH = 10
SHORTEST_ENDING = 4
MOST_WORDS = 12

_LONGEST_WORD = 64
_WORD = re.compile(r"[a-z0-9]+")
_INNER_MARK = re.compile(r"[^\W_](?:[^\w\s]|_)+[^\W_]")
_ZIP_PLUS_FOUR = re.compile(r"\b(\d{5})[- ]?\d{4}\b")
_SPELLED_OUT_UMLAUT = re.compile(r"(?<=[aou])e+")
# Written with a space as often as without: "O Brien", "van Dijk".
_PARTICLES = frozenset({"al", "d", "da", "de", "di", "el", "la", "le", "mac", "mc", "o", "st", "van", "von"})
_HALF_A_POSTCODE = re.compile(r"[a-z]{1,2}\d[a-z\d]?|\d[a-z][a-z\d]")
_SECOND_HALF = re.compile(r" (?:\d[a-z]|[a-z]{1,2}\d)")
_SHORT_FORMS = {
    "street": "st",
    "saint": "st",
    "strasse": "str",
    "road": "rd",
    "avenue": "ave",
    "av": "ave",
    "drive": "dr",
    "lane": "ln",
    "boulevard": "blvd",
    "court": "ct",
    "place": "pl",
    "square": "sq",
    "terrace": "ter",
    "parkway": "pkwy",
    "highway": "hwy",
    "apartment": "apt",
    "suite": "ste",
    "north": "n",
    "south": "s",
    "east": "e",
    "west": "w",
}


class Term(NamedTuple):
    word: str  # only a-z and 0-9, so it needs no escaping in any query language
    is_a_start: bool = False  # and not the whole word


Reading = tuple[Term, ...]  # a parcel must have them all


def key_of(identifier: str) -> str:
    """The one word for a whole id or email address. Several may share it."""
    return _run_together(identifier)[:_LONGEST_WORD] or "0"


def parcel_words(shipment_id: str, order_id: str | None, customer_id: str | None, address: str | None) -> list[str]:
    words = _id_words(shipment_id)
    if order_id:
        words += _id_words(order_id)
    if customer_id:
        words.append(key_of(customer_id))
    if address:
        words += _text_words(_without_zip_plus_four(address))
    return words


def contact_words(name: str | None, phone: str | None, email: str | None) -> list[str]:
    words = _text_words(name) if name else []
    if phone:
        words.append(_ending(_run_together(phone)))
    if email:
        words.append(key_of(email))
    return words


def readings_of(typed: str) -> list[Reading]:
    """A parcel is found if it fits any one."""
    whole = _run_together(typed)
    if not whole:
        return []
    text = _without_zip_plus_four(typed)
    word_lists = (_parts(text), _chunks(text), _paired(_parts(text)))
    readings = [tuple(Term(_folded(word)) for word in words[:MOST_WORDS]) for words in word_lists]
    readings.append((Term(key_of(typed)),))
    for end in (whole, whole.lstrip("0")):  # the 0 before a national phone number is not stored
        if len(end) >= SHORTEST_ENDING and not end.isalpha():
            readings.append((Term(_ending(end), is_a_start=True),))
    return [reading for reading in dict.fromkeys(readings) if reading]


def fragments_of(typed: str) -> list[str]:
    """For when no whole word fits: what a parcel's words must each hold somewhere."""
    return [_folded(part) for part in _parts(_without_zip_plus_four(typed))[:MOST_WORDS]]


def _parts(text: str) -> list[str]:
    return _WORD.findall(_in_ascii(text).lower())


def _in_ascii(text: str) -> str:
    return text if text.isascii() else anyascii(text)


def _run_together(text: str) -> str:
    return "".join(_parts(text))


def _chunks(text: str) -> list[str]:
    """With "O'Brien" and "Smith-Jones" as one word each."""
    return [word for chunk in text.split() if (word := _run_together(chunk))]


def _without_zip_plus_four(text: str) -> str:
    return _ZIP_PLUS_FOUR.sub(r"\1", _in_ascii(text))


def _ending(word: str) -> str:
    return word[::-1][:ENDING_LENGTH]


@lru_cache(maxsize=20_000)
def _folded(word: str) -> str:
    if word in _SHORT_FORMS:
        return _SHORT_FORMS[word]
    if word.isalpha():
        word = _SPELLED_OUT_UMLAUT.sub("", word)  # so that Mueller is Müller
    return word[:_LONGEST_WORD]


def _id_words(identifier: str) -> list[str]:
    parts = _parts(identifier)
    whole = "".join(parts) or "0"
    words = [whole[:_LONGEST_WORD], _ending(whole)]
    if len(parts) > 1:
        words += map(_folded, parts)
    return words


def _text_words(text: str) -> list[str]:
    parts = _parts(text)
    joined = _chunks(text) if _INNER_MARK.search(_in_ascii(text)) else []
    may_pair = not _PARTICLES.isdisjoint(parts) or _SECOND_HALF.search(" ".join(parts))
    words = dict.fromkeys((*parts, *joined, *(_paired(parts) if may_pair else ())))
    return list(map(_folded, words))


def _paired(parts: list[str]) -> list[str]:
    words: list[str] = []
    for part in parts:
        if words and _belong_together(words[-1], part):
            words[-1] += part
        else:
            words.append(part)
    return words


def _belong_together(first: str, second: str) -> bool:
    if first in _PARTICLES:
        return True
    return len(second) == 3 and all(map(_HALF_A_POSTCODE.fullmatch, (first, second)))
