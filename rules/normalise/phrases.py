"""Place a scan by the carrier's stock phrases, where its code says too little."""

import re
from collections.abc import Iterable

from playbook.carriers import Meaning
from playbook.carriers.built_in import Phrase, phrases
from playbook.vocabulary import CLOSING_STATUSES, EXCEPTION_STATUSES, Status

_MOST_CHARS = 600  # a stock phrase comes early, and the patterns are not made for long texts
_MOST_WORDS_OF_PROGRESS = 6
_MARKUP = re.compile(r"<[^<>]*>|[™®_]")
_DENIAL = re.compile(r"\b(?:not?(?! received the)|never|unable|failed|but|late|wrong)\b")
_SAYS_TOO_LITTLE = frozenset({Status.EXCEPTION, Status.DELAYED})


def placed_by_text(text: str, coded: Meaning | None) -> Meaning | None:
    """`coded` is what a vague code says. None where the text adds nothing to it."""
    lines = _MARKUP.sub(" ", text[:_MOST_CHARS]).lower().splitlines()
    words = "\n".join(" ".join(line.split()).rstrip(".") for line in lines)
    status = coded.status if coded else None
    if status in CLOSING_STATUSES:
        return _where_it_was_left(words)
    if found := _first(phrases()["whereabouts"], words) or _first(phrases()["trouble"], words):
        return found if _improves_on(coded, found) else None
    if _DENIAL.search(words):
        return None
    if status in _SAYS_TOO_LITTLE and _is_one_short_phrase(words):
        return _first(phrases()["progress"], words)
    if status in EXCEPTION_STATUSES or status is Status.RETURNING:
        return None
    return _first(phrases()["progress"], words)


def _where_it_was_left(words: str) -> Meaning | None:
    found = _first(phrases()["whereabouts"], words)
    if found is None or found.status is Status.EXCEPTION:
        return None
    if found.status is Status.RETURNING:
        return Meaning(status=Status.RETURNED)
    return found


def _first(section: Iterable[Phrase], words: str) -> Meaning | None:
    return next((phrase.meaning for phrase in section if phrase.pattern.search(words)), None)


def _improves_on(coded: Meaning | None, found: Meaning) -> bool:
    if coded is None or coded.status is Status.EXCEPTION:
        return True
    if coded.status is Status.RETURNING:
        return found.status is Status.RETURNED
    if coded.status not in EXCEPTION_STATUSES:
        return True
    # The code already names a kind of trouble, which a general word such as "delay" must not blur.
    if found.reason is None:
        return found.status not in _SAYS_TOO_LITTLE and found.status is not coded.status
    return coded.status in _SAYS_TOO_LITTLE or found.reason not in ("delay", "informational")


def _is_one_short_phrase(words: str) -> bool:
    return len(words.split()) <= _MOST_WORDS_OF_PROGRESS and not re.search(r"[,;:.\n]", words)
