"""Check everything that is configured. Nothing is sent, created or changed, and no secret is shown."""

import asyncio
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ledger.core.checkup import examine
from parceldesk import ParceldeskError
from parceldesk.errors import as_parceldesk_errors
from parceldesk.jobs.alerting import alert_poster, destinations_for
from parceldesk.models import check_models
from parceldesk.providers import ChannelProvider, Providers, WebhookProvider
from parceldesk.settings import DEFAULT_DB, Settings
from parceldesk.settings.alerts import AlertSettings
from parceldesk.settings.inbox import InboxSettings
from parceldesk.settings.kafka import KafkaSettings
from parceldesk.settings.messaging import MessagingSettings
from parceldesk.settings.monitoring import MonitoringSettings
from parceldesk.settings.retention import RetentionSettings

KAFKA_SECONDS = 20

# Says how the part stands, or None if it is not configured. A fault is a ParceldeskError that says how to mend it.
Check = Callable[[], str | None]


class Health(StrEnum):
    OK = "ok"
    OFF = "off"
    FAULT = "FAULT"


class Finding(NamedTuple):
    part: str
    health: Health
    detail: str


def check_up(db: str | None, playbook: Path | None) -> Iterator[Finding]:
    """A fault in one part does not hide another's, unless it is in the settings that both need."""
    try:
        settings = Settings.load(db=db, playbook=playbook)
    except ParceldeskError as error:
        yield Finding("Settings", Health.FAULT, str(error))
        return
    yield _finding("Policy", partial(_policy, settings))
    yield _finding("Database", partial(examine, settings.db or DEFAULT_DB))
    yield _finding("Kafka", _kafka, "PARCELDESK_KAFKA_BROKERS")
    yield _finding("Models", partial(_models, settings), "PARCELDESK_MODEL")
    yield from _providers()
    yield _finding("Inbox", _inbox)
    yield _finding("Retention", _retention)
    yield _finding("Monitoring", _monitoring)


def _finding(part: str, check: Check, turned_on_by: str = "") -> Finding:
    try:
        with as_parceldesk_errors():
            detail = check()
    except ParceldeskError as error:
        return Finding(part, Health.FAULT, str(error))
    except Exception as error:  # its own words could quote a secret
        return Finding(part, Health.FAULT, f"The check failed with {type(error).__name__}. Look over its settings.")
    return Finding(part, Health.OK, detail) if detail else Finding(part, Health.OFF, f"{turned_on_by} is not set")


def _unless(fault: str | None, detail: str) -> str:
    if fault:
        raise ParceldeskError(fault)
    return detail


def _policy(settings: Settings) -> str:
    return f"{settings.playbook or 'the default'}, version {settings.policy.fingerprint}"


def _kafka() -> str | None:
    settings = KafkaSettings.load()
    if not settings.brokers:
        return None
    from streams.kafka.cluster import REQUIRED
    from streams.kafka.topics import require_topics

    cluster = settings.cluster()
    try:
        asyncio.run(asyncio.wait_for(require_topics(cluster, REQUIRED), KAFKA_SECONDS))
    except TimeoutError:
        raise ParceldeskError(f"Kafka at {cluster} did not answer. Check its port, and TLS and SASL.") from None
    return f"{cluster} has every topic"


def _models(settings: Settings) -> str | None:
    models = settings.models
    if not models.names:
        return None
    detail = f"{' and '.join(models.names)} answered, in the role {models.model_role}"
    if "model_role" not in models.model_fields_set:
        detail += ". Try a new model with `parceldesk eval --exam`, and then with PARCELDESK_MODEL_ROLE=shadow"
    return _unless(check_models(settings), detail)


def _providers() -> Iterator[Finding]:
    try:
        providers = Providers()
    except ParceldeskError as error:
        yield Finding("Messaging", Health.FAULT, str(error))
        return
    for label, provider in providers.by_label().items():
        if isinstance(provider, type):
            yield Finding(label, Health.OFF, f"{provider.turned_on_by} is not set")
        else:
            yield _finding(label, partial(_provider, provider))
    yield _finding("Alerts", partial(_alerts, providers.settings), "PARCELDESK_ALERT_URL or PARCELDESK_ALERT_EMAIL")


def _provider(provider: ChannelProvider | WebhookProvider) -> str:
    return _unless(provider.check(), provider.settings.when_checked)


def _alerts(messaging: MessagingSettings) -> str | None:
    settings = AlertSettings.load()
    destinations, poster = destinations_for(settings, messaging), alert_poster(settings)
    if poster and not poster.is_reachable():
        raise ParceldeskError("Nothing answers at PARCELDESK_ALERT_URL. Check its host and port.")
    return f"by {' and '.join(destinations)}" if destinations else None


def _inbox() -> str:
    return f"a login lasts {InboxSettings.load().session_hours:g} hours"


def _retention() -> str:
    settings = RetentionSettings.load()
    kept = f"for {settings.retention_days} days" if settings.retention_days else "until it is erased"
    return f"personal data is kept {kept}, rejected input for {settings.days_for_rejections} days"


def _monitoring() -> str:
    settings = MonitoringSettings.load()
    port = f"port {settings.health_port}" if settings.health_port else "any free port"
    return f"`worker` and `consume` answer on {settings.health_host}, {port}"
