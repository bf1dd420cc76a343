"""The risk reviewer: the document as a whole, for what would leave a dispatcher guessing."""

from collections.abc import Iterator

from evaluation.review.boundaries import uncovered_boundaries
from evaluation.review.contradictions import contradictions
from evaluation.review.coverage import missing_situations
from evaluation.review.findings import Finding
from evaluation.review.parsing import Parsed
from evaluation.review.references import dead_references
from evaluation.review.vagueness import vague_terms


def findings(parsed: Parsed) -> Iterator[Finding]:
    for check in (contradictions, uncovered_boundaries, dead_references, vague_terms, missing_situations):
        yield from check(parsed)
