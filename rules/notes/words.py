"""A note as plain words: folded, with shorthand written out, typos mended and negated words marked."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from rules.notes.markup import without_markup
from rules.notes.wordlists import kinds, sections

BREAK = "."  # stands for any punctuation that ends a clause, and at both ends of a note
NUMBER = "0"  # stands for any figure
NAME = "xname"

Words = tuple[str, ...]

_PIECE = re.compile(r"[^\W\d_]+|\d+(?:[.:,]\d+)*|[.,;:!?()|/+]|^-+$|--|[<>{}\[\]#$=]")
_CLAUSE_ENDS = frozenset(".,;:!?()|/+-")
_SYMBOLS = {"#": "number", "$": "dollars", "=": "equals", **dict.fromkeys("<>{}[]", "markup")}
_DIGITS_AS_LETTERS = str.maketrans("013457@$", "oieastas")
_LOOK_ALIKES = str.maketrans("аеорсухіѕјοαεινρłøœ’‘`´–—", "aeopcyxisjoaeivploe''''--")
# Those that are also words, such as IN, ME and OK, are left out.
_STATES = "AK|AR|AZ|CA|FL|GA|IA|IL|KS|KY|MA|MD|MI|MN|MO|MS|MT|NC|ND|NE|NJ|NM|NV|NY|PA|RI|SC|SD|TN|TX|UT|VA|VT|WA|WI|WV"
_ENDINGS = "City|Junction|Creek|Springs|Heights|County|Llc|Inc|Ltd|Corp|Co"
_NAMED = re.compile(
    r"\b(?:(?:to|by|at|via|through|in|fro?m|near|for|with|\d{1,5})(?: [A-Z][a-z]{2,20}\b){1,3}"
    r"|(?:by:?|BY:|[Ss]igned:|SIGNED:) (?:[A-Z]\. ?|[A-Z] )?[A-Z][A-Za-z]{2,20}\b"
    rf"|[A-Z][A-Za-z]{{2,20}}(?:,? (?:{_STATES})| (?:[A-Z][A-Za-z]{{2,20}} )?(?:{_ENDINGS}|{_ENDINGS.upper()}))\b)"
)
_CLIPPED = re.compile(r"(?<=\w\w[bcfghkmpstvxz])d$")  # "bulldozd": no English word ends like that
_ELIDED = re.compile(r"^(?:[cdjlmnst]|qu|jusqu|all|dell|nell|sull|dall)'(?=[aeiouhy])")  # French and Italian: l'adresse
_HYPHENATED = re.compile(r"^(mis|re|un|pick(?=-up))-(?=[a-z]{2})")
_SPACED_OUT = re.compile(r"(?<![a-z])[a-z]([ .\-_*])(?:[a-z]\1){2,30}[a-z](?![a-z])")

# Matched against a note's words. The group that matches is what the writer takes back.
_SUPPOSED = r"(?:thought|feared|worried|believed|assumed|seemed|(?:looked|sounded|smelled) like|was (?:sure|certain))"
_NOT_SO = (
    r"(?:(?:it|they|he|she|i) (?:(?:is|was|were|did) not|isnt|wasnt|werent|didnt) \.|no \.|false alarm|turn(?:ed|s) out"
    r"|(?:it |that )?(?:is |was |its )?(?:only|just) (?:an?|the|their|my) |(?:it |that )?(?:is|was|its) (?:only|just) )"
)
_CORRECTION = r"(?:scratch that|correction|false alarm|sorry (?:\. )?(?:no \.|i mean)|no (?:wait|sorry)|actually no \.)"
_TAKEN_BACK = re.compile(
    rf" {_SUPPOSED} ((?:\w+ ){{1,8}}?)(?:\. but |\. |but ){_NOT_SO}"
    rf"|\. ((?:\w+ ){{1,6}})\. {_CORRECTION}"
    r"| not that ((?:\w+ ){1,6})\."
    r"| (?:flagged|marked|tagged|keyed|reported|logged) (?:as )?(\w+ )(?:in error|by mistake)"
)


def fold(text: str) -> str:
    """Lower case, without accents, invisible characters or letters borrowed from other alphabets."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LOOK_ALIKES))
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))


