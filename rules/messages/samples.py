"""Every message that the wording makes, filled with sample values, to be read and measured before it is used."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from playbook.schema import Policy
from playbook.vocabulary import Tone
from playbook.wording.phrasebook import ENGLISH, Phrasebook, shipped
from rules.messages.layout import SAMPLE_LINK, Content, as_email, as_sms, barest_sms, fits, with_link
from rules.messages.questions import which_parcel
from rules.messages.script import Choice
from rules.messages.sms import segments

_A_LONG_DAY = date(2026, 9, 23)  # a Wednesday in September
_VALUES = {
    "name": "Alex",
    "parcel": "SHP-104177",
    "locker_address": "210 Station Road",
    "locker_hours": "6AM-10PM",
    "depot_address": "48 Foundry Road",
    "depot_hours": "8AM-6PM",
    "pickup_point": "Post office, 9 Market Street",
    "new_address": "77 Larkspur Drive, Dayton",
    "safe_place": "behind the side gate",
    "neighbour": "Ray at number 41",
}


class Outline(NamedTuple):
    """The keys of a message's sentences."""

    happened: str
    promised: str | None = None
    extras: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()

    @property
    def name(self) -> str:
        return " + ".join(filter(None, (self.happened, self.promised, *self.extras)))


class Sample(NamedTuple):
    language: str
    tone: Tone
    name: str
    sms: str
    segments: int
    fits: bool
    has_link: bool
    email: str


_HOME_OR_LOCKER = (Choice.REDELIVER, Choice.LOCKER)
_ATTEMPTS = ("missed", "signature_needed", "business_closed", "no_safe_place", "payment_due")
_OUTLINES = (
    *(Outline(cause, "redeliver", choices=_HOME_OR_LOCKER) for cause in _ATTEMPTS),
    *(Outline(cause, "locker", choices=(Choice.REDELIVER,)) for cause in _ATTEMPTS),
    *(Outline(cause, "depot_pickup", ("depot_address",), (Choice.REDELIVER,)) for cause in _ATTEMPTS),
    Outline("missed", "carrier_day"),
    Outline("missed", "ask_carrier"),
    Outline("no_access", "ask_access", choices=(Choice.LOCKER,)),
    *(Outline(cause, "ask_address", ("else_returned",)) for cause in ("address", "unit", "moved")),
    Outline("scuffed", "inspect"),
    Outline("damaged", "ask_damage", ("else_replaced", "credit"), (Choice.AS_IT_IS, Choice.REPLACEMENT)),
    *(Outline(cause, "replace", ("credit",)) for cause in ("damaged", "spoiled", "lost")),
    *(Outline(cause, "return") for cause in ("refused", "no_answer", "not_collected")),
    Outline("not_collected", "depot_pickup", ("depot_unknown",), (Choice.REDELIVER,)),
    *(Outline(cause, "estimate", ("credit",)) for cause in ("delayed", "weather", "not_attempted")),
    Outline("delayed", "no_estimate"),
    Outline("promise_missed", "looking"),
    Outline("problem", "checking"),
    Outline("not_received", "looking"),
    Outline("requested_day", "confirmed"),
    Outline("requested_day", "ask_day"),
    Outline("awaiting_pickup", None, ("pickup_point", "collect_by")),
    Outline("awaiting_pickup", None, ("pickup_unknown",)),
    Outline("ready_for_pickup", None, ("in_locker", "collect_by"), (Choice.REDELIVER,)),
    *(Outline(cause) for cause in ("customs_processing", "customs_action", "returning")),
    Outline("answered", "confirmed", ("safe_place",)),
    Outline("answered", "noted", ("neighbour",)),
    Outline("answered", "looking"),
    *(Outline("answered", None, (why,)) for why in ("no_locker", "no_locker_near", "no_collection")),
    Outline("arranged", "confirmed", ("new_address",)),
    Outline("arranged", "on_its_way"),
)


def samples(policy: Policy, language: str) -> Iterator[Sample]:
    """In each tone."""
    book = Phrasebook(policy, language)
    for outline in _outlines(policy):
        yield from (_sample(outline, book, tone) for tone in Tone)
    yield _question(book)


def _outlines(policy: Policy) -> list[Outline]:
    """A policy's own causes are measured as an attempt is."""
    own = {name for sections in policy.wording.values() for name in sections.get("happened", {})}
    added = sorted(own - shipped(ENGLISH)["happened"].keys())
    return [*_OUTLINES, *(Outline(cause, "redeliver", choices=_HOME_OR_LOCKER) for cause in added)]


def _sample(outline: Outline, book: Phrasebook, tone: Tone) -> Sample:
    keys = [f"happened.{outline.happened}"]
    if outline.promised:
        keys.append(f"promised.{outline.promised}")
    template = " ".join(book.template(key, tone) for key in keys)
    values = {
        **_VALUES,
        "company": book.policy.company,
        "date": book.date(_A_LONG_DAY),
        "hours": book.number(48),
        "credit": book.money(10),
    }
    required = tuple(f"extras.{name}" for name in outline.extras)
    content = Content(book, tone, template, values, required, choices=outline.choices)
    fitting = as_sms(content, template)
    sms = with_link(fitting, SAMPLE_LINK, book) if fitting else barest_sms(content)
    return Sample(
        language=book.language,
        tone=tone,
        name=outline.name,
        sms=sms,
        segments=segments(sms),
        fits=fitting is not None,
        has_link=SAMPLE_LINK in sms,
        email=as_email(content, template),
    )


def _question(book: Phrasebook) -> Sample:
    sms = which_parcel(["SHP-104177", "SHP-104202"], book)
    return Sample(book.language, Tone.CASUAL, "which_parcel", sms, segments(sms), fits(sms, book.policy), False, "")
