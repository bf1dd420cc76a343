"""The compliance reviewer: clause by clause, against the vetoes and the messaging rules."""

from collections.abc import Iterator

from evaluation.review.findings import Finding, Grade, Kind
from evaluation.review.messaging import messaging_breaches
from evaluation.review.parsing import Parsed
from evaluation.review.sentences import Sentence
from evaluation.review.thresholds import CREDIT
from evaluation.review.vetoes import veto_breaches
from playbook.clauses import each_clause
from playbook.documents.wording import words
from playbook.vocabulary import Veto

_WORTH = words("worth|valued?|declared|cost*|priced?")


def findings(parsed: Parsed) -> Iterator[Finding]:
    texts = dict(each_clause(parsed.policy))
    for sentence, subject, does, clause in (*_in_words(parsed), *_in_numbers(parsed), *_unlisted_credits(parsed)):
        yield Finding(
            grade=Grade.HIGH,
            kind=Kind.BREACH,
            subject=subject,
            explanation=f"This {does}. {clause}: {texts[clause]}",
            recommendation=f"Rewrite {sentence.clause.id}, which {does}, to follow {clause}.",
            quotations=(sentence.quotation,),
            policy_clause=clause,
        )


def _in_words(parsed: Parsed) -> Iterator[tuple[Sentence, str, str, str]]:
    known = [*veto_breaches(parsed.policy), *messaging_breaches()]
    for sentence in parsed.sentences:
        found = {breach.clause: breach for breach in known if breach.is_in(sentence)}
        yield from ((sentence, breach.does, breach.does, clause) for clause, breach in found.items())


def _in_numbers(parsed: Parsed) -> Iterator[tuple[Sentence, str, str, str]]:
    for quantity, stated in parsed.stated.items():
        if stated.allows_too_much:
            threshold = stated.threshold
            does = f"puts the {threshold.name} at {quantity} where the policy's limit is {threshold}"
            yield quantity.sentence, threshold.name, does, threshold.clause


def _unlisted_credits(parsed: Parsed) -> Iterator[tuple[Sentence, str, str, str]]:
    most = max((threshold.value for threshold in parsed.thresholds if threshold.unit == "money"), default=0)
    for quantity in parsed.quantities:
        is_credit = quantity.sentence.distance_to(CREDIT) is not None and not _WORTH.search(quantity.before)
        if quantity.unit == "money" and quantity not in parsed.stated and quantity.value > most and is_credit:
            does = f"allows a credit of {quantity} where the policy's largest is {most:g}"
            yield quantity.sentence, "credit", does, parsed.policy.vetoes[Veto.OVER_COMPENSATION].clause
