"""Small calls that show whether a server keeps to what the agents rely on: the schema, and the cap on tokens."""

from typing import Literal

from pydantic import BaseModel

from agents.calls import Model, Task
from agents.provider import Provider
from agents.repair import Invalid, parse
from rules.trajectory import AgentVerdict


class _Ready(BaseModel):
    parcel_desk: Literal["ready_for_work"]


# Only the schema says what to answer, so a server that drops it cannot pass.
_SCHEMA_PROBE = Task("probe", "Answer in JSON, as the schema asks.", "Are you ready?", _Ready, max_tokens=50)
_CAP_PROBE = _SCHEMA_PROBE._replace(max_tokens=2, may_reason=False)
_SLACK = 2  # tokens that a server may count beyond the cap


def schema_fault(provider: Provider, model: Model) -> AgentVerdict | None:
    reply = provider.call(model, _SCHEMA_PROBE)[-1]
    if reply.failure:
        return reply.failure
    if isinstance(parse(_Ready, reply.text), Invalid):
        return AgentVerdict.INVALID
    return None


def ignores_the_cap(provider: Provider, model: Model) -> bool:
    """The answer does not fit in the cap, so a whole one shows that there was none."""
    reply = provider.call(model, _CAP_PROBE)[-1]
    if reply.failure or isinstance(parse(_Ready, reply.text), Invalid):
        return False
    return reply.tokens_out is None or reply.tokens_out > _CAP_PROBE.max_tokens + _SLACK
