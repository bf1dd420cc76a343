"""Train the readers on replies, and write their weights: `python -m training.train_replies`."""

import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files

from playbook.calendar import add_business_days
from rules.languages.phrases import languages
from rules.replies.by_phrases import Reply, in_likely_languages
from rules.replies.model import (
    DAY_WEIGHTS,
    NEXT_IS_WANTED,
    REQUEST_WEIGHTS,
    TRAITS,
    WANTED,
    ReplyModels,
    shown,
    shown_about,
)
from training.fit import Labelled, fit
from training.reply_corpus import OFFERS, Example, examples
from training.reply_variations import variations

REQUEST_PATTERNS = 384
DAY_PATTERNS = 128

Read = Sequence[tuple[Example, Reply]]


def train(replies: Sequence[Example]) -> ReplyModels:
    written = list(map(_read, replies))
    varied = list(map(_read, variations(written)))
    about = {"trained_on": fingerprint(replies)}
    return ReplyModels(
        fit(_requests(written), _requests(varied), TRAITS, REQUEST_PATTERNS, about),
        fit(list(_days(written)), list(_days(varied)), TRAITS, DAY_PATTERNS, about),
    )


def fingerprint(replies: Sequence[Example]) -> str:
    """Changes with the replies, their labels, or the phrases whose findings the readers are shown."""
    folder = files("rules.languages")
    lists = [folder.joinpath(language, "replies.toml").read_text(encoding="utf-8") for language in languages()]
    seen = [(context, sorted(labels), day, text) for context, labels, day, text in replies]
    return hashlib.sha256(repr((seen, lists)).encode()).hexdigest()


def _read(example: Example) -> tuple[Example, Reply]:
    return example, in_likely_languages(example.text, OFFERS[example.context])[0]


def _requests(read: Read) -> list[Labelled]:
    return [Labelled(shown(reply), example.labels) for example, reply in read if reply.words]


def _days(read: Read) -> Iterator[Labelled]:
    """A reply for a person is left out, since its label does not say which day it wants."""
    for example, reply in read:
        if example.labels & {"person", "new_address"}:
            continue
        calendar = reply.offer.calendar
        is_named = any(mention.day == example.day for mention in reply.days)
        for mention in reply.days:
            labels = set()
            if mention.day and mention.day == example.day:
                labels = {WANTED}
            elif mention.day and not is_named and add_business_days(calendar, mention.day, 1) == example.day:
                labels = {NEXT_IS_WANTED}
            yield Labelled(shown_about(mention, reply), frozenset(labels))


def main() -> None:
    requests, days = train(examples())
    requests.save(REQUEST_WEIGHTS)
    days.save(DAY_WEIGHTS)


if __name__ == "__main__":
    main()
