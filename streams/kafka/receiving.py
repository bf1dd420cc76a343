"""From a batch of raw messages to the ledger. The steps are numbered as in docs/guarantees.md."""

import collections
import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from prometheus_client import Counter

from ledger.core.intake import Intake, Kind
from ledger.core.metadata import Mode
from ledger.core.rejections import Origin
from playbook.vocabulary import Outcome
from rules.inputs import Rejection, Scan, ShipmentDetails
from rules.normalise import UnreadableError, parse_object, rejection
from streams.feeds.envelopes import is_wrapped, unwrapped
from streams.feeds.reader import Feed, FeedReader
from streams.kafka.cluster import INCOMING, Cluster, Topic
from streams.kafka.registry import Registry, RegistryUnavailableError, is_framed

TOMBSTONE = Rejection("The message is a tombstone, which has no value; send a JSON object.", "")

CONSUMED = Counter("parceldesk_consumed", "Messages stored by this process, repeats included", ["kind", "outcome"])

log = logging.getLogger(__name__)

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
        self._registry = Registry(cluster.registry)
        self._kinds: dict[str, Kind] = {cluster.names[topic]: topic.value for topic in (Topic.DEPOTS, *INCOMING)}  # type: ignore[misc]
        self._readers: dict[str, FeedReader] = {}
        for topic, feed in ({cluster.names[Topic.SCANS]: Feed()} | dict(cluster.feeds)).items():
            self._kinds[topic] = "scans"
            self._readers[topic] = FeedReader(
                intake.normaliser, replace(feed, takes_tests=intake.mode is not Mode.LIVE)
            )
        self._behind: bool | None = None

    def read(self, messages: Sequence[Message]) -> Rows:
        # Step 2: read. Whatever cannot be read becomes a rejection.
        rows: Rows = {kind: [] for kind in self._kinds.values()}
        for topic, partition, offset, content in messages:
            kind = self._kinds[topic]
            origin = Origin(topic, f"partition {partition}, offset {offset}")
            for value in self._values_in(topic, kind, content):
                if kind != "scans":
                    rows[kind].append((origin, value))
                elif isinstance(value, ShipmentDetails):
                    rows["shipments"].append((origin, value))
                else:
                    rows[kind].append((origin, self._intake.prepare(value)))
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

    def _values_in(self, topic: str, kind: Kind, content: bytes | None) -> Sequence[Any]:
        if content is None:
            return [TOMBSTONE]
        try:
            if is_framed(content):
                content = self._registry.as_json(content)
            if kind == "scans":
                return self._scans_in(self._readers[topic], content)
            return [self._reference_in(kind, content)]
        except RegistryUnavailableError:
            raise
        except UnreadableError as error:
            return [rejection(error, content)]
        except Exception as error:  # or one message would stop its partition for good
            log.exception("reading a message of %s failed", kind)
            return [rejection(f"Reading this message failed ({type(error).__name__}).", content)]

    def _scans_in(self, reader: FeedReader, content: bytes) -> Sequence[Any]:
        if reader.adds_nothing:
            scan = self._intake.read_scan(content)
            if isinstance(scan, Scan):
                return [scan]  # nearly every message ends here
        received = reader.message(content, self._intake.ledger.clock())
        if received.tests_left_out:
            CONSUMED.labels("scans", "test").inc(received.tests_left_out)
        for note in received.notes:
            log.info("%s", note)
        return [*received.details, *received.scans]

    def _reference_in(self, kind: Kind, content: bytes) -> Any:
        value = self._intake.read(kind, content)
        if isinstance(value, Rejection) and is_wrapped(envelope := parse_object(content)):
            return self._intake.read(kind, json.dumps(unwrapped(envelope)))
        return value

    def _take(self, kind: Kind, rows: list[tuple[Origin, Any]]) -> list[str]:
        if kind == "scans":
            return [taken.outcome for taken in self._intake.take_scans(rows, catching_up=bool(self._behind))]
        self._intake.take_reference(kind, rows)
        return [Outcome.REJECTED if isinstance(value, Rejection) else "taken" for _, value in rows]
