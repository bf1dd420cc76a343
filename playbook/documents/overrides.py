"""What a policy changes from the default."""

from typing import Any

from playbook.loader import default_policy
from playbook.schema import Policy


def overrides(policy: Policy) -> dict[str, Any]:
    """The smallest policy file that gives this policy."""
    return _changed(default_policy().model_dump(mode="json"), policy.model_dump(mode="json"))


def _changed(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _changed(before[key], value) if isinstance(value, dict) and isinstance(before.get(key), dict) else value
        for key, value in after.items()
        if value != before.get(key)
    }
