"""The configured models, put together. LangChain is imported only if there is one."""

from datetime import datetime
from functools import partial

from pydantic import BaseModel

from agents.asker import Asker
from agents.budget import DailyBudget, Limit
from agents.calls import FREE, Model, Task
from agents.casework import Staff
from agents.machine import Agents
from agents.provider import Provider
from agents.repair import Invalid, parse
from ledger.core.store import Ledger
from ledger.queries.spending import spent_since
from parceldesk.settings import Settings
from parceldesk.settings.models import ModelSettings
from rules.advice import Spend
from rules.trajectory import AgentVerdict

_HOW_TO_MEND = {
    AgentVerdict.DENIED: "was denied or not found. Check its name, OPENAI_API_KEY and OPENAI_BASE_URL",
    AgentVerdict.NO_QUOTA: "has no quota left. Add credit or raise the account's limit",
    AgentVerdict.RATE_LIMITED: "is rate limited. Try again, or lower PARCELDESK_MODEL_CONCURRENCY",
    AgentVerdict.TIMEOUT: "did not answer in time. Check OPENAI_BASE_URL, or raise PARCELDESK_MODEL_TIMEOUT",
    AgentVerdict.SERVER_ERROR: "cannot be reached, or its server failed. Check OPENAI_BASE_URL (most end in /v1)",
    AgentVerdict.BAD_REQUEST: "rejected the request. Unset its temperature and reasoning effort, and check "
    "PARCELDESK_MODEL_METHOD and PARCELDESK_MODEL_EXTRA_BODY",
    AgentVerdict.CUT_OFF: "was cut off. Lower its reasoning effort, or raise PARCELDESK_MODEL_REASONING_TOKENS",
}
_NO_JSON = "did not answer in the JSON asked for. Try another PARCELDESK_MODEL_METHOD"


class _Probe(BaseModel):
    ready: bool


def agents_for(ledger: Ledger, settings: Settings) -> Agents | None:
    models = settings.models
    if not (cheap := _cheap(models)):
        return None
    daily_limit = Limit(models.daily_tokens, models.daily_cost)
    staff = Staff(
        _provider(models, models.model_retries),
        cheap,
        strong=_critic(models) or cheap,
        case_limit=Limit(models.case_tokens, models.case_cost),
        daily=DailyBudget(daily_limit, partial(_midnight, ledger), partial(_spent_since, ledger)),
    )
    only_doubted = models.model_cases == "doubted"
    return Agents(ledger.policy, staff, settings.doubt_threshold, models.model_samples, only_doubted)


def critic_asker(settings: Settings) -> Asker | None:
    models = settings.models
    critic = _critic(models)
    return critic and Asker(_provider(models, models.model_retries), critic)


def check_models(settings: Settings) -> str | None:
    """What is wrong and how to mend it, or None. Each configured model gets one small call."""
    models = settings.models
    configured = dict.fromkeys(filter(None, (_cheap(models), _critic(models))))
    return " ".join(filter(None, (_fault(models, model) for model in configured))) or None


def _fault(models: ModelSettings, model: Model) -> str | None:
    task = Task("probe", 'Answer in JSON: {"ready": true}', "Are you ready?", _Probe, max_tokens=50)
    (reply,) = _provider(models, retries=0).call(model, task)
    if reply.failure is None and not isinstance(parse(_Probe, reply.text), Invalid):
        return None
    return f"The model {model.name} {_HOW_TO_MEND.get(reply.failure or AgentVerdict.INVALID, _NO_JSON)}."


def _midnight(ledger: Ledger) -> datetime:
    now = ledger.clock().astimezone(ledger.policy.calendar.timezone)
    return now.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)


def _spent_since(ledger: Ledger, since: datetime) -> Spend:
    with ledger.reading() as connection:
        return spent_since(connection, since)


def _cheap(models: ModelSettings) -> Model | None:
    return _model(models, models.model, models.model_temperature, models.model_reasoning_effort)


def _critic(models: ModelSettings) -> Model | None:
    own = _model(models, models.critic_model, models.critic_temperature, models.critic_reasoning_effort)
    return own or _cheap(models)


def _model(models: ModelSettings, name: str | None, temperature: float | None, effort: str | None) -> Model | None:
    return Model(name, temperature, effort, models.model_prices.get(name, FREE)) if name else None


def _provider(models: ModelSettings, retries: int) -> Provider:
    from agents.chat import Chat

    chat = Chat(
        str(models.base_url) if models.base_url else None,
        models.api_key,
        method=models.model_method,
        timeout=models.model_timeout,
        extra_body=models.model_extra_body,
        reasoning_tokens=models.model_reasoning_tokens,
        tracing=models.langsmith,
    )
    return Provider(chat, models.model_concurrency, retries)
