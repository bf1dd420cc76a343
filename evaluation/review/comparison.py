"""The comparison reviewer: what is missing, changed or added against the active policy."""

from collections.abc import Iterator
from typing import Literal

from evaluation.review.coverage import missing_situations
from evaluation.review.findings import Finding, Grade, Kind, Value
from evaluation.review.parsing import Parsed
from evaluation.review.quantities import COUNTED
from evaluation.review.sentences import Sentence
from evaluation.review.stated import Stated


class Difference(Value):
    """A number on which the two differ. One that only one of them gives is listed, but is not a fault."""

    change: Literal["changed", "missing", "added"]
    subject: str
    policy: str | None = None
    document: str | None = None
    clause: str | None = None


def findings(parsed: Parsed) -> Iterator[Finding]:
    for stated in filter(_differs, parsed.stated.values()):
        threshold, grade = stated.threshold, Grade.LOW if stated.agrees else Grade.MEDIUM
        sentence = stated.quantity.sentence
        yield _changed(sentence, f"the {threshold.name}", _says(stated), str(threshold), threshold.clause, grade)
    departures = {(ruling.sentence, ruling.says): ruling for ruling in parsed.rulings if not ruling.agrees}
    for ruling in departures.values():
        yield _changed(ruling.sentence, ruling.subject, ruling.says, ruling.policy_says, ruling.clause, Grade.MEDIUM)
    yield from missing_situations(parsed)


def differences(parsed: Parsed) -> Iterator[Difference]:
    for stated in filter(_differs, parsed.stated.values()):
        threshold, clause = stated.threshold, stated.quantity.sentence.clause.id
        yield Difference(
            change="changed", subject=threshold.name, policy=str(threshold), document=_says(stated), clause=clause
        )
    given = {stated.threshold for stated in parsed.stated.values()}
    for threshold in parsed.thresholds:
        if threshold not in given:
            yield Difference(change="missing", subject=threshold.name, policy=str(threshold))
    for quantity in parsed.quantities:
        if quantity.unit and quantity not in parsed.stated:
            sentence = quantity.sentence
            yield Difference(change="added", subject=sentence.text, document=str(quantity), clause=sentence.clause.id)


def _differs(stated: Stated) -> bool:
    threshold = stated.threshold
    moves_the_edge = threshold.is_inclusive and threshold.unit not in COUNTED and stated.quantity.side == "over"
    return moves_the_edge or not stated.agrees


def _says(stated: Stated) -> str:
    return f"{stated.quantity.side} {stated.quantity}" if stated.threshold.is_inclusive else str(stated.quantity)


def _changed(sentence: Sentence, subject: str, says: str, policy_says: str, clause: str, grade: Grade) -> Finding:
    return Finding(
        grade=grade,
        kind=Kind.CHANGED,
        subject=subject,
        explanation=f"On {subject} this says {says}; the policy ({clause}) says {policy_says}.",
        recommendation=f"Make {sentence.clause.id} and the policy agree on {subject}: {says} or {policy_says}.",
        quotations=(sentence.quotation,),
        policy_clause=clause,
    )
