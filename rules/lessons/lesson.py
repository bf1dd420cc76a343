"""What a lesson says, and how a scan is matched to one."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from hashlib import blake2b

from playbook.carriers import Meaning, carrier_key, code_key
from playbook.schema import Policy
from playbook.vocabulary import Status
from rules.days.mentions import DAY, mark_days
from rules.frozen import Frozen
from rules.inputs import Scan
from rules.languages.phrases import languages
from rules.languages.words import split_words

TEXT = "text:"
_ANY_DAY = date(2026, 1, 1)
_AROUND_A_TIME = frozenset({DAY, "am", "pm"})


class Lesson(Frozen):
    """It holds a text's fingerprint and never the text, which may name someone."""

    reason: str
    carrier: str | None = None
    code: str | None = None
    status: Status = Status.EXCEPTION  # for a code that would otherwise be rejected
    fingerprint: str | None = None
    example: tuple[str, int] | None = None  # the shipment and version of a scan, where its text is until erased

    @property
    def key(self) -> str:
        return self.fingerprint or key_of_code(self.carrier, self.code or "")

    @property
    def lesson_id(self) -> str:
        """Teaching the same code or text again replaces the lesson."""
        return "les_" + blake2b(self.key.encode(), digest_size=6).hexdigest()


class Lessons:
    """Those that stand."""

    def __init__(self, standing: Iterable[Lesson] = ()) -> None:
        self._by_key = {lesson.key: lesson for lesson in standing}
        self.has_texts = any(lesson.fingerprint for lesson in self._by_key.values())

    def for_code(self, carrier: str | None, code: str | None) -> Lesson | None:
        if code is None or not self._by_key:
            return None
        return self._by_key.get(key_of_code(carrier, code))

    def for_text(self, note: str) -> Lesson | None:
        return self._by_key.get(fingerprint_of(note) or "") if self.has_texts else None

    def meaning_of(self, carrier: str | None, code: str | None) -> Meaning | None:
        """Its reason is given when the scan is read, so that the decision can cite the lesson."""
        lesson = self.for_code(carrier, code)
        return Meaning(status=lesson.status) if lesson else None

    def for_scan(self, scan: Scan) -> Lesson | None:
        """A text says more than a code."""
        return self.for_text(scan.note) or self.for_code(scan.carrier, scan.code)


NO_LESSONS = Lessons()


def key_of_code(carrier: str | None, code: str) -> str:
    return f"code:{carrier_key(carrier) if carrier else ''}:{code_key(code)}"


@lru_cache(maxsize=8_192)
def fingerprint_of(text: str) -> str | None:
    """Of its words, with numbers and dates set aside. None where no word is left."""
    words = split_words(text)
    for language in languages():
        words = mark_days(words, _ANY_DAY, language)
    kept = [word.text for word in words if word.text.isalpha() and word.text not in _AROUND_A_TIME]
    return TEXT + blake2b(" ".join(kept).encode(), digest_size=10).hexdigest() if kept else None


def known_reason(note: str, policy: Policy) -> str | None:
    """From the policy's `known_texts`, which is where lessons are exported to."""
    if not policy.known_texts:
        return None
    return _by_fingerprint(policy).get(fingerprint_of(note))


@lru_cache(maxsize=64)
def _by_fingerprint(policy: Policy) -> dict[str | None, str]:
    known = {text if text.startswith(TEXT) else fingerprint_of(text): name for text, name in policy.known_texts.items()}
    known.pop(None, None)
    return known
