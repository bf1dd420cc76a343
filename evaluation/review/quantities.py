"""The numbers in a sentence, with their units and which side of them is meant."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from evaluation.review.sentences import Sentence

Side = Literal["over", "from", "under", "up to", "at"]

MINUTES_IN = {"minutes": 1, "hours": 60, "days": 1_440, "weeks": 10_080, "months": 43_200}
COUNTED = ("attempts", "exceptions", "segments", "texts")
_UNITS = {
    "minutes": r"minutes?|mins?",
    "hours": r"hours?|hrs?|h",
    "days": r"days?|weekdays?",
    "weeks": r"weeks?",
    "months": r"months?",
    "money": r"dollars?|pounds?|euros?|bucks|quid|usd|gbp|eur",
    "attempts": r"attempts?|tries|visits|misses|trips|failures",
    "exceptions": r"exceptions?|incidents?|problems|issues|cases",
    "segments": r"(?:sms |text )?(?:segments?|parts?)",
    "texts": r"texts?|sms|messages?",
    "kg": r"kg|kilo(?:gram)?s?",
    "lb": r"lbs?",
    "length": r"cm|centimet(?:re|er)s?|inch(?:es)?",
    "distance": r"km|miles?|kilomet(?:re|er)s?",
    "degrees": r"° ?[cf]?|degrees?",
    "percent": r"%|per ?cent",
}
_DESCRIBED = (
    r"(?:(?:or more|or fewer|business|working|calendar|full|clear|whole|consecutive|straight|failed|missed|more"
    r"|unanswered|silent|quiet|unsuccessful|delivery|doorstep|prior|previous|earlier|recent|past|other|further) ){0,3}"
)
_HALF = r" ?[ap]m\b| (?:o'clock )?(?:in the (?:morning|evening)|at night)"
_CLOCK = rf"(?=\d\d?(?::\d\d|(?:\.\d\d)?(?:{_HALF})))(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?(?P<half>{_HALF})?"
_NUMBER = re.compile(
    rf"(?<![\w.:/])(?:{_CLOCK}"
    rf"|(?P<sign>[$£€] ?)?(?P<value>\d{{1,9}}(?:\.\d{{1,2}})?)(?!\d|\.\d)\+? ?(?:{_DESCRIBED}"
    rf"(?:{'|'.join(f'(?P<{unit}>{spelling})' for unit, spelling in _UNITS.items())})(?!\w))?)"
)
_BARE_HOURS = re.compile(
    r"\b(?:between|from) (\d\d?) (?:and|to|until) (\d\d?)(?=[.,;](?!\d)|$| (?:o'clock|by|in|local|customer|their|on)\b)"
)
_A_TALLY = re.compile(r"history|exception|incident|priors")
_A_NAME = re.compile(
    r"\b(?:sections?|clauses?|rules?|parts?|appendix|annex|table|step|para\w{0,6}|priority|level|tier|attempt|visit|version"
    r"|form|reply|press|page|slide|class|number|chapter|schedule|item|edition|revision|issue|extension|see) $|§ ?$"
)
_LEADS: dict[Side, str] = {
    "up to": r"(?:no|not|never) (?:\w+ ){0,4}(?:more|longer|later) than|up to(?: and including)?"
    r"|at most|within|maximum of|≤|<=",
    "from": r"(?:no|not) (?:less|fewer) than|at least|minimum of|reach(?:es)?|≥|>=",
    "over": r"(?:more|longer|greater|heavier|higher|older|later) than"
    r"|over|above|beyond|past|exceed\w{0,3}|in excess of|>",
    "under": r"(?:less|fewer|shorter|lighter|lower) than|under|below|short of|<",
}
_TRAILS: dict[Side, str] = {
    "from": r"\+|(?:or|and) (?:more|longer|over|above|up|later|greater|worse)",
    "up to": r"(?:or|and) (?:less|fewer|under|below|shorter)",
}
_SEGMENT_END = re.compile(r"[;,()]| and | but | unless | except |[—–]| - ")


@dataclass(frozen=True, eq=False)
class Quantity:
    sentence: Sentence
    value: float
    unit: str
    """One of `_UNITS`, "clock" (minutes after midnight), or "" for a bare number."""
    side: Side
    start: int
    end: int

    @property
    def size(self) -> float:
        """Comparable with any other quantity of the same dimension."""
        return self.value * MINUTES_IN.get(self.unit, 1)

    @property
    def dimension(self) -> str:
        return "time" if self.unit in MINUTES_IN else self.unit

    @cached_property
    def before(self) -> str:
        return _SEGMENT_END.split(self.sentence.plain[: self.start])[-1]

    @property
    def segment(self) -> str:
        """The words around it, as far as the nearest comma or "and"."""
        text = self.sentence.plain
        return self.before + text[self.start : self.end] + _SEGMENT_END.split(text[self.end :])[0]

    def __str__(self) -> str:
        return spell(self.value, self.unit)


def spell(value: float, unit: str) -> str:
    if unit == "clock":
        return f"{int(value) // 60:02}:{int(value) % 60:02}"
    return (
        f"{value:g}"
        if unit in ("money", "", "length", "distance")
        else f"{value:g} {unit.removesuffix('s' * (value == 1))}"
    )


def quantities_in(sentence: Sentence, earlier: Sequence[Quantity]) -> Iterator[Quantity]:
    """`earlier` are those of the sentence before, from which a bare number may take its unit."""
    text, last_unit = sentence.plain, _lent(earlier[-1].unit) if earlier else ""
    if hours := _BARE_HOURS.search(text):
        yield Quantity(sentence, int(hours[1]) * 60, "clock", "at", *hours.span(1))
        yield Quantity(sentence, (int(hours[2]) % 12 + 12) * 60, "clock", "at", *hours.span(2))
        text = text[: hours.start()] + " " * len(hours[0]) + text[hours.end() :]
    for match in _NUMBER.finditer(text):
        before, after = text[max(0, match.start() - 60) : match.start()], text[match.end() :]
        if match["hour"]:
            yield Quantity(
                sentence, _minutes_after_midnight(match), "clock", _side(before, match[0], after), *match.span()
            )
            continue
        unit = "money" if match["sign"] else next((unit for unit in _UNITS if match[unit]), "")
        if not unit and (not before or _A_NAME.search(before)):
            continue
        if (
            not unit
            and re.match(
                r"$|[.,;)]|(?:for|if|when|or(?! more| fewer)|to(?! \d)|on|and|in(?! the (?:last|past|prev))) ", after
            )
            and not _A_TALLY.search(text[: match.start()])
        ):
            is_tally = last_unit == "days" and _side(before, match[0], after) != "at"
            unit = "" if is_tally else last_unit  # "48 hours, or 72 for a VIP"
        last_unit = _lent(unit)
        yield Quantity(sentence, float(match["value"]), unit, _side(before, match[0], after), *match.span())


def _lent(unit: str) -> str:
    return unit if unit in (*MINUTES_IN, "money") else ""


def _minutes_after_midnight(match: re.Match[str]) -> int:
    hour = int(match["hour"])
    if half := match["half"]:
        hour = hour % 12 + (0 if "am" in half or "morning" in half else 12)
    return hour * 60 + int(match["minute"] or 0)


def _side(before: str, number: str, after: str) -> Side:
    for side, trail in _TRAILS.items():
        if re.search(trail, number) or re.match(rf" ?(?:late |old )?(?:{trail})(?! than)", after):
            return side
    if re.match(_CLOCK, number) and (word := re.search(r"\b(before|after) $", before)):
        return "under" if word[1] == "before" else "over"
    leads = (side for side, lead in _LEADS.items() if re.search(rf"(?<!\w)(?:{lead}) ?$", before))
    return next(leads, "at")
