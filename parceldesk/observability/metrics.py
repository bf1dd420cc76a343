"""Prometheus metrics. Those read from the database are the same whichever process is asked."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta

from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, disable_created_metrics, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ledger.core import jobs
from ledger.core.database import StoreUnavailableError
from ledger.core.store import Ledger
from ledger.queries import vitals
from parceldesk.settings.kafka import KafkaSettings
from rules.cases.react import JobKind

CONTENT_TYPE = CONTENT_TYPE_LATEST

disable_created_metrics()  # type: ignore[no-untyped-call]


def metrics_page(ledger: Ledger) -> bytes:
    """This process's own metrics, and the database's while it answers."""
    page = generate_latest(REGISTRY)
    with suppress(StoreUnavailableError):
        page += generate_latest(_Stored(ledger))
    return page


class _Stored(Collector):
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def collect(self) -> Iterable[Metric]:
        now = self._ledger.clock()
        with self._ledger.reading() as connection:
            depths, scans = jobs.depths(connection, now), vitals.scans_by_outcome(connection)
            used, rejected = vitals.model_use(connection, now - timedelta(days=1)), vitals.rejections_kept(connection)
        idle: dict[str, float] = {kind.value: 0 for kind in JobKind}
        due = idle | {depth.kind: depth.due for depth in depths}
        unserved = _kinds_nobody_runs()
        late = [depth for depth in depths if depth.kind not in unserved]
        ages = idle | {depth.kind: (now - depth.oldest_due_at).total_seconds() for depth in late}
        tokens, cost = {use.model: use.tokens for use in used}, {use.model: use.cost for use in used}
        return [
            _by("outcome", CounterMetricFamily, "scans", "Scans stored", scans),
            GaugeMetricFamily("parceldesk_rejections", "Rejected messages and rows that are kept", rejected),
            _by("kind", GaugeMetricFamily, "jobs_due", "Jobs that are due and unfinished", due),
            _by("kind", GaugeMetricFamily, "oldest_job_seconds", "How long the oldest job has been due", ages),
            _by("model", GaugeMetricFamily, "model_tokens_24h", "Tokens used in the last 24 hours", tokens),
            _by("model", GaugeMetricFamily, "model_cost_24h", "Cost of model calls in the last 24 hours", cost),
        ]


def _kinds_nobody_runs() -> set[JobKind]:
    """With no brokers named, records are kept in case some are. They are not late."""
    if KafkaSettings.load().brokers:
        return set()
    return {JobKind.PUBLISH, JobKind.PUBLISH_REJECTION}


def _by(
    label: str, kind: type[CounterMetricFamily | GaugeMetricFamily], name: str, about: str, values: Mapping[str, float]
) -> Metric:
    family = kind(f"parceldesk_{name}", about, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
