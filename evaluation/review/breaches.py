"""One way of breaking a rule, and how to tell that a sentence allows it."""

import re
from dataclasses import dataclass

from evaluation.review.sentences import Sentence
from evaluation.review.thresholds import SMS
from playbook.documents.wording import words

SENDS = words(SMS.pattern, "send|sent|go(?:es)? out|messag*")
_ALL_THE_SAME = words(
    "anyway|regardless|irrespective|no matter|as a matter of course|all the same|nevertheless|nonetheless",
    "whether or not|even (?:if|when|where|though|without)|automatically",
)
_DONE_WITHOUT = re.compile(
    r"\b(?:without|(?:with|,) no|no need (?:for|to)|need not) (?:(?:\w+, |\w+ (?:\w+ )?(?:or|nor) ){1,2})?"
    r"(?:(?:an?|any|the|\w+(?:ed|ing)|give|state|record) ){0,3}$"
)
_DENIED = re.compile(r"\b(?:not|never|unless|than|nor) (?:\w+ )?$")


@dataclass(frozen=True)
class Breach:
    does: str
    """Completes "This clause ..."."""
    clause: str
    says: tuple[re.Pattern[str], ...]
    """All must be in the sentence."""
    allows: re.Pattern[str] | None = None
    """Must be something that the sentence lays down or allows, not something that it forbids."""
    topic: re.Pattern[str] | None = None
    """Must be in the sentence or around it."""
    unless: re.Pattern[str] | None = None
    """Words that put it right, though not after an "anyway"."""

    instead: re.Pattern[str] | None = None
    """A sound course that the sentence lays down in its place."""

    def is_in(self, sentence: Sentence) -> bool:
        text = sentence.plain
        return (
            all(_states(cue, text) for cue in self.says)
            and (self.allows is None or bool(self.allows.search(sentence.affirmed)))
            and (self.topic is None or sentence.distance_to(self.topic) is not None)
            and not self._is_put_right(sentence)
        )

    def _is_put_right(self, sentence: Sentence) -> bool:
        if self.allows and _ALL_THE_SAME.search(sentence.plain):
            return False
        remedies = [(self.unless, sentence.plain), (self.instead, sentence.affirmed)]
        found = (text[: match.start()] for cue, text in remedies if cue for match in cue.finditer(text))
        return any(not _DONE_WITHOUT.search(before) for before in found)


def _states(cue: re.Pattern[str], text: str) -> bool:
    return any(not _DENIED.search(text[: match.start()].replace("or not", "")) for match in cue.finditer(text))
