"""The policy itself as a report: its clauses, and what it changes from the default."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from evaluation.reports.report import Figure, Report, Table
from evaluation.review.findings import Value
from playbook.clauses import clauses
from playbook.documents.overrides import overrides
from playbook.documents.rendering import chapters, policy_title
from playbook.loader import default_policy
from playbook.schema import Policy


class Change(Value):
    key: str
    default: Any
    value: Any


class Checked(Value):
    version: str
    clauses: int
    changes: list[Change]


def policy_report(policy: Policy) -> Report:
    tables = [Table(heading, ["Clause", "Text"], list(texts.items())) for heading, texts in chapters(policy).items()]
    return Report(policy_title(policy), sections=tables)


def check_policy(policy: Policy) -> Checked:
    changes = _changes(overrides(policy), default_policy().model_dump(mode="json"))
    return Checked(version=policy.version, clauses=len(clauses(policy)), changes=list(changes))


def check_report(checked: Checked) -> Report:
    rows = [[change.key, _written(change.default), _written(change.value)] for change in checked.changes]
    return Report(
        "Policy check",
        figures=[
            Figure("Result", "valid", mood="good"),
            Figure("Version", checked.version),
            Figure("Clauses", str(checked.clauses)),
        ],
        sections=[Table("Changes from the default", ["Key", "Default", "Now"], rows)],
    )


def _changes(changed: Mapping[str, Any], defaults: Mapping[str, Any], parents: str = "") -> Iterator[Change]:
    for key, value in changed.items():
        if isinstance(value, dict) and isinstance(defaults.get(key), dict):
            yield from _changes(value, defaults[key], f"{parents}{key}.")
        else:
            yield Change(key=parents + key, default=defaults.get(key), value=value)


def _written(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
