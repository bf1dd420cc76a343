"""A reply as plain words."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches

MAX_REPLY_LENGTH = 1_600  # the longest text that a phone can send

Words = list[str]

_FRIENDLY = frozenset("👍🙏🙂😊😀😃😁☺❤♥👌✅✔🙌📦🏠")
_UNSEEN = re.compile("['‘’`´\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\u20e3\U0001f3fb-\U0001f3ff]")
# 2.5, 10:30 and -1 stay whole, so that no part of one is taken for a choice.
_TOKEN = re.compile(r"\d+(?:[.:-]\d+)+|^-\d+|[^\W_]+|\S")
_SILENT = frozenset('.,;:!¡-–—_"“”()')
# A phone turns a tap on our text into a text that quotes it, "Reply STOP" and all.
_REACTION = re.compile(
    r"\W{0,4}(liked|loved|disliked|emphasi[sz]ed|questioned|laughed at|reacted \S{1,8} to|[^\w\s]{1,8} to)\s+[\"“]",
    re.IGNORECASE,
)


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_of(*phrases: str) -> str:
    return f"(?:{'|'.join(phrases)})"


THANK_YOU = any_of(
    r"(?:many )?(?:thanks?|thankyou|thanx|thx|thnx|thks|tnx|ty|tysm|tyvm)(?: you| u)?"
    r"(?: (?:so|very) much| a lot| in advance| again)?",
    r"(?:muchas )?gracias|cheers|(?:much )?appreciated|(?:i )?appreciate (?:it|that|you)",
)
ASSENT = any_of("ok|okay|okey|kk?|alright|all right|great|perfect|cool|awesome|sounds good")
_PLEASANTRY = re.compile(
    r"(?<!\S)"
    + any_of(
        THANK_YOU,
        ASSENT,
        r"(?:if you )?please(?: and(?= thank))?|pls|plz|plse|kindly|por favor|if possible|if you can",
        r"(?:hi|hello|hey|hiya|hola)(?: there)?|^dear \w+|(?:good |^)(?:morning|afternoon|evening)",
        r"(?:kind |best )?regards|sincerely|have a (?:good|great|nice) (?:day|one)|sent from my \w+",
        r"(?:im |so )?sorry(?: about that| for the trouble| (?:i|we) missed (?:you|it|the driver))?",
        r"apologies|my bad|oops|oh|ah|umm?|uh|hmm|lol|actually|i guess|go ahead(?: and| with)?",
        r"yes|yeah|yea|yep|yup|sure",
    )
    + r"(?!\S)"
)


def plain(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", _UNSEEN.sub("", text[:MAX_REPLY_LENGTH]))[:MAX_REPLY_LENGTH]
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter)).casefold()


def words_of(text: str) -> Words:
    """A sign that may carry meaning, such as ? or a thumbs-down, stays as a word of its own."""
    tokens = _TOKEN.findall(re.sub(r"\bno\. ?(?=\d)", "number ", re.sub(r"[:;]-?\)", " ", plain(text))))
    return ["ok" if token in _FRIENDLY else token for token in tokens if token not in _SILENT]


def gist(words: Iterable[str]) -> Words:
    """What is left without greetings, thanks and apologies."""
    return _PLEASANTRY.sub("", " ".join(words)).split()


def without(words: Iterable[str], dropped: Collection[str]) -> Words:
    return [word for word in words if word not in dropped]


def respelt(word: str, long_words: Collection[str]) -> str:
    """Only a long word can be mistyped without becoming another: "locked" is not "locker"."""
    alike = [each for each in long_words if each[0] == word[0]]  # nor is "deliver" "redeliver"
    close = get_close_matches(word, alike, n=1, cutoff=0.85) if 7 <= len(word) <= 14 else ()
    return close[0] if close else word


def reaction_in(text: str) -> Words | None:
    """What the tap said, if the text is one."""
    found = _REACTION.match(_UNSEEN.sub("", text[:80]))
    return without(words_of(found[1]), ("reacted", "to")) if found else None
