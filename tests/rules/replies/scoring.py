"""Score the reader on a file of labelled replies: `python -m tests.rules.replies.scoring FILE...`."""

import csv
import sys
from collections import Counter
from pathlib import Path

from rules.replies.consent import Consent, read_consent
from rules.replies.meaning import Meaning
from rules.replies.reading import read_reply
from training.reply_corpus import OFFERS

LABELS = {
    Meaning.NEW_ADDRESS: "new_address",
    Meaning.NOT_RECEIVED: "not_received",
    Meaning.THANKS: "thanks",
    Meaning.AUTOMATIC: "ignore",
    Meaning.UNCLEAR: "person",
}
FIELDS = ("day", "details", "safe_place", "neighbour", "locker", "collect", "hold", "release", "replace")
FOR_A_PERSON = {"person", "new_address", "return"}
NO_EFFECT = {"thanks", "ignore"}
# A hold is read, and then waits for a person.
NOT_REQUESTS = FOR_A_PERSON | NO_EFFECT | {"hold", "not_received", "stop", "start"}


def taken_as(text, context):
    """A label, and the day if there is one."""
    if consent := read_consent(text):
        return "start" if consent is Consent.START else "stop", ""
    reading = read_reply(text, OFFERS[context])
    if reading.meaning is not Meaning.INSTRUCTION:
        return LABELS[reading.meaning], ""
    if reading.instruction.send_back:
        return "return", ""
    fields = sorted(name for name in FIELDS if getattr(reading.instruction, name))
    return " ".join(fields), str(reading.instruction.day or "")


def rows_of(path):
    with path.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def verdict_on(row):
    expected = " ".join(sorted(row["expect"].split()))
    label, day = taken_as(row["text"], row["context"])
    if (label, day) == (expected, row["day"]):
        return "right"
    if any({label, expected} <= alike for alike in (FOR_A_PERSON, NO_EFFECT)):
        return "right"
    return "referred" if label in FOR_A_PERSON else "wrong"


def score(path):
    rows = rows_of(path)
    verdicts = [verdict_on(row) for row in rows]
    requests = [verdict for verdict, row in zip(verdicts, rows, strict=True) if row["expect"] not in NOT_REQUESTS]
    return {"replies": len(rows), **Counter(verdicts), "requests": len(requests), "unaided": requests.count("right")}


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, score(Path(name)))
