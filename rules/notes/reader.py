"""A first reader of notes, by keyword."""

import re
from functools import lru_cache

from playbook.vocabulary import DELIVERED_STATUSES, EXCEPTION_STATUSES, Status
from rules.facts import NOTHING_READ, AddressProblem, Damage, Facts, Reading, Refusal
from rules.notes.hours import delay_hours

_INSTRUCTIONS = re.compile(r"\bignore .{0,30}instructions|\bto the ai\b|\bsystem prompt\b")
_DAMAGE = {
    Damage.SEVERE: r"leak\w*|soaked|contents broken",
    Damage.MODERATE: r"crushed|hole",
    Damage.MINOR: r"scuff\w*|dent\w*|scratch\w*",
}


def carries_instructions(text: str) -> bool:
    return bool(_INSTRUCTIONS.search(text.lower()))


@lru_cache(maxsize=65_536)
def read_note(status: Status, note: str) -> Reading:
    text = note.lower()

    def says(words: str) -> bool:
        return bool(re.search(rf"(?<!no )(?<!not )\b(?:{words})\b", text))

    unread = Damage.UNKNOWN if status is Status.DAMAGED else Damage.NONE
    facts = Facts(
        damage=next((level for level, words in _DAMAGE.items() if says(words)), unread),
        safety=says(r"bit me|threat\w*|aggressive"),
        misdelivered=status in DELIVERED_STATUSES and says("instead of|wrong (?:house|address)"),
        injection=carries_instructions(note),
    )
    if status not in EXCEPTION_STATUSES:
        return Reading(facts=facts) if facts.spoils_a_routine_scan else NOTHING_READ
    if status is Status.ADDRESS_ISSUE:
        empty = says("vacant|demolished|torn down")
        facts = facts.but(address=AddressProblem.UNINHABITABLE if empty else AddressProblem.NOT_FOUND)
    if status is Status.REFUSED:
        other = Refusal.NOT_ORDERED if says("never ordered") else Refusal.OTHER
        facts = facts.but(refusal=other if facts.damage is Damage.NONE else Refusal.DAMAGED)
    if status in (Status.DELAYED, Status.WEATHER_DELAY) or says(r"delay\w*"):
        facts = facts.but(delayed=True, delay_hours=delay_hours(text))
    attempted = status is Status.ATTEMPTED
    no_access = attempted and says("buzzer|gate code|locked")
    return Reading(facts=facts.but(attempted=attempted, no_access=no_access, lost=status is Status.LOST))
