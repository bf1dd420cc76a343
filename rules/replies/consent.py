"""Whether a text asks us to stop or start. Any reasonable wording withdraws consent; only a keyword restores it."""

import re
from enum import Enum, auto

from rules.messages.templates import OPT_OUT
from rules.replies.words import Words, any_of, gist, plain, reaction_in, respelt, vocabulary, without, words_of


class Consent(Enum):
    STOP = auto()
    STOP_AND_MORE = auto()  # it also says something that a person should read
    START = auto()


_STOP = vocabulary("stop stopall unsubscribe unsub optout revoke stp stpo sotp stopp stoop alto baja parar arret 🛑")
# Phone networks take these as STOP when they stand alone. In a sentence they are usually about the parcel.
_STOP_IF_ALONE = vocabulary("cancel end quit")
_START = vocabulary("start unstop resubscribe subscribe optin")
_EMPHASIS = vocabulary("just now right all it this that me already i said no asap immediately omg ffs ugh enough ?")
_PLEADING = vocabulary("can could would will you u make want need to these them has must")

_TEXTS = any_of(
    r"te?xt(?:s|ing|ed)?|messag(?:e|es|ing|ed)|msgs?|sms|mensajes",
    r"contact(?:ing|ed)?|notifications|alerts|updates|spam\w*",
)
_BEFORE_TEXTS = any_of(
    "want|wanna|wish|need|to|be|get|getting|receive|receiving|send|sending|me|us|any|anymore|more|these|those|the|this",
    r"your|all|ever|with|of|further|sms|text|delivery|automated|damn\w*|stupid|annoying|bloody|f\w*ing?|f|\*|c?k?ing",
)
_REQUEST = any_of(
    r"(?:stop|quit|cease|end|cancel|no more|no mas|no further|no longer|enough|turn off|opt out of"
    rf"|(?:dont|do not|never)(?! get| receive))(?: {_BEFORE_TEXTS}){{0,6}} {_TEXTS}",
    r"^no (?:texts|messages|sms|texting)(?! came| arrived| received| yet| from)",
    r"unsubscribe|optout|opt(?:ing)? (?:me |us )?out|(?:stop|quit) (?:bothering|harassing|bugging|annoying|writing)",
    r"(?:stop|quit) sending (?:me )?(?:these|this|those|them|stuff|things)$",
    r"(?:remove|delete|lose|take) (?:me|(?:my|this) (?:phone )?number)(?: off| from|$)",
    r"(?:revoke|withdraw) (?:my )?(?:consent|permission)|(?:dont|not|never) consent(?:ed)?|leave me alone",
)
_ASKS_US_TO_STOP = re.compile(rf"\b{_REQUEST}\b")
_NEGATED = re.compile(r"\b(?:dont|didnt|not|never|why did you)(?: (?:want|mean|to|you|ever)){0,3} $")
# Not a request, and yet no more texts should go until a person has read it.
_UNWELCOME = re.compile(
    r"\b(?:wrong (?:phone )?(?:number|person)|(?:f\w*k|f|piss) off|e ?mail (?:only|me instead))\b"
    r"|^(?:no more|remove|enough|go away|quit it|cut it out)$"
)
_OF_A_REQUEST = vocabulary("im am like from list your my number phone again and off texts messages anymore any more")


def read_consent(text: str) -> Consent | None:
    if reaction_in(text) is not None:
        return None
    text = plain(text).replace(OPT_OUT.casefold().rstrip("."), " ")  # our own words, quoted back
    words = [respelt(word, ("unsubscribe",)) for word in gist(words_of(text))]
    if words and _START.issuperset(words):
        return Consent.START
    if _is_bare_stop(words) or (words and _STOP_IF_ALONE.issuperset(words)):
        return Consent.STOP
    sentence = " ".join(words)
    if any(not _is_negated(sentence, found.start()) for found in _ASKS_US_TO_STOP.finditer(sentence)):
        rest = without(_ASKS_US_TO_STOP.sub(" ", sentence).split(), _EMPHASIS | _PLEADING | _STOP | _OF_A_REQUEST)
        return Consent.STOP_AND_MORE if rest else Consent.STOP
    return Consent.STOP_AND_MORE if _UNWELCOME.search(sentence) or _has_a_stop_in_it(text) else None


def _is_bare_stop(words: Words) -> bool:
    said = without(words, _EMPHASIS)
    spelt = re.fullmatch("s+t+o+p+", "".join(said))  # "stoooop" and "s t o p"
    return bool(spelt) or (not _STOP.isdisjoint(said) and set(said) <= _STOP | _STOP_IF_ALONE)


def _has_a_stop_in_it(text: str) -> bool:
    """As in "Locker. STOP", "stop 2" and "make it stop"."""
    clauses = (gist(words_of(clause)) for clause in re.split(r"[.,;!\n]| and (?=stop\W*$)", text))
    return any(_is_bare_stop(without(clause, _PLEADING | {"1", "2"})) for clause in clauses)


def _is_negated(sentence: str, start: int) -> bool:
    return bool(_NEGATED.search(sentence[max(0, start - 40) : start]))
