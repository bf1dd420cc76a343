"""A reply as plain words."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches

MAX_REPLY_LENGTH = 1_600  # the longest text that a phone can send

Words = list[str]

_FRIENDLY = "👍🙏🙂😊😀😃😁☺❤♥👌✅✔🙌"
_UNSEEN = re.compile("['‘’`´\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\u20e3\U0001f3fb-\U0001f3ff]")
_TOKEN = re.compile(r"[^\W_]+|\S")
_SILENT = frozenset('.,;:!-–—_"“”()')
# A phone turns a tap on our text into a text that quotes it, "Reply STOP" and all.
_REACTION = re.compile(
    r"\W{0,4}(liked|loved|disliked|emphasi[sz]ed|questioned|laughed at|reacted \S{1,8} to|[^\w\s]{1,8} to)\s+[\"“]",
    re.I,
)


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


THANKS = vocabulary("thanks thank thankyou thx thnx tnx ty tysm cheers gracias ok okay k kk great perfect good cool")
COURTESY = THANKS | vocabulary(
    "please pls plz kindly hi hello hey sorry oh oops you u so very much a lot morning afternoon evening por favor"
)


def plain(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", _UNSEEN.sub("", text[:MAX_REPLY_LENGTH]))
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter)).casefold()


def words_of(text: str) -> Words:
    """A sign that may carry meaning, such as ? or a thumbs-down, stays as a word of its own."""
    tokens = _TOKEN.findall(plain(text))
    return ["thanks" if token in _FRIENDLY else token for token in tokens if token not in _SILENT]


def without(words: Iterable[str], dropped: Collection[str]) -> Words:
    return [word for word in words if word not in dropped]


def respelt(word: str, long_words: Collection[str]) -> str:
    """Only a long word can be mistyped without becoming another: "locked" is not "locker"."""
    close = get_close_matches(word, long_words, n=1, cutoff=0.85) if 7 <= len(word) <= 14 else ()
    return close[0] if close else word


def reaction_in(text: str) -> Words | None:
    """What the tap said, if the text is one."""
    found = _REACTION.match(_UNSEEN.sub("", text[:80]))
    return without(words_of(found[1]), ("reacted", "to")) if found else None
