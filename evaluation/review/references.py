"""References that lead nowhere."""

import re
from collections import defaultdict
from collections.abc import Iterator

from evaluation.review.findings import Finding, Grade, Kind
from evaluation.review.parsing import Parsed
from evaluation.review.wordstems import stems
from playbook.documents.blocks import label_of
from playbook.documents.document import Document
from playbook.documents.wording import plain

_DIVISION = r"section|clause|part|chapter|paragraph|para|rule|item|article|step"
_ATTACHMENT = r"appendix|annexe?|schedule|table|exhibit|attachment|figure|addendum"
_IN_WORDS = r"(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen|twenty)"
_NUMBER = rf"(?:[A-Z]{{0,3}}-?\d{{1,3}}(?:\.\d{{1,3}}){{0,4}}|[IVX]{{2,5}}|[A-Z]|{_IN_WORDS})\b"
_NUMBERED = re.compile(
    rf"(?:\b(?P<kind>(?i:{_DIVISION}|{_ATTACHMENT}))s? |§ ?|\b(?i:see|under|per|in) (?=\d+\.\d|[A-Z]{{1,2}}\d))"
    rf"(?P<number>{_NUMBER})(?! ?(?:business|working|hours?|days?|minutes?|attempts?|[ap]m)\b)"
    r"(?:,? [(\"“](?P<title>[A-Z][^()\"”]{2,50})[)\"”])?"
)
_POINTS = r"\b(?i:see|refer to|consult|follows?|following|per|under|use|using|apply|according to|in|to|with|by|on) "
_PAPER = (
    r"section|chapter|appendix|annex|addendum|supplement|procedure|protocol|matrix|checklist|schedule|(?:flow)?chart"
    r"|guide|table|sheet|grid|rules|guidelines|plan|card|list"
)
_TOLD_IN = r"(?:described|set out|listed|explained|covered|given|found|detailed) in"
_NAMED = re.compile(
    rf"{_POINTS}(?:the |our )?(?P<titled>(?:[A-Z][\w'’-]{{1,20}} (?:and |of |& )?){{1,5}}?)(?i:{_PAPER})\b"
    rf"|[\"“](?P<named>[A-Z][^\"”]{{2,50}})[\"”] (?:{_PAPER}|below|above)\b"
    rf"|{_POINTS}the (?P<plain>(?:[a-z-]{{3,20}} ){{1,3}})"
    rf"(?:section|appendix|annex|(?:{_PAPER}) (?:below|above|overleaf|at the))\b"
    rf"|\b(?i:see|refer to|{_TOLD_IN}|under|section(?: on| called| headed)?) (?:the )?"
    r"[\"“](?P<quoted>[A-Z][^\"”]{2,50})[\"”]"
    r"|\b(?i:see) (?P<bare>[A-Z][a-z]{2,20}(?: [A-Za-z-]{2,20}){0,4}?)(?=,? (?:below|above)|[.)])"
    rf"|\b(?i:see|consult|{_TOLD_IN}|refer to(?! the \w+ (?:Lead|Manager|Supervisor|Desk|Team)))"
    r" (?:the )?(?P<capitalised>[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20}){1,3})"
    r"|\b(?i:answer to|question|entry(?: on| for)?|heading|page(?: on)?) [\"“](?P<question>[A-Z][^\"”]{2,90})[\"”]"
    r"|\b(?P<role>[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20}){1,2})\b[^.A-Z]{0,60}? (?:their|its|his|her) own "
    r"(?:section|chapter)"
    r"|\bsection on (?P<topic>[a-z -]{3,40}?)(?= below| above| for|[.,;)])"
)
_ENCLOSURE = rf"(?:{_PAPER}|list|form|map|diagram|template|card|tariff)"
_ENCLOSED = re.compile(
    rf"\b(?:enclosed|attached|accompanying|appended|annexed) (?P<before>(?:[\w-]+ ){{0,2}}?{_ENCLOSURE})\b"
    rf"|\b(?P<after>{_ENCLOSURE}) (?:enclosed|attached|overleaf|(?:at|on) the (?:back|end|foot|reverse))\b"
    r"|\bthe (?P<alone>appendix|annex|addendum|glossary|footnote)\b(?! [A-Z\d])"
)
_IN_A_SERIES = re.compile(r"\b(?P<kind>[A-Za-z]{3,12}) #?(?P<number>[A-Z]|[IVX]{2,5}|\d{1,3})\b(?![.:]\d)")
_NOT_PARTS = ("attempt", "visit", "priority", "after", "within", "the", "for", "over", "under")
_ROW_CODE = re.compile(r"([A-Z]{0,3}-?\d{1,3}(?:\.\d{1,3})?) \| ")
_ELSEWHERE = re.compile(r" of (?:the |our |your )?[A-Z]")


