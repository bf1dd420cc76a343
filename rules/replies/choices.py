"""The ways of making a choice, as a small grammar. Word order counts: "will it be replaced" chooses nothing."""

import re
from functools import cache

from rules.messages.script import Choice
from rules.replies.words import Words, any_of, gist, respelt

_IT = r"(?:it|this|that|(?:the|my|our) (?:parcel|package|item|order|box))"
_HOME = r"(?:home|(?:to|at) (?:home|(?:my|our|the) (?:home|house|door|address)))"
_BRING = r"(?:send|deliver|bring|ship)"

_NAMED = {
    Choice.REDELIVER: any_of(
        r"(?:schedule |arrange )?(?:a |the )?(?:home )?(?:redelivery|reattempt|retry)|home(?: delivery)?",
        rf"(?:home )?redeliver(?: {_IT})?(?: {_HOME})?|{_IT} (?:redelivered|delivered(?: again| {_HOME}))",
        rf"(?:try|come|attempt|{_BRING})(?: (?:to deliver|delivering))?(?: {_IT}| delivery)?(?: {_HOME})? again",
        rf"{_BRING}(?: {_IT})? {_HOME}|another (?:attempt|try)|reschedule(?: {_IT}| (?:the )?delivery)?",
    ),
    Choice.LOCKER: (
        any_of(
            rf"(?:{_BRING}|put|leave|drop|take|reroute|redirect)(?: {_IT})?(?: off)? (?:to|in|into|at) ",
            rf"(?:(?:ill|i will|i can|well|we will) )?(?:pick|collect|get|grab)(?: {_IT})?(?: up)? ?(?:from|at) ",
            rf"(?:{_IT} (?:sent |delivered |left )?)?(?:to|in) ",
            "",
        )
        + r"(?:a |the )?(?:nearby |nearest |closest |parcel )?locker(?: (?:option|one|pickup|nearby|near me))?"
    ),
    Choice.AS_IT_IS: any_of(
        rf"(?:(?:{_BRING}|delivery) )?(?:{_IT} )?(?:delivered )?(?:as (?:it )?is|the way it is)",
        rf"(?:{_BRING}(?: {_IT})?|{_IT}) anyways?",
    ),
    Choice.REPLACEMENT: any_of(
        r"(?:(?:send|ship|get|give|order|(?:i |we |ill )?need)(?: me| us)?(?: out)? )?"
        r"(?:(?:a |the )?(?:replacement|new (?:one|item))|another one|reemplazo)",
        rf"replace(?: {_IT})?|{_IT} replaced",
    ),
}
_NUMBERS = {1: ("1|one|uno", "first|1st"), 2: ("2|two|dos", "second|2nd")}
_WANTING = any_of(
    r"(?:(?:i|we|id|wed|ill|well|lets|(?:i|we) (?:would|will)) )?(?:just |still )?"
    r"(?:want|like|love|prefer|choose|chose|pick|select|take|accept|use|do|go (?:with|for))"
    r"(?: (?:you )?to(?: use| have| do)?)?",
    r"(?:ill|i will|well|we will) (?:have|keep)|(?:id|wed|i would) (?:rather|prefer to)(?: have| use| get)?",
    r"(?:can|could|may) (?:i|we) (?:have|get|do|take|use|choose|go with)",
    r"(?:can|could|would) (?:you|u)(?: just| do)?|(?:you|u) can(?: just)?|(?:my )?(?:choice|answer) is|just",
)
_CONTENT = r"(?: (?:is|would be|will be|sounds|works|it is)(?: (?:fine|good|best|better|easier))?)?(?: for (?:me|us))?"
_POLITE_QUESTION = re.compile(r"^((?:can|could|would|may) (?:you|u|i|we) [^?]*) \?")
_SLIPS = {"lockr": "locker", "loker": "locker", "lockers": "locker", "asis": "as is"}
_OFTEN_MISTYPED = ("redeliver", "redelivery", "redelivered", "replacement")


def chosen(words: Words, offered: tuple[Choice, ...]) -> Choice | None:
    text = " ".join(_SLIPS.get(word) or respelt(word, _OFTEN_MISTYPED) for word in gist(words))
    text = re.sub(r"\b(option|opt|number)(?=\d)", r"\1 ", re.sub(r"\bre (?=deliver)", "re", text))
    text = _POLITE_QUESTION.sub(r"\1", text)
    return next((choice for choice in offered if _choosing(choice).fullmatch(text)), None)


@cache
def _choosing(choice: Choice) -> re.Pattern[str]:
    """It may be said up to three times over, as in "2 for a nearby locker"."""
    cardinal, ordinal = _NUMBERS[choice.digit]
    numbered = any_of(
        rf"(?:(?:option|opcion|opt|choice|number|reply|#) ){{0,2}}(?:{cardinal})",
        rf"(?:the )?(?:{ordinal}) (?:one|option|choice)|the (?:{ordinal})",
    )
    said = rf"(?:{_WANTING} )?{any_of(numbered, _NAMED[choice])}{_CONTENT}"
    return re.compile(rf"{said}(?: (?:for |= )?{said}){{0,2}}(?: then| instead)?")
