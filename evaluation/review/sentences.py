"""A document's sentences, and what each one allows or forbids."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import wrap

from evaluation.review.findings import Quotation, quote
from playbook.documents.document import Document, Passage
from playbook.documents.matching import situations_in
from playbook.documents.wording import plain, words
from playbook.vocabulary import Situation

_LONGEST = 600
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bNo\.) (?=[A-Z\d\"“(])|(?<=[.!?][\"”)]) (?=[A-Z])")
_STATEMENT_END = re.compile(
    r";|:(?!\d)| \| | [-–] |—|,? but |, (?:so|and|then) |(?:,| and) (?=not |never |no |nor |do not )"
    r"| and (?=(?:we|you|it|they|there|shall|must|will|may|should|is|are|the \w+ (?:is|goes)) )"
)
NEGATION = words(
    "not|never|no|nobody|nothing|none|neither|nor|forbid*|prohibit*|banned|barred|illegal|unlawful|avoid*",
    "off limits|out of the question|ruled out|rules? out|a breach|unacceptable",
    "against (?:the )?(?:law|rules|policy)|resist|refrain|off the table",
)
_IF = r"(?:even )?(?:if|when|whenever|where|once(?! more)|unless|until|although|though|because|whether|provided)"
# Whatever these say is a circumstance or the course not taken. A "not" inside them forbids nothing.
_ASIDES = re.compile(
    rf"^ ?(?:{_IF}|should|after|with|for|on) [^,]{{1,200}},"
    rf"|^ ?{_IF} \w+ [^,]{{1,120}}? (?=we |you |then )"
    rf"|(?<=[\w,] ){_IF} [^,]{{1,200}}"
    r"|\b(?:rather than|instead of|without|regardless of|irrespective of|no matter) "
    r"(?:(?! is (?:against|not|never|forbidden|prohibited|illegal|banned))[^,]){1,200}"
)
_HARMLESS_NEGATION = words(
    r"(?:who|that|which|whose \w+) (?:\w+ )?(?:not|no|never)|(?:with|and) no|or not|not (?:found|home|in)",
    r"no (?:answer|reply|response|access|word|questions|(?:upper |daily )?(?:limit|cap)|(?:later|more|fewer) than)",
    r"nobody (?:is )?(?:home|in|answers)|no need to (?:ask|check|wait)|not (?:worry|wait|hesitate)",
)
_BAN = words(
    r"(?:never|not|nobody (?:may|can))(?: ever)?(?: do| to do| allowed| permitted)?"
    r"(?: (?:any of )?(?:these|the following))?:?$",
    "forbidden|prohibited|banned|do nots|no nos",
)
_FULL_SENTENCE = words("may|can|is|are|will|should|must|we|gets?")


@dataclass(frozen=True, eq=False)
class Sentence:
    clause: Passage
    text: str
    previous: "Sentence | None"
    _distances: dict[re.Pattern[str], int | None] = field(default_factory=dict)

    @cached_property
    def plain(self) -> str:
        return plain(self.text)

    @cached_property
    def surroundings(self) -> tuple[str, ...]:
        """From near to far: itself, up to four earlier sentences of its clause, its lead and its heading."""
        earlier = self.previous.surroundings if self.previous else (plain(self.clause.lead), plain(self.clause.heading))
        return (self.plain, *earlier[:-2][:4], *earlier[-2:])

    @cached_property
    def situations(self) -> set[Situation]:
        return situations_in(self.plain)

    @cached_property
    def statements(self) -> list[str]:
        """Its main clauses, without their conditions."""
        parts = _STATEMENT_END.split(self.plain)
        return [_HARMLESS_NEGATION.sub(" ", _ASIDES.sub(" ", part)) for part in parts]

    @cached_property
    def affirmed(self) -> str:
        """The statements that lay down or allow something."""
        if self._is_under_a_ban:
            return ""
        return "; ".join(statement for statement in self.statements if not NEGATION.search(statement))

    @property
    def quotation(self) -> Quotation:
        return quote(self.clause, self.text)

    def distance_to(self, cue: re.Pattern[str]) -> int | None:
        """0 if the sentence has the cue, more the further out in its surroundings that it lies."""
        if cue not in self._distances:
            near = (at for at, text in enumerate(self.surroundings) if cue.search(text))
            self._distances[cue] = next(near, None)
        return self._distances[cue]

    @property
    def _is_under_a_ban(self) -> bool:
        """As in "We never:", followed by a list of things that are not done."""
        opening, colon, rest = self.plain.partition(": ")
        if colon and _BAN.search(opening) and not _FULL_SENTENCE.search(rest):
            return True
        *_, lead, heading = self.surroundings
        return bool(_BAN.search(lead or heading)) and not _FULL_SENTENCE.search(self.statements[0].split(" that ")[0])


def sentences_of(document: Document) -> Iterator[Sentence]:
    for clause in document.clauses:
        sentence = None
        for whole in _SENTENCE_END.split(clause.text):
            for text in wrap(whole, _LONGEST, break_on_hyphens=False):
                sentence = Sentence(clause, text, sentence)
                yield sentence
