"""How long a note says a delay is."""

# ruff: noqa: E501

import re

_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_SMALL_ES = "uno dos tres cuatro cinco seis siete ocho nueve diez once doce"
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fourty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "ninety": 90}
_NUMBERS: dict[str, float] = {
    **{word: n for words in (_SMALL, _SMALL_ES) for n, word in enumerate(words.split(), 1)},
    **_TENS,
    **{"eighteen": 18, "nineteen": 19, "eighty": 80, "dozen": 12, "couple": 2, "coupla": 2, "par": 2},
    **{"quince": 15, "veinte": 20, "veinticuatro": 24, "treinta": 30, "cuarenta": 40, "cincuenta": 50, "noventa": 90},
}
del _NUMBERS["once"]  # far more often English
_UNITS = {
    **dict.fromkeys(("h", "hr", "hrs", "hs", "hour", "hours", "hora", "horas", "huors", "hous", "houres", "ours"), 1.0),
    **dict.fromkeys(("m", "mn", "min", "mins", "minute", "minutes", "minuto", "minutos", "minuts"), 1 / 60),
    **dict.fromkeys(("d", "day", "days", "dia", "dias"), 24.0),
    **dict.fromkeys(("wk", "wks", "week", "weeks", "semana", "semanas"), 168.0),
}
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_LONG_UNIT = "hour|hr|hora|day|dia|week|semana"
_N = r"\d{1,4}(?:\.\d{1,2})?"

# Applied in order, these bring every spelling to a figure and a unit, and take out figures that are not delays.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\d),(?=\d\b|\d[hd])", "."),
        (r"(?<=\d) ?(?:1/2|1⁄2)", ".5"),
        (r"\b1[/⁄]2\b", "half"),
        (r"\b([2-9])0 ([1-9])\b(?= (?:min|h))", r"\1\2"),
        (r"\b(?:3 quarters|3/4) (?:of )?(?:an )?(?:hour|hr)\b", "45 min"),
        (r"\b(?:a )?quarter (?:of )?(?:an )?(?:hour|hr)\b|\bun cuarto de hora\b", "15 min"),
        (r"\b(\d{1,3}) (?:and|n|&) (?:a )?half\b", r"\1.5"),
        (rf"\b(?:half|medi[oa]) (?:of )?(?:an? |the )?(?:working )?({_LONG_UNIT})\b", r"0.5 \1"),
        (rf"\b(?:an?|una?|another|otr[oa]) (?:(?:full|whole|extra|good|solid|business|working) )?({_LONG_UNIT})\b", r"1 \1"),
        (r"(?<![\d.] )\b(hour|hr|hora|day|dia) (?=(?:and|n|&) (?:a )?half|y medi|or so|late|behind)", r"1 \1 "),
        (r"\b(\d{1,3}) ?([a-z]{1,5}) (?:(?:and|n|&) (?:a )?half|y medi[oa])\b", r"\1.5 \2"),
        (rf"\b{_N} ?({_UNIT}) (?:or|o) ({_N})\b(?! ?[a-z]{{0,2}}(?:{_UNIT})\b)", r"\2 \1"),
        (r"\b(?:at|by|until|till?|since|eta|from|before|after|las) (?:\d\d?:\d\d|[012]\d[0-5]\d|\d\d?h\d\d) ?(?:hrs?|hours|h)?\b", " "),
        (r"\b0\d{3} ?(?:hrs?|hours|h)\b|\b\d{4} ?(?:hrs?|hours|h)\b", " "),
        (r"\+ ?(\d\d?):([0-5]\d)\b|\b(\d\d?):([0-5]\d)(?= (?:late|behind|delay))", r"\1\3 h \2\4 min"),
        (r"\b\d\d?:\d\d ?(?:hrs?|hours|h)?\b", " "),
        (r"\b(\d\d?) ?(?:h|hrs?) ?([0-5]\d)\b(?! ?m)", r"\1 h \2 min"),
        (r"\b(?:next|following) (?:business |working |delivery )?(?:day|morning)\b(?! (?:air|service|parcel|item|delivery label))", "tomorrow"),
        (r"\bday after (?:tomorrow|tmrw?)\b|\bpasado manana\b", "48 h"),
        (r"\b(?:esta|la) manana\b", " "),
    )
]  # fmt: skip
_WORD = re.compile(r"[a-z]+")
_FIGURE = re.compile(
    rf"(?<![\w.])({_N}) ?\+? ?(?:(?:more|extra|full|whole|business|working|additional|further|of|de|odd|plus|ish) )?"
    rf"({_UNIT})(?:ish)?(?![a-z])(?: ?(?:and |y )?(\d\d?) ?(?:m|mins?|minutes|minutos)\b)?"
)
_NOT_A_DELAY_AFTER = re.compile(
    r" (?:ago|old|earlier|early|depot|hub|shift|service|store|shop|gym|garage|line|hotline|desk|window|slot|notice|"
    r"limit|rule|air|shipping|express|guarantee|clock|break|drive|away|pharmacy|diner|facility|recovery|tow\w*|"
    r"support|helpline|forecast|warning|shelf|a day|a week|of (?:cold|ice|life|shelf|driving)|from (?:the|here))\b"
)
_NOT_A_DELAY_BEFORE = re.compile(
    r"\b(?:not|no|open|opens|every|hace|good for|lasts?|rated(?: for)?|keeps? for|instead of|rather than|up from|"
    r"down from|not the|within|past|on shift|driving for) $"
)
_SUPERSEDED = re.compile(
    r"\b(?:was|were|originally|initially|first said|previously|earlier|era|eran|antes) (?:\w{1,12} )?$"
)
_NEXT_DAY = re.compile(r"\b(?:tomm?orr?ow|tmrw?|tmw|tomoz|tmoro?|2moro|2morrow|overnight|manana|dia siguiente)\b")


def delay_hours(text: str) -> float | None:
    """The last figure that still stands, so the top of a range and the latest estimate win. `text` is folded."""
    text = _in_figures(text)
    figures = [figure for figure in _FIGURE.finditer(text) if _is_a_delay(figure)]
    current = [figure for figure in figures if not _SUPERSEDED.search(_before(figure))] or figures
    if _NEXT_DAY.search(text, current[-1].end() if current else 0):
        return max([24.0, *map(_hours, current[-1:])])
    return _hours(current[-1]) if current else None


def _in_figures(text: str) -> str:
    text = _WORD.sub(lambda word: str(_NUMBERS.get(word[0], word[0])), " ".join(text.replace("-", " ").split()))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _before(figure: re.Match[str]) -> str:
    return figure.string[max(0, figure.start() - 30) : figure.start()]


def _is_a_delay(figure: re.Match[str]) -> bool:
    return not (_NOT_A_DELAY_AFTER.match(figure.string, figure.end()) or _NOT_A_DELAY_BEFORE.search(_before(figure)))


def _hours(figure: re.Match[str]) -> float:
    return round(float(figure[1]) * _UNITS[figure[2]] + int(figure[3] or 0) / 60, 2)
