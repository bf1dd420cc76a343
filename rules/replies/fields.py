"""Fill an instruction's texts with the customer's own words."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from rules.languages.phrases import languages, phrases
from rules.languages.words import joined, split_words
from rules.replies.clauses import FOR_THE_DRIVER, Clause, Topic
from rules.replies.days import DAY_ROLES
from rules.replies.parts import Part, Role

_TRIMMED = DAY_ROLES | {Role.FINE, Role.QUESTION_MARK, Role.REDELIVER}
_LOOKS_LIKE_A_CODE = re.compile(r"\d{4}")
_STARTS_AN_ADDRESS = frozenset({Role.STREET_ADDRESS, Role.OWN_STREET})
_IN_AN_ADDRESS = _STARTS_AN_ADDRESS | {Role.UNKNOWN, Role.NUMBER, Role.DETAILS, Role.SCENE, Role.EVERYDAY, Role.BREAK}


def texts_for_the_driver(clauses: Sequence[Clause], typed: str) -> dict[Topic, str]:
    """A clause that only adds something goes with the request before it, or else with the first."""
    topic = next((clause.topic for clause in clauses if clause.topic in FOR_THE_DRIVER), None)
    if topic is None:
        return {}
    runs: list[tuple[Topic, list[Part]]] = []
    previous = None
    for clause in clauses:
        if clause.topic in FOR_THE_DRIVER:
            topic = clause.topic
        elif clause.topic is not Topic.MORE:
            previous = None
            continue
        if topic is not previous:
            runs.append((topic, []))
        runs[-1][1].extend(clause.parts)
        previous = topic
    texts: dict[Topic, list[str]] = {}
    for topic, parts in runs:
        texts.setdefault(topic, []).append(_typed(_trimmed(parts), typed))
    return {topic: ". ".join(each) for topic, each in texts.items()}


def address_in(parts: Sequence[Part], typed: str) -> str | None:
    from_the_street = dropwhile(lambda part: part.role not in _STARTS_AN_ADDRESS, parts)
    address = list(takewhile(lambda part: part.role in _IN_AN_ADDRESS, from_the_street))
    while address and address[-1].role is Role.BREAK:
        address.pop()
    return _typed(address, typed) if address else None


def corrected(earlier: str, correction: re.Match[str]) -> str | None:
    """After "Apt 4B, code 1234", the words "4D not 4B" must not lose the code."""
    wrong = re.compile(rf"(?<!\w){re.escape(correction['wrong'])}(?!\w)", re.IGNORECASE)
    text, changes = wrong.subn(correction["right"].upper(), earlier)
    return text if changes == 1 else None


def adds_to(earlier: str, details: str) -> bool:
    """A new code replaces a code. A code after a unit, or "knock loudly" after either, goes with it."""
    return bool(_kinds_in(earlier) - _kinds_in(details))


def _kinds_in(details: str) -> set[str]:
    text = joined(split_words(details))
    vocabularies = [phrases(language, "replies") for language in languages()]
    named = {kind for kind in ("code", "unit") if any(each.pattern(kind).search(text) for each in vocabularies)}
    if named or not re.search(r"\d", text):
        return named
    return {"code" if _LOOKS_LIKE_A_CODE.search(text) else "unit"}


def _trimmed(parts: Sequence[Part]) -> Sequence[Part]:
    kept = [place for place, part in enumerate(parts) if part.role not in _TRIMMED]
    return parts[kept[0] : kept[-1] + 1]


def _typed(parts: Sequence[Part], typed: str) -> str:
    first = parts[0].words[0]
    last = parts[-1].words[-1]
    text = " ".join(typed[first.start : last.end].split())
    return f"{text})" if text.count("(") > text.count(")") else text
