"""Texts that no person wrote: a phone's automatic reply, or a tap on our message."""

import re

from rules.languages.phrases import languages, phrases
from rules.languages.words import as_typed, joined, split_words

_QUOTATION_MARK = re.compile('["“„«]')
_LONGEST_REACTION = 60


def is_automatic(text: str) -> bool:
    return is_reaction(text) or _in_any_language("automatic", joined(split_words(text)))


def is_reaction(text: str) -> bool:
    """A phone turns a tap on our text into one that quotes it, "Reply STOP" and all."""
    before, *quoted = _QUOTATION_MARK.split(as_typed(text), maxsplit=1)
    if len(before) > _LONGEST_REACTION:
        return False
    return _in_any_language("reaction" if quoted else "bare_reaction", joined(split_words(before)))


def _in_any_language(name: str, text: str) -> bool:
    return any(phrases(language, "replies").pattern(name).search(text) for language in languages())
