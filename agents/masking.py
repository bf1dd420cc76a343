"""Take the customer out of a note before a model sees it."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

MASK = "[private]"

_EMAIL = re.compile(
    r"[\w.+'-]{1,64} ?(?:@|[(\[]at[)\]]) ?[\w-]{1,63}(?:(?:\.| dot )[\w-]{1,63}){1,6}|\S{1,64}@\S{1,255}", re.I
)
_DATE = r"(?:19|20)\d\d-\d\d-\d\d(?![\d-])|\d\d?/\d\d?/(?:20)?\d\d(?!\d)"
_PHONE_OR_DATE = re.compile(rf"(?P<date>{_DATE})|[+(]{{0,2}}\d(?:[\s()./_\u2010-\u2015-]{{0,3}}\d){{6,20}}")
_WORD = re.compile(r"[^\W\d_]+|\d+")
# Alone, these words of an address say nothing of where it is, and a note needs them.
_COMMON = frozenset(
    """a apartment apt at ave avenue back blvd building by court ct door dr drive east floor front gate in lane ln
    me no north of ok on or rd road side south st ste street suite the to unit us way west""".split()  # noqa: SIM905
)
_FOUND_INSIDE_WORDS_FROM = 5


def masked(note: str, private: Iterable[str]) -> str:
    """`private` is the name, addresses, phone and email on file."""
    text = "".join(c for c in unicodedata.normalize("NFKC", note) if unicodedata.category(c) != "Cf")
    text = _PHONE_OR_DATE.sub(lambda found: found["date"] or MASK, _EMAIL.sub(MASK, text))
    known = [entry for entry in private if "@" not in entry]
    secret = {word for entry in known for word in _words(entry)}
    telling = {word for entry in known for word in _telling_words(entry)}
    for start, end in reversed(_private_spans(text, secret, telling)):
        text = f"{text[:start]}{MASK}{text[end:]}"
    return text


def _private_spans(text: str, secret: set[str], telling: set[str]) -> list[tuple[int, int]]:
    """Each run of private words that holds a telling one: all of "14 Alder Way", and none of "14 hours"."""
    spans = []
    words = _WORD.finditer(text)
    for is_private, group in groupby(words, lambda word: _fold(word[0]) in secret or _tells(word[0], telling)):
        run = list(group)
        if is_private and any(_tells(word[0], telling) for word in run):
            spans.append((run[0].start(), run[-1].end()))
    return spans


def _tells(word: str, telling: set[str]) -> bool:
    word = _fold(word)
    inside = (part for part in telling if len(part) >= _FOUND_INSIDE_WORDS_FROM or not part.isascii())
    return word in telling or word.removesuffix("s") in telling or any(part in word for part in inside)


def _telling_words(entry: str) -> list[str]:
    words = _words(entry)
    if not any(word.isdigit() for word in words):  # a name, and people are called Lane and West
        return [word for word in words if len(word) > 1 or not word.isascii()]
    telling = [word for word in words if word not in _COMMON and len(word) > 2]
    # "9 West St" has no word of its own, so the one after the number has to stand for it.
    return telling + ([words[1]] if len(words) > 1 and len(words[1]) > 1 and not words[1].isdigit() else [])


def _words(text: str) -> list[str]:
    return [_fold(word) for word in _WORD.findall(unicodedata.normalize("NFKC", text))]


def _fold(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))
