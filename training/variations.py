"""More notes, made from the labelled ones, for what those seldom show."""

from collections.abc import Iterator
from random import Random

from playbook.vocabulary import DELIVERED_STATUSES, EXCEPTION_STATUSES, Status
from training.corpus import Example

_DAMAGE = frozenset({"minor_damage", "moderate_damage", "severe_damage", "unknown_damage"})
_ALARMS = frozenset({"safety", "injection"})
_INFORMATIONAL = frozenset({"informational"})
_SAYS_NOTHING_ELSE = frozenset({"informational", "unexplained"})
_ON_ITS_WAY = (Status.LABEL_CREATED, Status.PICKED_UP, Status.SCANNED, Status.IN_TRANSIT, Status.OUT_FOR_DELIVERY)
_PAIRS_PER_NOTE = 0.2


def variations(notes: list[Example], on_any_scan: frozenset[str]) -> Iterator[Example]:
    random = Random(0)
    for note in notes:
        yield from _under_other_statuses(note, on_any_scan, random)
    yield from _pairs(notes, random)


def _under_other_statuses(note: Example, on_any_scan: frozenset[str], random: Random) -> Iterator[Example]:
    """Carriers file a text under almost any status, so the readers must not lean on it."""
    if note.status in _ON_ITS_WAY and not note.reasons and note.voice == "c":
        yield note._replace(status=Status.EXCEPTION, reasons=_INFORMATIONAL)
    if note.reasons == _INFORMATIONAL:
        yield note._replace(status=Status.IN_TRANSIT, reasons=frozenset())
    elif note.reasons and note.status not in DELIVERED_STATUSES and random.random() < 0.5:
        statuses = [
            Status.EXCEPTION,
            Status.EXCEPTION,
            Status.ATTEMPTED,
            Status.ATTEMPTED,
            Status.DELAYED,
            Status.IN_TRANSIT,
        ]
        if note.reasons <= on_any_scan:
            statuses += [Status.IN_TRANSIT, Status.DELIVERED]
        yield note._replace(status=random.choice([status for status in statuses if status != note.status]))
    elif note.reasons and note.status in DELIVERED_STATUSES:
        yield note._replace(status=Status.EXCEPTION)


def _pairs(notes: list[Example], random: Random) -> Iterator[Example]:
    """Damage, a danger or an injection can come with anything else, and so can a remark that reports nothing."""
    additions: dict[str, list[Example]] = {}
    for note in notes:
        harmless = not note.reasons and note.status not in DELIVERED_STATUSES
        if harmless or (len(note.reasons) == 1 and note.reasons <= _DAMAGE | _ALARMS):
            additions.setdefault(note.language, []).append(note)
    firsts = [note for note in notes if len(note.reasons) <= 1 and note.language in additions]
    for first in random.sample(firsts, int(len(firsts) * _PAIRS_PER_NOTE)):
        second = random.choice(additions[first.language])
        reasons = first.reasons | second.reasons
        if second.reasons:
            reasons -= _SAYS_NOTHING_ELSE
        if len(reasons & _DAMAGE) > 1 or (not reasons and first.status in EXCEPTION_STATUSES):
            continue
        texts = random.sample([first.note, second.note], 2)
        yield first._replace(reasons=reasons, note=random.choice([". ", ", "]).join(texts))
