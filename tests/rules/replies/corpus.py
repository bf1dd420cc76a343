"""Replies with what each must come to, and what the readers make of them."""

from pathlib import Path

from rules.messages.script import Choice, Promise
from rules.replies.consent import Consent, read_consent
from rules.replies.reader import Offer, read_reply
from rules.terms import ReplyKind
from rules.timeline import words

KNOWN = ("14 Alder Way, Fairview, IL 60601", "Ada Okafor")
OFFERS = {
    "missed once": Offer((), Promise.REDELIVER, *KNOWN),
    "missed twice": Offer((Choice.REDELIVER, Choice.LOCKER), Promise.REDELIVER, *KNOWN),
    "at a locker": Offer((Choice.REDELIVER,), Promise.LOCKER, *KNOWN),
    "damaged": Offer((Choice.AS_IT_IS, Choice.REPLACEMENT), Promise.ASK_DAMAGE, *KNOWN),
    "no access": Offer((), Promise.ASK_ACCESS, *KNOWN),
    "no address": Offer((), Promise.ASK_ADDRESS, *KNOWN),
}


def labelled():
    """By what was asked and what is meant."""
    groups = {}
    for line in Path(__file__).with_name("replies.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("["):
            group = groups.setdefault(tuple(line.strip("[]").split(" -> ")), [])
        elif line:
            group.append(line)
    return groups


def taken_as(text, asked):
    if consent := read_consent(text):
        return "start" if consent is Consent.START else "stop"
    kind, choice = read_reply(text, OFFERS[asked])
    return "person" if kind is ReplyKind.UNCLEAR else words(choice or kind)
