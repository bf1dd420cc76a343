"""A reviewer's question to a model, and what is kept of the answer."""

import json
from collections.abc import Iterator
from importlib.resources import files

from evaluation.asking import Answer, Ask
from evaluation.review.findings import Finding, Grade, Kind, Quotation, Reviewer, quote
from evaluation.review.parsing import Parsed
from playbook.clauses import each_clause
from playbook.documents.document import Document

_FEWEST_WORDS = 2  # one word is in almost any document, and so proves nothing
_TYPEWRITER = str.maketrans("‘’“”–—", "''\"\"--")


class ModelFinding(Answer):
    kind: Kind
    grade: Grade
    quotation: str
    explanation: str
    recommendation: str


class ModelFindings(Answer):
    findings: list[ModelFinding]


def prompt(name: str) -> str:
    return files("evaluation.review").joinpath("prompts", f"{name}.md").read_text(encoding="utf-8")


def model_findings(reviewer: Reviewer, parsed: Parsed, ask: Ask) -> list[Finding] | None:
    data = {
        "policy": dict(each_clause(parsed.policy)),
        "document": [
            {"id": clause.id, "heading": clause.heading, "lead": clause.lead, "text": clause.text}
            for clause in parsed.document.clauses
        ],
    }
    instructions = f"{prompt(reviewer)}\n{prompt('findings')}"
    answer = ask(f"review_{reviewer}", instructions, json.dumps(data, ensure_ascii=False), ModelFindings)
    return None if answer is None else list(_grounded(answer, parsed.document))


def _grounded(answer: ModelFindings, document: Document) -> Iterator[Finding]:
    for found in answer.findings:
        if quotation := _locate(found.quotation, document):
            said = found.model_dump(exclude={"quotation"})
            yield Finding(**said, subject=quotation.text, quotations=(quotation,), found_by="model")


def _locate(quoted: str, document: Document) -> Quotation | None:
    wanted = " ".join(quoted.translate(_TYPEWRITER).split()).strip('"')
    if len(wanted.split()) < _FEWEST_WORDS:
        return None
    for clause in document.clauses:
        if (start := clause.text.translate(_TYPEWRITER).find(wanted)) >= 0:
            return quote(clause, clause.text[start : start + len(wanted)])
    return None
