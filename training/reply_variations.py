"""More replies, made by joining two labelled ones in the same language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from rules.replies.by_phrases import Reply
from rules.replies.meaning import DRIVERS_TEXTS
from training.reply_corpus import Example

_PERSON, _THANKS, _DAY = (frozenset({label}) for label in ("person", "thanks", "day"))
_REQUESTS = DRIVERS_TEXTS | _DAY | {"locker", "collect", "hold", "release", "replace"}
_SHORT = 70  # letters
_JOINTS = (". ", ", ", " ")
# How often a request is joined to another reply with these labels.
_SHARES = {_PERSON: 0.5, _THANKS: 0.1, _DAY: 0.2}


def variations(read: Sequence[tuple[Example, Reply]]) -> Iterator[Example]:
    random = Random(0)
    additions: defaultdict[tuple[str, frozenset[str]], list[Example]] = defaultdict(list)
    for example, reply in read:
        if _can_be_added(example, reply):
            additions[reply.language, example.labels].append(example)

    for request, reply in read:
        for labels, share in _SHARES.items():
            others = additions[reply.language, labels]
            if others and _can_take(request, reply, labels) and random.random() < share:
                yield _joined(request, random.choice(others), random)


def _can_be_added(example: Example, reply: Reply) -> bool:
    """A day that is only mentioned, as in "Friday is no good", could turn out to be the reason for a request."""
    is_general = example.context == "missed" and len(reply.words) > 2 and len(example.text) < _SHORT
    return is_general and (example.labels == _DAY or not reply.days)


def _can_take(request: Example, reply: Reply, added: frozenset[str]) -> bool:
    if added == _DAY:
        return request.labels <= DRIVERS_TEXTS and not reply.days
    return request.labels <= _REQUESTS


def _joined(request: Example, added: Example, random: Random) -> Example:
    text = random.choice(_JOINTS).join(random.sample([request.text, added.text], 2))
    if added.labels == _PERSON:
        return Example(request.context, _PERSON, None, text)
    return Example(request.context, request.labels | added.labels - _THANKS, request.day or added.day, text)
