"""The policy as a document that a dispatcher can read."""

from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from playbook.clauses import PRIORITY_CLAUSE, clauses
from playbook.schema import Policy


def chapters(policy: Policy) -> dict[str, dict[str, str]]:
    """Every clause's text by id, under its heading."""
    ids: dict[str, Iterable[str]] = {
        "Triage": [*policy.triage.clauses, PRIORITY_CLAUSE],
        "Resolutions": [row.clause for row in policy.situations.values()],
        "Reasons": [reason.row.clause for reason in policy.reasons.values() if reason.row],
        "Escalation": [trigger.clause for trigger in policy.triggers.values()],
        "Deadlines": policy.deadlines.clauses,
        "Lockers": policy.lockers.clauses,
        "Vetoes": [veto.clause for veto in policy.vetoes.values()],
        "Credits": policy.credits.clauses,
        "Messages": policy.messages.clauses,
        "Instructions": policy.instructions.clauses,
        "Patterns": policy.patterns.clauses,
    }
    texts = clauses(policy)
    return {heading: {clause: texts[clause] for clause in members} for heading, members in ids.items()}


def policy_title(policy: Policy) -> str:
    return f"{policy.company} delivery exception policy, version {policy.version}"


def policy_markdown(policy: Policy) -> str:
    parts = [f"# {policy_title(policy)}"]
    for heading, texts in chapters(policy).items():
        parts += [f"## {heading}", "\n".join(f"- **{clause}.** {_one_line(text)}" for clause, text in texts.items())]
    return "\n\n".join(parts) + "\n"


def policy_yaml(policy: Policy) -> str:
    """Every key, empty ones too: one left out would take the default's value when the file is read back."""
    return keys_yaml(policy.model_dump(mode="json"))


def keys_yaml(keys: Mapping[str, Any]) -> str:
    return yaml.safe_dump(dict(keys), sort_keys=False, allow_unicode=True)


def _one_line(text: str) -> str:
    return " ".join(text.split()).replace("<", "&lt;")
