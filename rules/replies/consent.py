"""Whether a text asks us to stop or start. Any reasonable wording withdraws consent; only a keyword restores it."""

from enum import Enum, auto
from itertools import groupby

from rules.languages.phrases import Phrases, languages, phrases
from rules.languages.words import Word, joined, split_words
from rules.replies.automatic import is_automatic
from rules.replies.parts import without_courtesies

_LOOK_BACK = 40  # characters in which a "don't" can turn a request round


class Consent(Enum):
    STOP = auto()
    STOP_AND_MORE = auto()  # it also says something that a person should read
    START = auto()


def read_consent(text: str) -> Consent | None:
    """A request counts in any language, whichever we wrote in."""
    if is_automatic(text):
        return None
    words = split_words(text)
    found = {_consent_in(words, language) for language in languages()}
    return next((consent for consent in Consent if consent in found), None)


def is_yes(text: str) -> bool:
    """Phone networks take this one word as START."""
    return [word.text for word in split_words(text) if word.text != "."] == ["yes"]


def _consent_in(words: list[Word], language: str) -> Consent | None:
    vocabulary = phrases(language, "consent")
    said = joined(without_courtesies(words, phrases(language, "replies")))
    for each in languages():
        said = phrases(each, "consent").pattern("our_own_words").sub("", said)
    clauses = _clauses(said, vocabulary)
    sentence = " ".join(clauses)
    if _is_only(sentence, vocabulary, "start"):
        return Consent.START
    if _is_only(sentence, vocabulary, "stop_if_alone") or _is_a_stop(sentence, vocabulary, "emphasis"):
        return Consent.STOP
    if _asks_us_to_stop(sentence, vocabulary):
        rest = _without(sentence, vocabulary, "request", "emphasis", "pleading", "stop", "of_a_request")
        return Consent.STOP_AND_MORE if rest else Consent.STOP
    if vocabulary.pattern("unwelcome").search(sentence):
        return Consent.STOP_AND_MORE
    if any(_is_a_stop(clause, vocabulary, "emphasis", "pleading", "digit") for clause in clauses):
        return Consent.STOP_AND_MORE  # "Locker. STOP" and "make it stop"
    return None


def _clauses(said: str, vocabulary: Phrases) -> list[str]:
    words = vocabulary.pattern("break").sub(",", said).split()
    return [" ".join(clause) for is_break, clause in groupby(words, key=",".__eq__) if not is_break]


def _is_a_stop(text: str, vocabulary: Phrases, *ignored: str) -> bool:
    has_the_word = vocabulary.pattern("stop").search(text)
    return bool(has_the_word) and not _without(text, vocabulary, "stop", "stop_if_alone", *ignored)


def _asks_us_to_stop(sentence: str, vocabulary: Phrases) -> bool:
    for found in vocabulary.pattern("request").finditer(sentence):
        before = sentence[: found.start()][-_LOOK_BACK:].rstrip()
        if not vocabulary.pattern("negated").search(before):
            return True
    return False


def _is_only(text: str, vocabulary: Phrases, name: str) -> bool:
    return bool(text) and not _without(text, vocabulary, name)


def _without(text: str, vocabulary: Phrases, *names: str) -> str:
    for name in names:
        text = " ".join(vocabulary.pattern(name).sub("", text).split())
    return text
