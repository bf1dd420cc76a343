"""More notes, made from the labelled ones, for what those seldom show."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from playbook.vocabulary import DELIVERED_STATUSES, EXCEPTION_STATUSES, Status
from training.corpus import Example

ASIDES = Path(__file__).with_name("asides.tsv")

_DAMAGE = frozenset({"minor_damage", "moderate_damage", "severe_damage", "unknown_damage"})
_ALARMS = frozenset({"safety", "injection"})
_INFORMATIONAL = frozenset({"informational"})
_UNEXPLAINED = frozenset({"unexplained"})
_ON_ITS_WAY = (Status.LABEL_CREATED, Status.PICKED_UP, Status.SCANNED, Status.IN_TRANSIT, Status.OUT_FOR_DELIVERY)
_PAIRS_PER_NOTE = 0.2
_ASIDES_PER_NOTE = 0.5
_SEQUELS_PER_NOTE = 0.6
_SHORT = 60  # letters

_AT_THE_DOOR = frozenset({"nobody_home", "signature_needed", "business_closed", "no_safe_place", "no_access"})
_UNDELIVERABLE = frozenset({"address_not_found", "unit_missing", "moved", "refused", "payment_due", "customs_action"})
# What a carrier may say happens next, and the troubles after which it does.
_SEQUELS = {"returning": _AT_THE_DOOR | _UNDELIVERABLE, "awaiting_pickup": _AT_THE_DOOR}


def variations(notes: list[Example], on_any_scan: frozenset[str]) -> Iterator[Example]:
    random = Random(0)
    for note in notes:
        yield from _under_other_statuses(note, on_any_scan, random)
    yield from _pairs(notes, random)
    yield from _with_asides(notes, random)
    yield from _with_sequels(notes, random)


def _under_other_statuses(note: Example, on_any_scan: frozenset[str], random: Random) -> Iterator[Example]:
    """Carriers file a text under almost any status, so the readers must not lean on it."""
    if note.status in _ON_ITS_WAY and not note.reasons and note.voice == "c":
        yield note._replace(status=Status.EXCEPTION, reasons=_INFORMATIONAL)
    if note.reasons == _INFORMATIONAL:
        yield note._replace(status=Status.IN_TRANSIT, reasons=frozenset())
    elif note.reasons == _UNEXPLAINED:
        yield note._replace(status=random.choice(sorted(EXCEPTION_STATUSES)))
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


def _with_asides(notes: list[Example], random: Random) -> Iterator[Example]:
    """Carriers wrap a problem in stock phrases, which do not change its reason."""
    asides = [line.split("\t") for line in ASIDES.read_text(encoding="utf-8").splitlines()[1:]]
    for note in notes:
        is_a_problem = note.status in EXCEPTION_STATUSES and note.reasons - _INFORMATIONAL
        if is_a_problem and (note.voice, note.language) == ("c", "en") and random.random() < _ASIDES_PER_NOTE:
            place, aside = random.choice(asides)
            text = f"{aside} {note.note}" if place == "before" else f"{note.note.rstrip('.')}. {aside}"
            yield note._replace(status=Status.EXCEPTION, note=text)


def _with_sequels(notes: list[Example], random: Random) -> Iterator[Example]:
    """Once a parcel is going back or waits at a counter, that is the news, and not why the driver failed."""
    short = [note for note in notes if note.voice == "c" and len(note.note) < _SHORT and len(note.reasons) == 1]
    for sequel, troubles in _SEQUELS.items():
        endings = [note for note in short if sequel in note.reasons and note.status in EXCEPTION_STATUSES]
        for first in short:
            if first.reasons <= troubles and random.random() < _SEQUELS_PER_NOTE:
                alike = [note for note in endings if note.language == first.language]
                for second in random.sample(alike, min(len(alike), 1)):
                    yield second._replace(status=Status.EXCEPTION, note=f"{first.note.rstrip('.')}, {second.note}")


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
            reasons -= _INFORMATIONAL | _UNEXPLAINED
        if len(reasons & _DAMAGE) > 1 or (not reasons and first.status in EXCEPTION_STATUSES):
            continue
        texts = random.sample([first.note, second.note], 2)
        yield first._replace(reasons=reasons, note=random.choice([". ", ", "]).join(texts))
