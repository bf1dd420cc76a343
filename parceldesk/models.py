"""The configured models, put together. LangChain is imported only if there is one."""

from datetime import datetime
from functools import partial

from agents.budget import DailyBudget, Limit
from agents.calls import FREE, Model
from agents.case_calls import Models
from agents.machine import Agents, Terms
from agents.one_off import OneOffCalls
from agents.probe import ignores_the_cap, schema_fault
from agents.provider import Provider
from agents.roles import Role
from ledger.core.store import Ledger, wall_clock
from ledger.queries.spending import spent_since
from parceldesk.settings import Settings
from parceldesk.settings.models import ModelSettings
from playbook.schema import Policy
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
_NO_JSON = (
    "did not keep to the schema that it was sent. Try PARCELDESK_MODEL_METHOD=function_calling, or else json_mode"
)
_NO_CAP = "ran past the cap on its answer. If its server reads only max_tokens, set PARCELDESK_MODEL_SERVER=ollama"


def agents_for(ledger: Ledger, settings: Settings) -> Agents | None:
    models = settings.models
    terms = Terms(settings.doubt_threshold, models.model_samples, models.model_cases == "doubted", models.model_role)
    return _agents(ledger.policy, models, _daily_budget(ledger, models), terms)


def models_for_replies(ledger: Ledger, settings: Settings) -> Models | None:
    """Only a model whose readings may be acted on. No call is tried twice, since other replies wait behind it."""
    models = settings.models
    cheap = _cheap(models)
    if cheap is None or models.model_role is not Role.SETTLE:
        return None
    return Models(_provider(models, retries=0), cheap, cheap, Limit(), _daily_budget(ledger, models))


def agents_to_examine(settings: Settings) -> Agents | None:
    """With every case and full authority, whatever the settings allow them. The daily cap covers this run alone."""
    models = settings.models
    started = wall_clock()
    daily = DailyBudget(Limit(models.daily_tokens, models.daily_cost), lambda: started, lambda _: Spend())
    return _agents(settings.policy, models, daily, Terms(settings.doubt_threshold, models.model_samples, writes=False))


def _agents(policy: Policy, settings: ModelSettings, daily: DailyBudget, terms: Terms) -> Agents | None:
    cheap = _cheap(settings)
    if cheap is None:
        return None
    models = Models(
        _provider(settings, settings.model_retries),
        cheap,
        strong=_critic(settings) or cheap,
        case_limit=Limit(settings.case_tokens, settings.case_cost),
        daily=daily,
    )
    return Agents(policy, models, terms)


def critic_asker(settings: Settings) -> OneOffCalls | None:
    models = settings.models
    critic = _critic(models)
    return critic and OneOffCalls(_provider(models, models.model_retries), critic)


def check_models(settings: Settings) -> str | None:
    """What is wrong and how to mend it, or None. Each configured model gets two small calls."""
    models = settings.models
    configured = dict.fromkeys(filter(None, (_cheap(models), _critic(models))))
    return " ".join(filter(None, (_fault(models, model) for model in configured))) or None


def _fault(models: ModelSettings, model: Model) -> str | None:
    provider = _provider(models, retries=0)
    if fault := schema_fault(provider, model):
        return f"The model {model.name} {_HOW_TO_MEND.get(fault, _NO_JSON)}."
    if ignores_the_cap(provider, model):
        return f"The model {model.name} {_NO_CAP}."
    return None


def _daily_budget(ledger: Ledger, models: ModelSettings) -> DailyBudget:
    limit = Limit(models.daily_tokens, models.daily_cost)
    return DailyBudget(limit, partial(_midnight, ledger), partial(_spent_since, ledger))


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
    from agents.chat import Chat, Connection

    connection = Connection(
        models.url,
        models.api_key,
        models.habits,
        timeout=models.model_timeout,
        extra_body=models.model_extra_body,
        reasoning_tokens=models.model_reasoning_tokens,
        tracing=models.langsmith,
    )
    return Provider(Chat(connection), models.model_concurrency, retries)
