"""How long a note says a delay is."""

# ruff: noqa: E501

import re

_COUNTING = (
    (1, 1, "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"),
    (1, 1, "uno dos tres cuatro cinco seis siete ocho nueve diez"),
    (17, 1, "seventeen eighteen nineteen"),
    (20, 10, "twenty thirty forty fifty sixty seventy eighty ninety"),
    (20, 10, "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa"),
)
_NUMBERS = {word: first + step * n for first, step, words in _COUNTING for n, word in enumerate(words.split())}
_NUMBERS |= {"couple": 2, "coupla": 2, "par": 2, "dozen": 12, "doce": 12, "quince": 15, "fourty": 40}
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
        (r"\b(?:next|nxt|following) (?:business |working |delivery )?(?:day|morning)\b(?! (?:air|service|parcel|item|delivery label))", "tomorrow"),
        (r"\bday after (?:tomorrow|tmrw?)\b|\bpasado manana\b", "48 h"),
        (rf"\b({_UNIT})\b([^0-9]{{0,40}}\b(?:now(?: says| its| looking like| about)?|make (?:it|that)|more like|really|actually|nearer|closer to) {_N})(?=$|[,;!]|\.(?!\d))", r"\1\2 \1"),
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
    r"down from|not the|not \d+ (?:to|or)|not \d+|within|past|on shift|driving for) $"
)
_SUPERSEDED = re.compile(
    r"\b(?:was|were|originally|initially|first said|previously|earlier|era|eran|antes) (?:\w{1,12} )?$"
)
_REVISED = re.compile(
    r"\b(?:now|to|or|revised|updated?|make (?:it|that)|more like|really|actually|nearer|correction|only|total|latest|became|ahora)\b"
)
_MOVED = re.compile(
    r"\b(?:pushed|moved|slipped|changed|revised|eta) (?:back )?from (\d\d?):(\d\d) to (\d\d?):(\d\d)\b(?! ?[ap]m)"
)
_NEXT_DAY = re.compile(r"\b(?:tomm?orr?ow|tmrw?|tmw|tomoz|tmoro?|2moro|2morrow|overnight|manana|dia siguiente)\b")


def delay_hours(text: str) -> dict[float | None, float]:
    """Each length that the folded text may mean, with its chance, likeliest first. None is a length not given.

    The last figure that still stands wins, and so the top of a range and the latest estimate.
    """
    text = _in_figures(_MOVED.sub(_time_between, text))
    figures = [figure for figure in _FIGURE.finditer(text) if _is_a_delay(figure)]
    current = [figure for figure in figures if not _SUPERSEDED.search(_before(figure))] or figures
    lengths = [_hours(figure) for figure in current]
    if _NEXT_DAY.search(text, current[-1].end() if current else 0):
        return {max([24.0, *lengths[-1:]]): 1.0}
    if not current:
        return {None: 1.0}
    if len(current) > 1 and lengths[-1] and not _REVISED.search(text, current[-2].end()):
        return {lengths[-1]: 0.7, round(sum(lengths), 2): 0.3}  # "2 hours at the hub and 3 on the road"
    return {lengths[-1]: 1.0}


def _in_figures(text: str) -> str:
    text = _WORD.sub(lambda word: str(_NUMBERS.get(word[0], word[0])), " ".join(text.replace("-", " ").split()))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _time_between(moved: re.Match[str]) -> str:
    old_hour, old_minute, new_hour, new_minute = map(int, moved.groups())
    minutes = 60 * (new_hour - old_hour) + new_minute - old_minute
    return f"{minutes} min" if minutes > 0 else ""


def _before(figure: re.Match[str]) -> str:
    return figure.string[max(0, figure.start() - 30) : figure.start()]


def _is_a_delay(figure: re.Match[str]) -> bool:
    return not (_NOT_A_DELAY_AFTER.match(figure.string, figure.end()) or _NOT_A_DELAY_BEFORE.search(_before(figure)))


def _hours(figure: re.Match[str]) -> float:
    return round(float(figure[1]) * _UNITS[figure[2]] + int(figure[3] or 0) / 60, 2)
