"""Tables of labelled replies, all sent on one Tuesday. Those in training/replies/ are learnt from."""

import csv
from datetime import date
from pathlib import Path
from typing import NamedTuple

from playbook.loader import load_policy
from rules.messages.script import Choice, Promise
from rules.replies.offer import Offer

FOLDER = Path(__file__).with_name("replies")

TUESDAY = date(2026, 3, 3)
WEDNESDAY = date(2026, 3, 4)
_KNOWN = Offer(TUESDAY, load_policy(None).calendar, address="14 Alder Way, Fairview, IL 60601", name="Ada Okafor")
_MISSED = _KNOWN._replace(promise=Promise.REDELIVER, promised_day=WEDNESDAY)
OFFERS = {
    "on its way": _KNOWN,
    "asked for a day": _KNOWN._replace(promise=Promise.ASK_DAY),
    "missed": _MISSED,
    "missed twice": _MISSED._replace(choices=(Choice.REDELIVER, Choice.LOCKER)),
    "at a locker": _KNOWN._replace(promise=Promise.LOCKER, choices=(Choice.REDELIVER,)),
    "damaged": _KNOWN._replace(promise=Promise.ASK_DAMAGE, choices=(Choice.AS_IT_IS, Choice.REPLACEMENT)),
    "access": _KNOWN._replace(promise=Promise.ASK_ACCESS),
    "address": _KNOWN._replace(promise=Promise.ASK_ADDRESS),
}
LABELS = frozenset(
    {"day", "details", "safe_place", "neighbour", "locker", "collect", "hold", "release", "replace", "return"}
    | {"new_address", "not_received", "person", "thanks", "ignore", "stop", "start"}
)


class Example(NamedTuple):
    context: str  # one of OFFERS
    labels: frozenset[str]
    day: date | None
    text: str


def examples() -> list[Example]:
    return [example for file in sorted(FOLDER.glob("*.tsv")) for example in read_examples(file)]


def read_examples(file: Path) -> list[Example]:
    found = []
    with file.open(encoding="utf-8") as lines:
        for number, row in enumerate(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE), start=2):
            try:
                found.append(_example(row))
            except ValueError as error:
                raise ValueError(f"{file.name}, line {number}: {error}") from error
    return found


def _example(row: dict[str, str]) -> Example:
    labels = frozenset(row["expect"].split())
    if row["context"] not in OFFERS:
        raise ValueError(f"the context must be one of {', '.join(OFFERS)}")
    if not labels or not labels <= LABELS:
        raise ValueError(f"the labels must be among {', '.join(sorted(LABELS))}")
    if ("day" in labels) != bool(row["day"]):
        raise ValueError("a date goes with the label day, and with no other")
    return Example(row["context"], labels, date.fromisoformat(row["day"]) if row["day"] else None, row["text"])
