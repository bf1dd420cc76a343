"""Look up what to say in one language: the policy's wording, else the shipped file's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from importlib.resources import files

import yaml

from playbook.schema import Entry, Policy, Sections
from playbook.vocabulary import Tone
from playbook.wording import formats

ENGLISH = "en"
PLACEHOLDER = re.compile(r"\{(\w{1,30})\}")
ANY_PROBLEM = "happened.problem"


@dataclass(frozen=True)
class Phrasebook:
    """A key is a section and a name, as in `happened.missed`."""

    policy: Policy
    language: str

    def has(self, key: str) -> bool:
        return self._own_text(key, Tone.FORMAL) is not None

    def template(self, key: str, tone: Tone = Tone.FORMAL) -> str:
        """The text with its placeholders still in it."""
        text = self._own_text(key, tone)
        if text is not None:
            return text
        if key.startswith("happened.") and key != ANY_PROBLEM:
            # Vaguer words in the customer's language are better than exact ones in another.
            return self.template(ANY_PROBLEM, tone)
        if self.language == ENGLISH:
            raise KeyError(key)
        return Phrasebook(self.policy, ENGLISH).template(key, tone)

    def say(self, key: str, tone: Tone = Tone.FORMAL, /, **values: object) -> str:
        return fill(self.template(key, tone), {"company": self.policy.company, **values})

    def date(self, day: date) -> str:
        return formats.day(day, self.template("formats.date"), self.language)

    def money(self, amount: float) -> str:
        return formats.money(amount, self.policy.currency_symbol, self.language, self.policy.phone_region)

    def number(self, number: float) -> str:
        return formats.number(number, self.language, self.policy.phone_region)

    def one_of(self, options: list[str]) -> str:
        """As in "a or b"."""
        return formats.one_of(options, self.language)

    def all_of(self, items: list[str]) -> str:
        """As in "a, b, and c"."""
        return formats.all_of(items, self.language)

    def _own_text(self, key: str, tone: Tone) -> str | None:
        if overrides := self.policy.wording.get(self.language):
            return _text_in((overrides, shipped(self.language)), key, tone)
        return _shipped_text(self.language, key, tone)


@lru_cache(maxsize=4_096)
def _shipped_text(language: str, key: str, tone: Tone) -> str | None:
    return _text_in((shipped(language),), key, tone)


def _text_in(layers: tuple[Sections, ...], key: str, tone: Tone) -> str | None:
    section, _, name = key.partition(".")
    entries = [layer[section][name] for layer in layers if name in layer.get(section, {})]
    # A new entry that gives one tone serves for both.
    for wanted in (tone, *Tone):
        for entry in entries:
            if (text := in_tone(entry, wanted)) is not None:
                return text
    return None


def phrasebook_for(policy: Policy, language: str | None = None) -> Phrasebook:
    """In that language if there is wording for it, else in the policy's."""
    if language is not None and language in languages(policy):
        return Phrasebook(policy, language)
    return Phrasebook(policy, policy.language)


def languages(policy: Policy) -> list[str]:
    return list(dict.fromkeys([*shipped_languages(), *policy.wording]))


def fill(template: str, values: Mapping[str, object]) -> str:
    """One pass, so that a brace in someone's name stays a brace."""
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], "")), template)


def in_tone(entry: Entry, tone: Tone) -> str | None:
    if isinstance(entry, str):
        return entry
    return entry.get(tone.lower())


@cache
def shipped_languages() -> tuple[str, ...]:
    """English comes first."""
    names = (file.name for file in files("playbook.wording").iterdir())
    found = {name.removesuffix(".yaml") for name in names if name.endswith(".yaml")}
    return (ENGLISH, *sorted(found - {ENGLISH}))


@cache
def shipped(language: str) -> Sections:
    if language not in shipped_languages():
        return {}
    return dict(yaml.safe_load(files("playbook.wording").joinpath(f"{language}.yaml").read_bytes()))