def dead_references(parsed: Parsed) -> Iterator[Finding]:
    places, titles = _places(parsed.document), _titles(parsed.document)
    series = _series(parsed.document)
    for sentence in parsed.sentences:
        text = sentence.text
        dead = [*_by_number(text, places), *_by_series(text, series), *_by_name(text, titles), *_enclosed(text, titles)]
        for reference, why in dead[:1]:
            yield Finding(
                grade=Grade.MEDIUM,
                kind=Kind.DEAD_REFERENCE,
                subject=reference,
                explanation=f'This points to "{reference}", {why}.',
                recommendation=f'Correct the reference to "{reference}" in {sentence.clause.id}, or add what it names.',
                quotations=(sentence.quotation,),
            )


def _by_number(text: str, places: dict[str, str]) -> Iterator[tuple[str, str]]:
    for match in _NUMBERED.finditer(text):
        is_priority = not match["kind"] and re.fullmatch("P[1-4]", match["number"])
        is_verb = match[0].islower() and match["number"].isalpha() and match["kind"] not in ("section", "chapter")
        if is_priority or is_verb or _ELSEWHERE.match(text, match.end()):
            continue
        if (place := places.get(_key(match))) is None:
            yield match[0], "which is not in the document"
        elif match["title"] and not stems(plain(match["title"])) & stems(plain(place)):
            yield match[0], "but that part is about something else"


def _by_name(text: str, titles: list[set[str]]) -> Iterator[tuple[str, str]]:
    for match in _NAMED.finditer(text):
        name = match[match.lastgroup or 0].strip()
        wanted = stems(plain(name)) - stems("next previous last following preceding same first relevant resolution")
        if (
            wanted
            and not _NUMBERED.search(match[0])
            and not any(len(wanted & title) > len(wanted) / 2 for title in titles)
        ):
            yield (
                match.string[match.start(match.lastgroup or 0) : match.end()].strip('"”.)'),
                "but no part of the document has that name",
            )


def _by_series(text: str, series: dict[str, set[str]]) -> Iterator[tuple[str, str]]:
    for match in _IN_A_SERIES.finditer(text):
        if (numbers := series.get(match["kind"].lower())) and match["number"] not in numbers:
            yield match[0], "which is not in the document"


def _enclosed(text: str, titles: list[set[str]]) -> Iterator[tuple[str, str]]:
    for match in _ENCLOSED.finditer(text):
        if not any(stems(plain(match[match.lastgroup or 0])) & title for title in titles):
            yield match[0], "but the document has no such part"


def _series(document: Document) -> dict[str, set[str]]:
    """The parts that go by a word of the document's own, such as Card A, Card B and Card C."""
    series: defaultdict[str, set[str]] = defaultdict(set)
    for opening in (*document.headings, *(clause.text for clause in document.clauses)):
        if (match := _IN_A_SERIES.match(opening)) and match["kind"].lower() not in _NOT_PARTS:
            series[match["kind"].lower()].add(match["number"])
    return {kind: numbers for kind, numbers in series.items() if len(numbers) > 2}


def _places(document: Document) -> dict[str, str]:
    """The text at each number that can be referred to."""
    places: dict[str, str] = {}
    for heading in document.headings:
        places[label_of(heading)[0].lower() or heading.split()[0].lower()] = heading
    for text in (*document.headings, *(clause.text for clause in document.clauses)):
        if (match := _NUMBERED.match(text)) and match["kind"]:
            places.setdefault(_key(match), text)
    for clause in document.clauses:
        number = re.split(r"[#(]", clause.id.lower())[0]
        for name in (number, number.rpartition(".")[0]):
            places[name] = f"{places.get(name, '')} {clause.heading} {clause.text}"[:2_000]
        if code := _ROW_CODE.match(clause.text):
            places.setdefault(code[1].lower(), clause.text)
    if not any(label_of(heading)[0] or _NUMBERED.match(heading) for heading in document.headings):
        return places
    # "Rule 2" may mean the second item of the list that it stands in.
    return {clause.id.rpartition(".")[2]: clause.text for clause in document.clauses if clause.lead} | places


def _titles(document: Document) -> list[set[str]]:
    """Headings, and the few words that may open a clause as its name."""
    openings = (re.split(r"[.:|]", clause.text)[0] for clause in document.clauses)
    return [
        stems(plain(title)) for title in (*document.headings, *(text for text in openings if len(text.split()) <= 5))
    ]


def _key(match: re.Match[str]) -> str:
    kind, number = (match["kind"] or "").lower(), plain(match["number"]).replace("one", "1")
    return f"{kind} {number}" if re.fullmatch(_ATTACHMENT, kind) else number
