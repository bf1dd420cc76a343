"""What a note can report, and the facts that follow from that and its status."""

from functools import lru_cache

from playbook.vocabulary import DELIVERED_STATUSES, EXCEPTION_STATUSES, Status
from rules.facts import AddressProblem, Damage, Facts, Refusal

DAMAGE = ("damage:severe", "damage:moderate", "damage:minor", "damage:unknown")
ADDRESS = ("address:uninhabitable", "address:unit_missing", "address:not_found")
REFUSAL = ("refused:not_ordered", "refused:other")

# A note gives at most one answer to each question. Where the lexicon finds several, the first listed wins.
Question = tuple[str, ...]
ON_ROUTINE: tuple[Question, ...] = (DAMAGE, ("safety",), ("injection",))
ON_DELIVERY = (*ON_ROUTINE, ("misdelivered",))
ON_EXCEPTION = (*ON_DELIVERY, ADDRESS, REFUSAL, ("no_access", "nobody_home"), ("lost",), ("delayed",))
LABELS = tuple(label for question in ON_EXCEPTION for label in question)

_DELAY_STATUSES = (Status.DELAYED, Status.WEATHER_DELAY)
_PLAIN_READING = {
    Status.ATTEMPTED: "nobody_home",
    Status.ADDRESS_ISSUE: "address:not_found",
    Status.DAMAGED: "damage:unknown",
    Status.REFUSED: "refused:other",
    Status.LOST: "lost",
    **dict.fromkeys(_DELAY_STATUSES, "delayed"),
}
# A status gives way to these. Any other label adds to it.
_CORRECTED_BY = {
    Status.ATTEMPTED: {*ADDRESS, *REFUSAL, "no_access", "lost", "delayed"},
    Status.ADDRESS_ISSUE: {*ADDRESS, "no_access"},
    Status.DAMAGED: {*DAMAGE},
    Status.REFUSED: {*REFUSAL, "no_access"},
}
_MORE_THAN_A_DELAY = {*ADDRESS, *REFUSAL, *DAMAGE, "no_access", "nobody_home", "lost", "misdelivered"}


def questions(status: Status) -> tuple[Question, ...]:
    if status in EXCEPTION_STATUSES:
        return ON_EXCEPTION
    return ON_DELIVERY if status in DELIVERED_STATUSES else ON_ROUTINE


@lru_cache(maxsize=4096)
def facts_from(status: Status, reported: frozenset[str], hours: float | None) -> Facts:
    labels = set(reported)
    if status in _PLAIN_READING and labels.isdisjoint(_CORRECTED_BY.get(status, ())):
        labels.add(_PLAIN_READING[status])
    # "Running late, shop had shut" is a failed attempt, and no delay of unknown length.
    delayed = "delayed" in labels and (status in _DELAY_STATUSES or labels.isdisjoint(_MORE_THAN_A_DELAY))
    damage = Damage(_answer(DAMAGE, labels))
    refusal = Refusal(_answer(REFUSAL, labels))
    return Facts(
        attempted="nobody_home" in labels or "no_access" in labels,
        no_access="no_access" in labels,
        address=AddressProblem(_answer(ADDRESS, labels)),
        damage=damage,
        refusal=Refusal.DAMAGED if refusal is Refusal.OTHER and damage is not Damage.NONE else refusal,
        delayed=delayed,
        delay_hours=hours if delayed else None,
        lost="lost" in labels,
        misdelivered="misdelivered" in labels,
        safety="safety" in labels,
        injection="injection" in labels,
    )


def _answer(question: Question, labels: set[str]) -> str:
    return next((label.partition(":")[2] for label in question if label in labels), "none")
