"""Lay a message out as a text and as an email."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from playbook.schema import Policy
from playbook.vocabulary import Tone
from playbook.wording.phrasebook import Phrasebook, fill
from rules.messages.script import Choice
from rules.messages.sms import segments, to_gsm

# The link to the customer's page is added at sending, so a text is written with room for one this long.
SAMPLE_LINK = "https://parcels.example.com/choose/k3x7q2m5w4r6t6zdh2ab"
ID_ENDING = 10


class Content(NamedTuple):
    """All that one message says. Sentences are keys in the phrasebook."""

    book: Phrasebook
    tone: Tone
    template: str  # what happened and what comes next
    values: Mapping[str, str]
    required: tuple[str, ...] = ()
    courtesies: tuple[str, ...] = ()  # left out of a text that has no room for them
    choices: tuple[Choice, ...] = ()

    def sentences(self, keys: tuple[str, ...]) -> list[str]:
        return [self.book.template(key, self.tone) for key in keys]


def as_email(content: Content, body: str) -> str:
    book, tone = content.book, content.tone
    sentences = [body, *content.sentences(content.required)]
    if content.choices:
        options = [book.say(f"choices.{choice}", tone) for choice in content.choices]
        sentences.append(book.say("frame.email_choices", tone, choices=book.one_of(options)))
    sentences += content.sentences(content.courtesies)
    sign_off = book.template("frame.sign_off", tone)
    return fill(f"{_greeting(content)}\n\n{' '.join(sentences)}\n\n{sign_off}\n{{company}}", content.values)


def as_sms(content: Content, body: str) -> str | None:
    """The fullest text that fits, or None. The greeting gives way to the link, and the link to all else."""
    policy = content.book.policy
    for drafts in _sms_drafts(content, body):
        fitting = [draft for draft in drafts if fits(draft, policy)]
        with_room = [draft for draft in fitting if with_link(draft, SAMPLE_LINK, content.book) != draft]
        if fitting:
            return (with_room or fitting)[0]
    return None


def barest_sms(content: Content) -> str:
    """It still says everything required."""
    values = dict(content.values)
    values["parcel"] = values["parcel"][-ID_ENDING:]
    for place in ("locker_address", "depot_address"):
        values[place] = values.get(place, "").partition(",")[0]
    return _sms(content._replace(values=values), [content.template, *_required_in_sms(content)])


def with_link(sms: str, link: str, book: Phrasebook) -> str:
    """The link goes before the opt-out line. A text with no room for it is left as it is."""
    invitation = to_gsm(book.say("frame.sms_link", link=link))
    opt_outs = [to_gsm(book.say("frame.opt_out", tone)) for tone in Tone]
    ending = next((line for line in opt_outs if sms.endswith(line)), "")
    linked = f"{sms.removesuffix(ending).rstrip()} {invitation} {ending}".rstrip()
    return linked if fits(linked, book.policy) else sms


def fits(sms: str, policy: Policy) -> bool:
    return segments(sms) <= policy.messages.max_segments


def _sms_drafts(content: Content, body: str) -> Iterator[list[str]]:
    """From the fullest to the barest. Those in one list say the same."""
    required = _required_in_sms(content)
    courtesies = content.sentences(content.courtesies)
    openings = [_greeted(content, body), body] if content.values["name"] else [body]
    yield [_sms(content, [opening, *required, *courtesies]) for opening in openings]
    yield [_sms(content, [content.template, *required]), barest_sms(content)]


def _required_in_sms(content: Content) -> list[str]:
    book, tone = content.book, content.tone
    sentences = content.sentences(content.required)
    if content.choices:
        options = [
            book.say("frame.sms_choice", tone, digit=choice.digit, choice=book.say(f"choices.{choice}", tone))
            for choice in content.choices
        ]
        sentences.append(book.say("frame.sms_choices", tone, choices=book.one_of(options)))
    return sentences


def _sms(content: Content, sentences: list[str]) -> str:
    opt_out = content.book.template("frame.opt_out", content.tone)
    text = fill(" ".join(["{company}:", *sentences, opt_out]), content.values)
    return to_gsm(" ".join(text.split()))


def _greeting(content: Content) -> str:
    key = "frame.greeting" if content.values["name"] else "frame.greeting_no_name"
    return content.book.template(key, content.tone)


def _greeted(content: Content, body: str) -> str:
    greeting = _greeting(content)
    if greeting.endswith(","):
        body = body[0].lower() + body[1:]
    return f"{greeting} {body}"
