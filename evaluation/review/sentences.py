"""A document's sentences, and what each one allows or forbids."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import wrap

from evaluation.review.findings import Quotation, quote
from evaluation.review.glossary import Glossary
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
_BY_LEAVE = words(r"overrid*|(?:written|recorded|logged|stated|gives? a|giving (?:a|her|his|their)) reason")
_CONDITIONS = re.compile(rf"\b{_IF} [^,]{{1,200}}")
_ON_CONDITION = words("unless|until|before|only|except|other than|twice|again")
_WAIVER_BEFORE = re.compile(
    r"\b(?:no(?! (?:answer|reply|response|access|scan|more|later|\w+ locker|locker))|not|never|nobody|without|skip\w*"
    r"|omit\w*|ignor\w*|disregard\w*|regardless of|whatever|dispense with)"
    r"(?: (?!and |then |forget|fail|hesitate|delay|miss)[\w']+){0,4} $"
)
_WAIVER_WITHIN = words("no|not|never|nobody")
_WAIVER_AFTER = re.compile(
    r" (?:\w+ ){0,3}(?:(?:not|never) (?:be )?(?:needed|required|necessary|given|offered|raised|opened|made|done|used)"
    r"|optional|unnecessary|skipped|omitted|waived|ignored|need not)\b"
)
_FULL_SENTENCE = words("may|can|is|are|will|should|must|we|gets?")


@dataclass(frozen=True, eq=False)
class Sentence:
    clause: Passage
    text: str
    previous: "Sentence | None"
    glossary: Glossary
    _distances: dict[re.Pattern[str], int | None] = field(default_factory=dict)

    @cached_property
    def plain(self) -> str:
        return plain(self.glossary.spell_out(self.text))

    @cached_property
    def surroundings(self) -> tuple[str, ...]:
        """From near to far: itself, up to four earlier sentences of its clause, its lead and its heading."""
        earlier = self.previous.surroundings if self.previous else (plain(self.clause.lead), plain(self.clause.heading))
        return (self.plain, *earlier[:-2][:4], *earlier[-2:])

    @cached_property
    def situations(self) -> set[Situation]:
        return situations_in(self.plain)

    @cached_property
    def about(self) -> set[Situation]:
        """Its own situations, or else those of the sentence before it or of its heading."""
        inherited = self.previous.about if self.previous else situations_in(self.surroundings[-1])
        return self.situations or inherited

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

    def waives(self, cue: re.Pattern[str]) -> bool:
        """As in "needs no trace", "skip the trace" and "a trace is optional", but not "never without a trace"."""
        if self._is_under_a_ban or _ON_CONDITION.search(self.plain):
            return False
        for part in _STATEMENT_END.split(self.plain):
            text = _CONDITIONS.sub(" ", part)
            for match in cue.finditer(text):
                before = text[: match.start()]
                if waiver := _WAIVER_BEFORE.search(before):
                    earlier = before[: waiver.start()].rpartition(",")[2] + waiver[0].partition(" ")[2]
                    if not NEGATION.search(earlier) and not re.search(r"\w+ (?:skip|omit|ignor|without)", waiver[0]):
                        return True
                elif _WAIVER_WITHIN.search(match[0]) or _WAIVER_AFTER.match(text, match.end()):
                    return True
        return False

    @property
    def _is_under_a_ban(self) -> bool:
        """As in "We never:", followed by a list of things that are not done."""
        opening, colon, rest = self.plain.partition(": ")
        if colon and _BAN.search(opening) and not _FULL_SENTENCE.search(rest):
            return True
        *_, lead, heading = self.surroundings
        is_listed = _BAN.search(lead or heading) or _BY_LEAVE.search(lead or heading)
        return bool(is_listed) and not _FULL_SENTENCE.search(self.statements[0].split(" that ")[0])


def sentences_of(document: Document) -> Iterator[Sentence]:
    glossary = Glossary(document)
    for clause in document.clauses:
        sentence = None
        for whole in _SENTENCE_END.split(clause.text):
            for text in wrap(whole, _LONGEST, break_on_hyphens=False):
                sentence = Sentence(clause, text, sentence, glossary)
                yield sentence
