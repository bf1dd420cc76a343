"""From a batch of raw messages to the ledger. The steps are numbered as in docs/guarantees.md."""

import collections
from collections.abc import Sequence
from typing import Any, NamedTuple

from prometheus_client import Counter

from ledger.core.intake import Intake, Kind
from ledger.core.rejections import Origin
from playbook.vocabulary import Outcome
from rules.inputs import Rejection
from streams.kafka.cluster import INCOMING, Cluster

TOMBSTONE = Rejection("The message is a tombstone, which has no value; send a JSON object.", "")

CONSUMED = Counter("parceldesk_consumed", "Messages stored by this process, repeats included", ["kind", "outcome"])

Rows = dict[Kind, list[tuple[Origin, Any]]]


class Message(NamedTuple):
    topic: str
    partition: int
    offset: int
    value: bytes | None


class Receiver:
    """Call it from one thread, so that a batch cannot renew the catch-up lease after it has been given back."""

    def __init__(self, intake: Intake, cluster: Cluster) -> None:
        self._intake = intake
        self._kinds: dict[str, Kind] = {cluster.names[topic]: topic.value for topic in INCOMING}  # type: ignore[misc]
        self._behind: bool | None = None

    def read(self, messages: Sequence[Message]) -> Rows:
        # Step 2: read. Whatever cannot be read becomes a rejection.
        rows: Rows = {kind: [] for kind in self._kinds.values()}
        for topic, partition, offset, content in messages:
            kind = self._kinds[topic]
            value: Any = TOMBSTONE if content is None else self._intake.read(kind, content)
            origin = Origin(topic, f"partition {partition}, offset {offset}")
            rows[kind].append((origin, self._intake.prepare(value) if kind == "scans" else value))
        return rows

    def store(self, rows: Rows) -> None:
        """Reference data goes first, for the scans that came with it. Storing the same rows again changes nothing."""
        # Step 3: store. A row's events, projections and jobs commit together.
        for kind, of_kind in rows.items():
            if of_kind:
                for outcome, count in collections.Counter(self._take(kind, of_kind)).items():
                    CONSUMED.labels(kind, outcome).inc(count)

    def note_backlog(self, behind: bool) -> None:
        """At first the lease is given back unasked, in case the process before this one died holding it."""
        if not behind and self._behind is not False:
            self._intake.caught_up()
        self._behind = behind

    def _take(self, kind: Kind, rows: list[tuple[Origin, Any]]) -> list[str]:
        if kind == "scans":
            return [taken.outcome for taken in self._intake.take_scans(rows, catching_up=bool(self._behind))]
        self._intake.take_reference(kind, rows)
        return [Outcome.REJECTED if isinstance(value, Rejection) else "taken" for _, value in rows]
