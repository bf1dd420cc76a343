"""Facts from reasons, for the callers that do not yet take reasons."""

from collections import defaultdict
from functools import lru_cache

from playbook.vocabulary import EXCEPTION_STATUSES, Status
from rules.facts import NOTHING_READ, Facts, Reading, Rival
from rules.notes.labels import LABELS, facts_from
from rules.notes.reader import likely_reasons

_LABELS = {
    **{label: label for label in LABELS},
    **{f"{degree}_damage": f"damage:{degree}" for degree in ("severe", "moderate", "minor", "unknown")},
    **dict.fromkeys(("signature_needed", "business_closed", "no_safe_place", "payment_due"), "nobody_home"),
    **dict.fromkeys(("delay", "weather", "not_attempted"), "delayed"),
    **dict.fromkeys(("address_not_found", "moved"), "address:not_found"),
    "address_uninhabitable": "address:uninhabitable",
    "unit_missing": "address:unit_missing",
    "not_ordered": "refused:not_ordered",
    "refused": "refused:other",
    "not_received": "misdelivered",
}


@lru_cache(maxsize=32_768)
def read_note(status: Status, note: str) -> Reading:
    chances: dict[Facts, float] = defaultdict(float)
    for reasons, hours, chance in likely_reasons(status, note):
        chances[facts_from(status, frozenset(_LABELS[name] for name in reasons & _LABELS.keys()), hours)] += chance
    facts, *others = chances
    if status not in EXCEPTION_STATUSES and not facts.spoils_a_routine_scan:
        return NOTHING_READ
    rivals = (Rival(facts=each, chance=round(chances[each], 2)) for each in others[:4] if chances[each] >= 0.03)
    return Reading(facts=facts, rivals=tuple(rivals))
