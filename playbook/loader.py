"""Read the default policy, and lay an operator's file over it."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from playbook.calendar import public_holidays
from playbook.clauses import each_clause
from playbook.hints import did_you_mean
from playbook.merging import merged
from playbook.reasons import REQUIRED, Handling
from playbook.schema import Policy
from playbook.wording.validation import names_a_cause, policy_wording_faults

MAX_POLICY_BYTES = 256 * 1024
MAX_POLICY_DEPTH = 12


class PolicyError(Exception):
    """A policy file that cannot be used. The message names the key."""


@cache
def default_policy() -> Policy:
    return Policy.model_validate(_defaults())


def load_policy(path: Path | None = None) -> Policy:
    if path is None:
        return default_policy()
    try:
        with path.open("rb") as file:
            return policy_with(parse_yaml(file.read(MAX_POLICY_BYTES + 1)))
    except OSError as error:
        raise PolicyError(f"Cannot read the playbook {path}: {error.strerror}.") from None
    except PolicyError as error:
        raise PolicyError(f"{path}: {error}") from None


def policy_with(overrides: Mapping[str, Any]) -> Policy:
    """The default policy with these keys changed."""
    try:
        policy = Policy.model_validate(merged(_defaults(), overrides))
    except ValidationError as error:
        raise PolicyError("; ".join(map(_name_the_key, error.errors()))) from None
    _check_calendar(policy)
    _check_clauses(policy)
    _check_wording(policy)
    _check_reasons(policy)
    _check_carriers(policy)
    _check_merchants(policy, overrides)
    return policy


def changed_policy(policy: Policy, keys: str) -> Policy:
    """With these keys of a policy file laid over it."""
    return Policy.model_validate(merged(policy.model_dump(), parse_yaml(keys.encode())))


@cache
def _defaults() -> dict[str, Any]:
    parts = (files("playbook").joinpath(name).read_bytes() for name in ("default.yaml", "reasons.yaml"))
    return dict(yaml.safe_load(b"".join(parts)))


def parse_yaml(content: bytes) -> Mapping[str, Any]:
    if len(content) > MAX_POLICY_BYTES:
        raise PolicyError(f"a playbook may be at most {MAX_POLICY_BYTES // 1024} KiB")
    try:
        _refuse_bombs(content)
        overrides = yaml.load(content, _UniqueKeys)
    except (yaml.YAMLError, ValueError) as error:
        raise PolicyError(f"not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(overrides, dict | None):
        raise PolicyError("expected keys and values, such as `company: Acme`")
    return overrides or {}


def _refuse_bombs(content: bytes) -> None:
    depth = 0
    for event in yaml.parse(content, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_POLICY_DEPTH:
            raise PolicyError(f"nested more than {MAX_POLICY_DEPTH} levels deep")
        if isinstance(event, yaml.AliasEvent):
            raise PolicyError(f"the alias *{event.anchor} is not allowed; write its value out")


class _UniqueKeys(yaml.SafeLoader):
    """YAML keeps the last of two equal keys, which would silently drop part of an operator's file."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        for key, times in Counter(str(key.value) for key, _ in node.value).items():
            if times > 1:
                raise PolicyError(f"{key}: given {times} times in one place")
        for key, _ in node.value:
            # Every key is a name or a code, and YAML would read 0174 as the number 124.
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                key.tag = self.DEFAULT_SCALAR_TAG
        return super().construct_mapping(node, deep)


def _name_the_key(error: ErrorDetails) -> str:
    *parents, last = [str(part) for part in error["loc"] if part != "[key]"]
    key = ".".join([*parents, last])
    if error["type"] != "extra_forbidden":
        return f"{key}: {error['msg'].removeprefix('Value error, ')}"
    known: Any = _defaults()
    for parent in parents:
        known = known.get(parent, {})
    return f"{key}: no such key{did_you_mean(last, known)}"


def _check_calendar(policy: Policy) -> None:
    try:
        public_holidays(policy.calendar.holidays)
    except NotImplementedError:
        raise PolicyError(f"calendar.holidays: no holiday calendar for {policy.calendar.holidays!r}") from None


def _check_wording(policy: Policy) -> None:
    if faults := list(dict.fromkeys(policy_wording_faults(policy))):
        raise PolicyError("; ".join(faults))


def _check_reasons(policy: Policy) -> None:
    for name, reason in policy.reasons.items():
        if reason.wording and not names_a_cause(policy, reason.wording):
            where = f"wording.{policy.language}.happened.{reason.wording}"
            raise PolicyError(f"reasons.{name}.wording: there is no such wording; add {where}")
        needed: Handling | None = REQUIRED.get(name)
        if needed and reason.handling is not needed:
            raise PolicyError(f"reasons.{name}.handling: the rules themselves give this reason, so it stays {needed}")


def _check_carriers(policy: Policy) -> None:
    tables = {f"carriers.{name}.codes": carrier.codes for name, carrier in policy.carriers.items()}
    for key, codes in (tables | {"known_codes": policy.known_codes}).items():
        for code, meaning in codes.items():
            if meaning.reason and meaning.reason not in policy.reasons:
                raise PolicyError(f"{key}.{code}: {meaning.reason} is neither a status nor a reason")
    for text, reason in policy.known_texts.items():
        if reason not in policy.reasons:
            raise PolicyError(f"known_texts.{text[:40]}: {reason} is not a reason")


def _check_merchants(policy: Policy, overrides: Mapping[str, Any]) -> None:
    shared = {key: value for key, value in overrides.items() if key != "merchants"}
    for merchant_id, changes in policy.merchants.items():
        if "merchants" in changes:
            raise PolicyError(f"merchants.{merchant_id}.merchants: a merchant has no merchants of its own")
        try:
            policy_with(merged(shared, changes))
        except PolicyError as error:
            raise PolicyError(f"merchants.{merchant_id}.{error}") from None


def _check_clauses(policy: Policy) -> None:
    try:
        uses = Counter(clause.id for clause in each_clause(policy))
    except KeyError as error:
        raise PolicyError(f"clauses: a text mentions {{{error.args[0]}}}, which is not a key") from None
    if twice := [clause_id for clause_id, times in uses.items() if times > 1]:
        raise PolicyError(f"clause: the id {twice[0]} is used more than once")
