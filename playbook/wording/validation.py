"""Find what is wrong with wording before a customer would read it."""

import re
from collections.abc import Iterator
from datetime import date

from babel import localedata

from playbook.hints import did_you_mean
from playbook.schema import Entry, Policy, Sections
from playbook.vocabulary import Tone
from playbook.wording import formats
from playbook.wording.phrasebook import ANY_PROBLEM, ENGLISH, PLACEHOLDER, in_tone, languages, shipped

_MOST_KEYS_NAMED = 5
_TONES = [tone.lower() for tone in Tone]
_SENTENCE_SECTIONS = ("happened", "promised", "extras")
_OPTIONAL_SECTION = "checks"


def policy_wording_faults(policy: Policy) -> Iterator[str]:
    """Each fault starts with its key in the policy file."""
    if policy.language not in languages(policy):
        yield f"language: there is no wording in {policy.language!r}; use one of {', '.join(languages(policy))}"
    for language, sections in policy.wording.items():
        if not localedata.exists(language):
            yield f"wording.{language}: not a language code, such as es or pt"
            continue
        for fault in entry_faults(sections, language):
            yield f"wording.{language}.{fault}"
        if not shipped(language) and (missing := missing_keys(sections)):
            named = ", ".join(missing[:_MOST_KEYS_NAMED])
            yield f"wording.{language}: a new language needs every entry, and lacks {len(missing)}, such as {named}"


def names_a_cause(policy: Policy, name: str) -> bool:
    """Whether the policy's own language has an entry `happened.NAME`."""
    layers = (policy.wording.get(policy.language, {}), shipped(policy.language), shipped(ENGLISH))
    return any(name in layer.get("happened", {}) for layer in layers)


def entries_in(sections: Sections) -> dict[str, Entry]:
    return {f"{section}.{name}": entry for section, entries in sections.items() for name, entry in entries.items()}


def missing_keys(sections: Sections) -> list[str]:
    given = entries_in(sections)
    needed = [key for key in entries_in(shipped(ENGLISH)) if not key.startswith(_OPTIONAL_SECTION)]
    return [key for key in needed if key not in given]


def entry_faults(sections: Sections, language: str) -> Iterator[str]:
    english = entries_in(shipped(ENGLISH))
    for key, entry in entries_in(sections).items():
        original = english.get(key)
        if original is None and key.startswith("happened."):
            original = english[ANY_PROBLEM]
        if original is None:
            yield f"{key}: no such entry{did_you_mean(key, english)}"
            continue
        if isinstance(entry, dict) and (not entry or set(entry) - set(_TONES)):
            yield f"{key}: give one text, or one for each of {' and '.join(_TONES)}"
            continue
        texts = [entry] if isinstance(entry, str) else entry.values()
        for text in texts:
            yield from (f"{key}: {fault}" for fault in _text_faults(key, text, original, language))


def _text_faults(key: str, text: str, original: Entry, language: str) -> Iterator[str]:
    if not text.strip():
        yield "is empty"
        return
    yield from _placeholder_faults(key, text, original)
    if key == "formats.date" and not _shows_the_day(text, language):
        yield "is not a date pattern that shows the day, such as EEE d MMM"
    if key == "frame.opt_out" and not re.search(r"\bSTOP\b", text):
        yield "must name STOP, the word that every provider acts on"


def _placeholder_faults(key: str, text: str, original: Entry) -> Iterator[str]:
    needed = set(PLACEHOLDER.findall(in_tone(original, Tone.FORMAL) or "")) - {"company"}
    allowed = needed | {"company"}
    if key.startswith(_SENTENCE_SECTIONS):
        allowed.add("parcel")
    used = set(PLACEHOLDER.findall(text))
    for name in sorted(needed - used):
        yield f"lacks the placeholder {{{name}}}"
    for name in sorted(used - allowed):
        offered = ", ".join(f"{{{each}}}" for each in sorted(allowed))
        yield f"has the unknown placeholder {{{name}}} (it may use {offered})"
    if re.search("[{}]", PLACEHOLDER.sub("", text)):
        yield "has a brace that is not part of a placeholder"


def _shows_the_day(pattern: str, language: str) -> bool:
    try:
        return "27" in formats.day(date(2000, 1, 27), pattern, language)
    except (AttributeError, KeyError, NotImplementedError, TypeError, ValueError):  # by which letter is wrong
        return False
