"""The GSM-7 alphabet, and how many segments a text takes."""

import unicodedata

_EXTENDED = frozenset("\f[\\]^{|}~€")
_BASIC = (frozenset(map(chr, range(32, 127))) - _EXTENDED - {"`"}) | frozenset(
    "\n\r¡£¤¥§¿ÄÅÆÇÉÑÖØÜßàäåæèéìñòöøùüΓΔΘΛΞΠΣΦΨΩ"
)
_GSM = _BASIC | _EXTENDED
_LOOK_ALIKES: dict[int, int | str] = {
    **str.maketrans("‘’‚`´“”„«»–—−•\tłŁđĐ", "'''''\"\"\"\"\"---- lLdD"),
    **str.maketrans({"œ": "oe", "Œ": "OE"}),
}


def is_gsm(text: str) -> bool:
    return _GSM.issuperset(text)


def to_gsm(text: str) -> str:
    """Swap what has a plain twin, since one stray character more than halves a segment."""
    if is_gsm(text):
        return text
    composed = unicodedata.normalize("NFC", text)  # an "é" typed as "e" and an accent is still in the alphabet
    return "".join(map(_plain, composed.translate(_LOOK_ALIKES)))


def segments(text: str) -> int:
    if _BASIC.issuperset(text):
        return 1 if len(text) <= 160 else -(-len(text) // 153)
    if is_gsm(text):
        return _pack([1 + (letter in _EXTENDED) for letter in text], alone=160, joined=153)
    return _pack([1 + (ord(letter) > 0xFFFF) for letter in text], alone=70, joined=67)


def _plain(letter: str) -> str:
    if letter in _GSM:
        return letter
    bare = "".join(part for part in unicodedata.normalize("NFKD", letter) if not unicodedata.combining(part))
    return bare if is_gsm(bare) else letter


def _pack(widths: list[int], alone: int, joined: int) -> int:
    """A two-unit character is never split, so plain division would undercount."""
    if sum(widths) <= alone:
        return 1
    count, used = 1, 0
    for width in widths:
        if used + width > joined:
            count, used = count + 1, 0
        used += width
    return count
