"""Whether a text asks us to stop or start. Any reasonable wording withdraws consent; only a keyword restores it."""

import re
from enum import Enum, auto

from rules.messages.templates import OPT_OUT
from rules.replies.words import COURTESY, plain, reaction_in, respelt, vocabulary, without, words_of


class Consent(Enum):
    STOP = auto()
    STOP_AND_MORE = auto()  # it also says something that a person should read
    START = auto()


_STOP = vocabulary("stop stopall unsubscribe unsub optout revoke stp stpo sotp stopp stoop alto baja parar arret 🛑")
# Phone networks take these as STOP when they stand alone. In a sentence they are usually about the parcel.
_STOP_IF_ALONE = vocabulary("cancel end quit")
_START = vocabulary("start unstop resubscribe subscribe optin")
_EMPHASIS = vocabulary("just now all it this that me already i said no yes asap immediately")

_TEXTS = (
    r"(?:te?xt(?:s|ing|ed)?|messag(?:e|es|ing|ed)|msgs?|sms|contact(?:ing|ed)?|notifications|alerts|updates|spam\w*)"
)
_LEADING_TO_TEXTS = vocabulary(
    "want wanna wish need to be get getting receive receiving send sending me us any anymore more these those the this "
    "your all ever with of further sms text"
)
_ASKS_US_TO_STOP = re.compile(
    rf"\b(?:stop|quit|cease|end|cancel|dont|do not|never|no more|no further|no longer|enough|turn off|^no)"
    rf"(?: (?:{'|'.join(sorted(_LEADING_TO_TEXTS))})){{0,6}} {_TEXTS}\b"
    r"|\b(?:unsubscribe|optout|opt(?:ing)? (?:me |us )?out|(?:stop|quit) (?:bothering|harassing))\b"
    r"|\b(?:remove|delete|lose|take) (?:me|(?:my|this) (?:phone )?number)(?: off| from|$| please| thank)"
    r"|\b(?:revoke|withdraw) (?:my )?consent\b|\bleave me alone\b"
)
_NEGATED = re.compile(r"\b(?:dont|didnt|not|never|why did you)(?: (?:want|mean|to|you|ever)){0,3} $")
_WRONG_PERSON = re.compile(r"\bwrong (?:phone )?(?:number|person)\b")
_OF_A_REQUEST = vocabulary("i im am can could would will like from list your my this number phone again to and off")


def read_consent(text: str) -> Consent | None:
    if reaction_in(text) is not None:
        return None
    text = plain(text).replace(OPT_OUT.casefold().rstrip("."), " ")
    words = [respelt(word, ("unsubscribe",)) for word in words_of(text)]
    said = set(without(words, COURTESY | {"?"}))
    if said and said <= _START:
        return Consent.START
    if _is_bare_stop(words) or (said and said <= _STOP_IF_ALONE):
        return Consent.STOP
    return _in_a_sentence(text, " ".join(words))


def _is_bare_stop(words: list[str]) -> bool:
    said = without(words, COURTESY | _EMPHASIS | {"?"})
    spelt = re.fullmatch("s+t+o+p+", "".join(said))  # "stoooop" and "s t o p"
    return bool(spelt) or (not _STOP.isdisjoint(said) and set(said) <= _STOP | _STOP_IF_ALONE)


def _in_a_sentence(text: str, sentence: str) -> Consent | None:
    requests = [found for found in _ASKS_US_TO_STOP.finditer(sentence) if not _is_negated(sentence, found.start())]
    if requests:
        rest = _ASKS_US_TO_STOP.sub(" ", sentence).split()
        more = without(rest, COURTESY | _EMPHASIS | _STOP | _LEADING_TO_TEXTS | _OF_A_REQUEST | {"?", "texts"})
        return Consent.STOP_AND_MORE if more else Consent.STOP
    clauses = map(words_of, re.split(r"[.,;!\n]", text))
    return Consent.STOP_AND_MORE if _WRONG_PERSON.search(sentence) or any(map(_is_bare_stop, clauses)) else None


def _is_negated(sentence: str, start: int) -> bool:
    return bool(_NEGATED.search(sentence[max(0, start - 40) : start]))
