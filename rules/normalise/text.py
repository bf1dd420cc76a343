"""Free text, short words and ids, made safe to store and to show."""

import math
import re
import unicodedata
from collections.abc import Mapping

from rules.normalise.errors import UnreadableError, unreadable
from rules.normalise.limits import MAX_ID_CHARS, MAX_NOTE_CHARS, MAX_TEXT_CHARS

LOST_CHARACTER = "\ufffd"
EXACT_DIGITS = 15
UNCALCULATED = "_formula_in"  # the one key of what stands for a cell whose formula has no saved value

# What databases and spreadsheets write for no value. Matched exactly, because Null and Nan are also names.
_BLANKS = frozenset(
    {
        "",
        "NULL",
        "null",
        "(null)",
        "None",
        "NaN",
        "nan",
        "NaT",
        "N/A",
        "n/a",
        "NA",
        "<NA>",
        "#N/A",
        "\\N",
        "-",
        "–",
        "—",
    }
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_UNSEEN = re.compile(
    r"\x1b\[[0-9;]{0,32}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff]"
)
_OTHER_WIDTH = re.compile("[\uff01-\uffee]+")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"|\'([+\d][^\']*)')
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0{1,2}")
_SPREADSHEET_DAMAGE = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d+|#(?:REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|#+)")


def storable(text: str) -> str:
    """Without the NULs and lone surrogates that a database refuses."""
    return _SURROGATE.sub(LOST_CHARACTER, text).replace("\x00", "")


def note(column: str, value: object) -> str:
    return _text(column, value, MAX_NOTE_CHARS)


def line(column: str, value: object) -> str | None:
    return _text(column, value, MAX_TEXT_CHARS).replace("\n", " ") or None


def word(column: str, value: object, limit: int = MAX_ID_CHARS) -> str:
    """A code, number or date as plain characters, without the marks that keep it as text in a spreadsheet."""
    text = _in_plain_width(_text(column, value, limit)).replace("\n", " ")
    if marked := _KEPT_AS_TEXT.fullmatch(text):
        return (marked[1] or marked[2] or "").strip()
    return text


def _in_plain_width(text: str) -> str:
    """A full-width `2` is a `2`. A superscript is not, or `S²` and `S2` would be one shipment."""
    if text.isascii():
        return text
    return _OTHER_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def digits(column: str, value: object) -> str:
    """A word that may have passed through a number cell, as ids, zips and phones do."""
    text = word(column, value)
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def identifier(column: str, value: object) -> str | None:
    if type(value) is str and _is_plain_id(value):
        return None if value in _BLANKS else value
    if value is None:
        return None
    text = digits(column, value)
    if _SPREADSHEET_DAMAGE.fullmatch(text):
        raise unreadable(column, text, "was damaged by a spreadsheet; format the column as text and export it again")
    if LOST_CHARACTER in text:
        raise UnreadableError(f"{column} has characters that could not be decoded; save the file as UTF-8.")
    if len(text) > MAX_ID_CHARS:
        raise _too_long(column, MAX_ID_CHARS)
    return text or None


def _is_plain_id(text: str) -> bool:
    return len(text) <= MAX_ID_CHARS and text.isascii() and (not text or text.replace("-", "").isalnum())


def _text(column: str, value: object, limit: int) -> str:
    text = value if type(value) is str else _spell(column, value)
    if not (text.isascii() and text.isprintable()) or "  " in text:
        text = _tidy(text)
    text = text.strip()
    if len(text) > limit:
        raise _too_long(column, limit)
    return "" if text in _BLANKS else text


def _too_long(column: str, limit: int) -> UnreadableError:
    return UnreadableError(f"{column} is longer than the limit of {limit:,} characters; shorten it.")


def _tidy(text: str) -> str:
    text = _UNSEEN.sub("", _LINE_BREAK.sub("\n", _SURROGATE.sub(LOST_CHARACTER, text)))
    lines = (" ".join(each.split()) for each in text.split("\n"))
    return unicodedata.normalize("NFC", "\n".join(filter(None, lines)))


def _spell(column: str, value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return _spell_float(value)
    if isinstance(value, Mapping) and UNCALCULATED in value:
        raise UnreadableError(f"{column} is a formula with no saved value; open the file in a spreadsheet and save it.")
    if isinstance(value, Mapping | list | tuple | set | bytes):
        raise UnreadableError(f"{column} holds a list, an object or binary data; give it one plain value.")
    return str(value)


def _spell_float(value: float) -> str:
    # Past fifteen digits a float has lost some, and the exponent makes that plain to whatever reads it next.
    return f"{value:.{EXACT_DIGITS}g}" if math.isfinite(value) else str(value)
