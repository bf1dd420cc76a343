"""What code can tell about a model's wording before a critic reads it."""

import re
from collections.abc import Iterator

from playbook.schema import Policy
from playbook.vocabulary import Channel
from playbook.wording.phrasebook import ENGLISH, PLACEHOLDER, Phrasebook, languages, phrasebook_for, shipped
from rules.messages.script import Promise, Script, Wording
from rules.messages.sms import is_gsm, to_gsm
from rules.messages.templates import template_for

MAX_WORDING = {Channel.SMS: 180, Channel.EMAIL: 700}
_FEWEST_WORDS = 8


def can_be_checked(script: Script, policy: Policy) -> bool:
    """A model may write only in a language that has every word list."""
    book = phrasebook_for(policy, script.language)
    if script.promise is Promise.NOTHING_MORE:  # a bare report leaves nothing to word
        return False
    return all(book.has(f"checks.{name}") for name in shipped(ENGLISH)["checks"])


def placeholders_for(script: Script, policy: Policy) -> frozenset[str]:
    """Wording must use each of these, and no other."""
    return frozenset(PLACEHOLDER.findall(template_for(script, policy)))


def wording_faults(wording: Wording, policy: Policy) -> list[str]:
    script, text = wording
    if not can_be_checked(script, policy):
        return ["is in a language that cannot be checked"]
    if len(text) > MAX_WORDING[script.channel]:
        return [f"is longer than {MAX_WORDING[script.channel]} characters"]
    return list(_faults(script, text, policy))


def _faults(script: Script, text: str, policy: Policy) -> Iterator[str]:
    book = phrasebook_for(policy, script.language)
    used = set(PLACEHOLDER.findall(text))
    needed = placeholders_for(script, policy)
    for name in sorted(needed - used):
        yield f"lacks {{{name}}}"
    if used - needed:
        yield "uses a placeholder that was not offered"

    own_words = _spelt_plainly(PLACEHOLDER.sub(" ", text))
    for what, pattern in _inventions(book).items():
        if re.search(pattern, own_words):
            yield f"invents {what}"
    if script.channel is Channel.SMS and not is_gsm(to_gsm(text)):
        yield "has characters that an SMS cannot carry"
    if len(own_words.split()) < _FEWEST_WORDS:
        yield "says too little"
    elif not _is_in_language(own_words, book):
        yield "is not in the customer's language"


def _inventions(book: Phrasebook) -> dict[str, str]:
    def any_of(name: str) -> str:
        return _pattern(book, name)

    return {
        "a number": rf"\d|{any_of('numbers')}",
        "an amount": rf"[$€£%]|{any_of('amounts')}",
        "a link or contact": r"://|www\.|@|\w\.[a-z]{2,}",
        "a date": rf"{any_of('dates')}|{any_of('before_periods')} {any_of('periods')}",
        "a word that would unsubscribe the customer": rf"{any_of('before_keywords')} \W{{0,2}}{any_of('keywords')}",
        "markup or a stray brace": r"[{}<>\[\]]",
    }


def _is_in_language(text: str, book: Phrasebook) -> bool:
    """One language's word lists would miss what is invented in another."""

    def common_words(phrasebook: Phrasebook) -> int:
        return len(re.findall(_pattern(phrasebook, "common"), text))

    others = [Phrasebook(book.policy, language) for language in languages(book.policy) if language != book.language]
    most_in_another = max((common_words(other) for other in others if other.has("checks.common")), default=0)
    return common_words(book) >= most_in_another


def _pattern(book: Phrasebook, name: str) -> str:
    listed = _spelt_plainly(book.template(f"checks.{name}")).split(",")
    words = [re.escape(word.strip()).replace(r"\*", r"\w*") for word in listed if word.strip()]
    return rf"\b(?:{'|'.join(words)})\b"


def _spelt_plainly(text: str) -> str:
    """As an SMS would carry it, so that a curly apostrophe or a dropped accent hides nothing."""
    return " ".join(to_gsm(text.lower()).split())
