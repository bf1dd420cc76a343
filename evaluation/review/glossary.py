"""A playbook's own shorthand, as in "BD = business day"."""

import re

from playbook.documents.document import Document

_MOST_TERMS = 100
_TERM = r"[A-Z]{2,12}"
_DEFINED = re.compile(
    rf"(?:^|(?<=[.;,:] ))[\"“]?(?P<term>{_TERM})[\"”]? (?:=|means|stands for|is short for) "
    rf"(?P<meaning>[^.;,:=]{{3,80}})"
    rf"|^(?P<entry>{_TERM})(?::| \|| [-–—]) (?P<gloss>[^.;,:|\d]{{3,30}})\.?$"
)
_NAMED = re.compile(
    r"[\"“](?P<term>[A-Za-z]{3,20})[\"”] (?:is|means) (?:an? |the |to )?(?P<meaning>[a-z]+(?: [a-z]+){0,2})[.,;]"
)
_INITIALS = re.compile(rf"((?:[A-Za-z]{{1,20}} ){{2,4}})\(({_TERM})s?\)")
_KNOWN = {"SMS", "VIP", "STOP", "FULL", "LIMITED", "AVAILABLE"}


class Glossary:
    def __init__(self, document: Document) -> None:
        meanings: dict[str, str] = {}
        for clause in document.clauses:
            for match in _DEFINED.finditer(clause.text):
                meanings.setdefault(match["term"] or match["entry"], match["meaning"] or match["gloss"])
            for term, meaning in _NAMED.findall(clause.text):
                meanings.setdefault(term.lower(), meaning)
            for before, term in _INITIALS.findall(clause.text):
                name = before.split()[-len(term) :]
                if "".join(word[0] for word in name).upper() == term:
                    meanings.setdefault(term, " ".join(name))
        self._meanings = {term: meanings[term] for term in list(meanings)[:_MOST_TERMS] if term not in _KNOWN}

    def spell_out(self, text: str) -> str:
        return re.sub(r"\b([A-Za-z]{2,20}?)(s?)\b", self._spelt_out, text) if self._meanings else text

    def _spelt_out(self, word: re.Match[str]) -> str:
        meaning = self._meanings.get(word[1]) or self._meanings.get(word[1].lower())
        return _gist(meaning) + word[2] if meaning else word[0]


def _gist(meaning: str) -> str:
    """Its first words, so that the numbers and the "not"s of a long meaning are read only once."""
    return re.split(r" (?:in|if|when|until|that|with|no|not|\d+)\b", meaning, maxsplit=1)[0]
