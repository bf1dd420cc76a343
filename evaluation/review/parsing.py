"""Parse a document once, for all three reviewers."""

from dataclasses import dataclass

from evaluation.review.duties import duties_in
from evaluation.review.quantities import Quantity, quantities_in
from evaluation.review.rulings import StatedRule, rulings_in
from evaluation.review.sentences import Sentence, sentences_of
from evaluation.review.stated import Stated, identify
from evaluation.review.thresholds import Threshold, thresholds
from playbook.documents.document import Document
from playbook.schema import Policy


@dataclass(frozen=True)
class Parsed:
    document: Document
    policy: Policy
    sentences: list[Sentence]
    thresholds: list[Threshold]
    quantities: list[Quantity]
    stated: dict[Quantity, Stated]
    """The quantities that stand for one of the policy's numbers."""
    rulings: list[StatedRule]


def parse(document: Document, policy: Policy) -> Parsed:
    numbers: dict[Sentence, list[Quantity]] = {}
    for sentence in sentences_of(document):
        numbers[sentence] = list(quantities_in(sentence, numbers[sentence.previous] if sentence.previous else []))
    quantities = [quantity for found in numbers.values() for quantity in found]
    known = thresholds(policy)
    stated = {one.quantity: one for one in identify(quantities, known)}
    rulings = [ruling for sentence, found in numbers.items() for ruling in rulings_in(sentence, found, policy)]
    rulings += [ruling for sentence in numbers for ruling in duties_in(sentence, policy)]
    return Parsed(document, policy, list(numbers), known, quantities, stated, rulings)
