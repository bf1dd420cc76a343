"""The `citations` of a policy file, proposed from a document for its operator to correct."""

from textwrap import indent, shorten

import yaml

from playbook.documents.document import Document, Passage
from playbook.documents.matching import situations_in, situations_of
from playbook.documents.overrides import overrides
from playbook.documents.wording import plain, words
from playbook.schema import MAX_CITATION_CHARACTERS, Citation, Policy
from playbook.vocabulary import Situation

MAX_CITATIONS = 2  # each goes into every prompt for its situation

_PREFACE = """\
# Which passage of your playbook speaks to each situation. Correct it, then pass this file as --playbook
# or paste it into your own. These texts are only quoted: thresholds and resolutions stay in the policy.
citations:
"""
_ACTS = words("replac*|return*|reschedul*|rebook*|hold|held|again|locker|proceed*|deliver|goes|trace|next \\w+ day")


def citations(document: Document) -> dict[Situation, list[Citation]]:
    about = [(clause, situations_of(clause)) for clause in document.clauses]
    return {
        situation: [
            _citation(document, clause)
            for clause in _best(situation, [(clause, named) for clause, named in about if situation in named])
        ]
        for situation in Situation
    }


def mapping_yaml(document: Document, policy: Policy) -> str:
    """A whole policy file: it keeps what `policy` changes, apart from its old citations."""
    kept = {key: value for key, value in overrides(policy).items() if key != "citations"}
    entries = (_entry(situation, cited) for situation, cited in citations(document).items())
    return (_yaml(kept) + "\n" if kept else "") + _PREFACE + indent("".join(entries), "  ")


def _best(situation: Situation, candidates: list[tuple[Passage, set[Situation]]]) -> list[Passage]:
    """A clause that says what to do comes before one that mentions the situation in passing."""

    def weakness(clause: Passage, named: set[Situation]) -> tuple[bool, bool, int]:
        return not _ACTS.search(plain(clause.text)), situation not in situations_in(plain(clause.heading)), len(named)

    ranked = sorted(((weakness(*candidate), candidate[0]) for candidate in candidates), key=lambda pair: pair[0])
    return [clause for rank, clause in ranked[:MAX_CITATIONS] if rank[:2] == ranked[0][0][:2]]


def _citation(document: Document, clause: Passage) -> Citation:
    text = shorten(clause.text, MAX_CITATION_CHARACTERS, placeholder=" …")
    return Citation(source=document.source, page=clause.page, text=text)


def _entry(situation: Situation, cited: list[Citation]) -> str:
    if not cited:
        return f"{situation}: []  # no passage found\n"
    return _yaml({situation.value: [citation.model_dump(exclude_none=True) for citation in cited]})


def _yaml(entry: object) -> str:
    return yaml.safe_dump(entry, sort_keys=False, allow_unicode=True, width=110)
