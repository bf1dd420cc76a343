"""Recognise a customer's own address and name, which they often repeat and which ask for nothing."""

from collections.abc import Sequence

from rules.languages.phrases import Phrases
from rules.languages.words import Word, joined, split_words
from rules.replies.offer import Offer
from rules.replies.parts import Part, Role

_LONGEST_ABBREVIATION = 4
_LONGEST_SIGNATURE = 2


def with_own_address(parts: Sequence[Part], offer: Offer) -> list[Part]:
    own = {word.text for word in split_words(offer.address)}
    marked = [_compared(part, own) if part.role is Role.STREET_ADDRESS else part for part in parts]
    if not any(part.role is Role.OWN_ADDRESS for part in marked):
        return marked
    return [Part(Role.OWN_ADDRESS, part.words) if _is_the_town(part, own) else part for part in marked]


def names_another_street(words: Sequence[Word], vocabulary: Phrases, offer: Offer) -> bool:
    own = {word.text for word in split_words(offer.address)}
    named = [word for found in vocabulary.pattern("street_name").finditer(joined(words)) for word in found[0].split()]
    return not all(any(_same_word(word, each) for each in own) for word in named)


def with_own_name(parts: Sequence[Part], offer: Offer) -> list[Part]:
    """As in "this is Ada". An initial is left, since it could be a unit."""
    own = {word.text for word in split_words(offer.name) if len(word.text) > 1}
    return [Part(Role.OWN_NAME, part.words) if _is_unknown_but(part, own) else part for part in parts]


def _is_unknown_but(part: Part, own: set[str]) -> bool:
    return part.role is Role.UNKNOWN and part.words[0].text in own


def without_signature(parts: Sequence[Part], typed: str) -> list[Part]:
    """Any capitalised name that follows their thanks at the end."""
    kept = list(parts)
    while kept and kept[-1].role is Role.BREAK:
        kept.pop()
    signature: list[Part] = []
    while kept and kept[-1].role is Role.UNKNOWN:
        signature.insert(0, kept.pop())
    if not kept or not 0 < len(signature) <= _LONGEST_SIGNATURE:
        return list(parts)
    words = [part.words[0] for part in signature]
    is_capitalised = all(typed[word.start : word.end].istitle() for word in words)
    if is_capitalised and _follows_a_sign_off(kept, words[0].start, typed):
        return kept
    return list(parts)


def _follows_a_sign_off(before: Sequence[Part], start: int, typed: str) -> bool:
    """Courtesies are no longer among the parts, so letters in the gap are one."""
    said = [part for part in before if part.role is not Role.BREAK]
    gap = typed[said[-1].words[-1].end : start] if said else typed[:start]
    return any(letter.isalpha() for letter in gap)


def _compared(address: Part, own: set[str]) -> Part:
    words = [word.text for word in address.words if word.text.isalnum()]
    different = [word for word in words if not any(_same_word(word, each) for each in own)]
    if not different:
        return Part(Role.OWN_ADDRESS, address.words)
    if all(word[0].isdigit() for word in different) and len(different) == 1:
        return Part(Role.OWN_STREET, address.words)
    return address


def _is_the_town(part: Part, own: set[str]) -> bool:
    return part.role in (Role.UNKNOWN, Role.NUMBER, Role.SCENE, Role.EVERYDAY) and all(
        word.text in own for word in part.words
    )


def _same_word(one: str, other: str) -> bool:
    """An abbreviation keeps the first letter and the order of the rest: "rd" is "road"."""
    short, full = sorted((one, other), key=len)
    if short == full:
        return True
    if not short.isalpha() or short[0] != full[0]:
        return False
    stem = len(short) - _LONGEST_ABBREVIATION
    if stem > 0:  # "lindenstr" for "lindenstrasse"
        return full.startswith(short)
    letters = iter(full)
    return all(letter in letters for letter in short)