def split_words(text: str) -> Words:
    words = [BREAK]
    for chunk in _SPACED_OUT.sub(_closed_up, fold(without_markup(text))).split():
        words += _spell(chunk)
    return tuple(words) if words[-1] == BREAK else (*words, BREAK)


def split_routine(text: str) -> Words:
    """Routine notes are full of names, and "via Hazard" or "to Dent & Sons" reports nothing."""
    return split_words(_NAMED.sub(_without_names, text))


@lru_cache(maxsize=1)  # both readers ask, one after the other
def negated_places(words: Words) -> set[int]:
    return _after_negators(words) | _taken_back(words)


def _taken_back(words: Words) -> set[int]:
    """The dent in "looked like a dent, only a shadow", and the leak in "leaking, sorry no, wrong box"."""
    places: set[int] = set()
    if not kinds()["second_thought"].isdisjoint(words):
        text = " ".join(words)
        for found in _TAKEN_BACK.finditer(text):
            places.update(range(*(text.count(" ", 0, at) for at in found.span(found.lastindex or 0))))
    return places


def _after_negators(words: Words) -> set[int]:
    """A negator passes over filler to the next word of substance, then along an "or".

    The scope is short because drivers leave out punctuation: "no answer dog chased me".
    """
    negators, filler, alternatives = (kinds()[kind] for kind in ("negator", "filler", "or"))
    places: set[int] = set()
    if negators.isdisjoint(words):
        return places
    reach = 0
    for place, word in enumerate(words):
        if word == "no" and words[place + 1] in ("it", "its", "thats"):
            reach = 0  # "no it's gas" corrects what came before
        elif word in negators or (word in alternatives and not places.isdisjoint((place - 1, place - 2))):
            reach = 6
        elif reach and word != BREAK:
            places.add(place)
            reach = reach - 1 if word in filler else 0
        else:
            reach = 0
    return places


def _without_names(named: re.Match[str]) -> str:
    kept = kinds()["never_a_name"]
    return " ".join(NAME if word[0].isupper() and word.lower() not in kept else word for word in named[0].split())


def _closed_up(letters: re.Match[str]) -> str:
    return letters[0].replace(letters[1], "")


@lru_cache(maxsize=16_384)
def _spell(chunk: str) -> Words:
    spellings = _spellings()
    if chunk.endswith("'s") and chunk[:-2] in kinds()["subject"]:
        return chunk[:-2], "is"
    chunk = _HYPHENATED.sub(r"\1", _ELIDED.sub("", chunk)).replace("'", "")
    bare = chunk.rstrip(".,;:!?")
    ending = () if bare == chunk else (BREAK,)
    if bare in spellings:
        return spellings[bare] + ending
    disguised = bare.translate(_DIGITS_AS_LETTERS)
    if len(bare) > 2 and not bare.isdigit() and disguised in kinds()["disguised"]:
        return (disguised, *ending)
    return tuple(word for piece in _PIECE.findall(chunk) for word in spellings.get(piece) or (_plain(piece),))


def _plain(piece: str) -> str:
    if piece[0].isdigit():
        return NUMBER
    return BREAK if piece[0] in _CLAUSE_ENDS else _SYMBOLS.get(piece) or _CLIPPED.sub("ed", piece)


@cache
def _spellings() -> dict[str, Words]:
    table: dict[str, Words] = {}
    for heading, line in sections("spelling"):
        if heading == "often mistyped":
            table.update((slip, (word,)) for word in line.split() for slip in _slips(word))
        if heading in ("often mistyped", "not typos"):
            table.update((word, (word,)) for word in line.split())
        else:
            for entry in line.split(";"):
                meaning, short = entry.split("=")
                table.update(dict.fromkeys(short.split(), tuple(meaning.split())))
    return table


def _slips(word: str) -> Iterator[str]:
    """A letter dropped, doubled or swapped with the next, one vowel for another, or no vowels at all."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield from (head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:])
        if letter in "aeiou":
            yield from (head + vowel + tail for vowel in "aeiou")
    if len(consonants := word[0] + re.sub("[aeiou]", "", word[1:])) > 3:
        yield consonants
