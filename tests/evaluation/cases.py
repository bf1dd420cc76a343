"""Real decisions from the pure rules, as evaluation is handed them, and labels to hold against them."""

from evaluation.handled import Handled, Message
from evaluation.judges.panel import judge
from evaluation.scoring.labels import read_labels
from evaluation.scoring.scorecard import LabelFile, Terms, score
from playbook.loader import default_policy
from playbook.vocabulary import Outcome, Status
from rules.advice import Advice, DecidedBy, Opinion
from rules.commands import RecordScan, TakeAdvice
from rules.events import Decided, MessageDrafted
from rules.facts import Facts, Reading, Rival
from rules.inputs import Scan
from tests.journey import Journey

POLICY = default_policy()
ROUTINE = Handled(2, "S1", Outcome.ROUTINE)


def last_handled(journey, **fields):
    decision = journey.last(Decided)
    drafts = (draft for draft in journey.all(MessageDrafted) if draft.decision_id == decision.decision_id)
    message = next((Message(one.channel, one.tone, one.texts[one.channel.lower()]) for one in drafts), None)
    return Handled(2, "S1", Outcome.EXCEPTION, decision, message, 0.01, customer=journey.customer)._replace(**fields)


def handled(facts, attempt=None, rival=None, moves=None, opinion=None, status="EXCEPTION", **setting):
    """`rival` is other facts and their chance. With `moves`, a model has decided."""
    journey = Journey(**setting)
    rivals = (Rival(facts=Facts(**rival[0]), chance=rival[1]),) if rival else ()
    parcel = {"zip_code": "60601", "package": journey.package, "size": journey.size, "attempt_number": attempt}
    scan = Scan("S1", journey.now, Status(status), customer_id="C1", **parcel)
    journey.do(RecordScan("S1", scan, Reading(facts=Facts(**facts), rivals=rivals)))
    command = journey.advice()
    if moves is not None:
        command = TakeAdvice("S1", command.decision_id, Advice(DecidedBy.MODEL, opinion or Opinion(), tuple(moves)))
    journey.do(command)
    return last_handled(journey)


def tampered(row, **changes):
    return row._replace(decision=row.decision.but(plan=row.decision.plan.but(**changes)))


def label(resolution="N/A", escalate="NO", tone="N/A", exception="YES", **optional):
    columns = ("shipment_id", "is_exception", "expected_resolution", "expected_tone", "should_escalate")
    fields = dict(zip(columns, ("S1", exception, resolution, tone, escalate), strict=True))
    return read_labels([(2, {"expected_person": "", **fields, **optional}, None)], default_policy()).rows[0]


NO_EXCEPTION = label(exception="NO", escalate="N/A")


def scored(*pairs, ask=None, workload=0.1):
    rows = [row._replace(line=line) for line, (row, _) in enumerate(pairs, 2)]
    labels = {line: its_label for line, (_, its_label) in enumerate(pairs, 2)}
    source = LabelFile(name="labels.csv", sha256="0" * 64, proceed_counts_as_reschedule=False)
    return score(rows, labels, judge(rows, POLICY, ask), Terms(source, POLICY, 0.2, workload))
