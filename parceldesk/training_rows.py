"""People's rulings on notes, as rows that the readers can be trained on."""

from collections.abc import Iterator, Mapping

from agents.masking import masked
from ledger.core.store import Ledger
from ledger.queries.rulings import ruled_histories
from playbook.reasons import UNEXPLAINED
from rules import events as e
from rules.policy.escalation import DOUBT
from rules.terms import Verdict

HEADER = "status\tlabels\tvoice\tlanguage\tnote"
_NOT_KNOWN = "-"


def training_lines(ledger: Ledger) -> Iterator[str]:
    yield HEADER
    with ledger.reading() as connection:
        histories = list(ruled_histories(connection))
    for shipment_id, history in histories:
        labels = _labels_in(history)
        private = ledger.dossiers([shipment_id])[shipment_id].private if labels else ()
        for version, reasons in labels.items():
            scan = history[version]
            note = (scan.texts or {}).get("note")
            if note and isinstance(scan, e.ScanRecorded):
                one_line = " ".join(masked(note, private).split())
                yield "\t".join((scan.status, " ".join(reasons), _NOT_KNOWN, _NOT_KNOWN, one_line))


def _labels_in(history: Mapping[int, e.Event]) -> dict[int, tuple[str, ...]]:
    """By the version of the scan: the reason that a person gave, or the doubted reading that they approved."""
    labels: dict[int, tuple[str, ...]] = {}
    doubted: e.ExceptionRaised | None = None
    for event in history.values():
        if isinstance(event, e.Decided) and event.exception:
            doubted = event.exception if DOUBT in event.plan.referrals else None
        elif isinstance(event, e.ReasonGiven):
            labels[event.scan_version] = (event.reason,)
        elif isinstance(event, e.WorkOrderClosed) and event.verdict is Verdict.APPROVED and doubted:
            reasons = doubted.reading.facts.reasons
            if reasons and UNEXPLAINED not in reasons and not doubted.carried.reasons:
                labels[doubted.scan_version] = reasons
    return labels
