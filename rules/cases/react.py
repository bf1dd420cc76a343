"""The work that each event leaves to be done outside the transaction."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from playbook.vocabulary import Priority
from rules import events as e
from rules.terms import Attempt, MessageStatus, Stage, Timer

_TIME_TO_BE_LISTED = timedelta(seconds=15)
_TIME_FOR_A_RECEIPT = timedelta(hours=1)


class JobKind(StrEnum):
    ADVISE = "advise"
    DISPATCH = "dispatch"
    NOTIFY = "notify"
    SEND = "send"
    RECONCILE = "reconcile"
    READ_TEXT = "read_text"
    TIMER = "timer"
    ALERT = "alert"
    PUBLISH = "publish"
    PUBLISH_REJECTION = "publish_rejection"
    PUBLISH_INCIDENT = "publish_incident"
    APPLY_INCIDENT = "apply_incident"
    FOLLOW_INCIDENT = "follow_incident"


# A shipment's jobs of these kinds run one at a time, oldest first, so that a retried "hold" never follows "redeliver".
IN_ORDER = frozenset({JobKind.DISPATCH, JobKind.NOTIFY, JobKind.PUBLISH, JobKind.PUBLISH_INCIDENT})
# These send nothing, so a rehearsal runs them too.
REHEARSED = frozenset({JobKind.ADVISE, JobKind.APPLY_INCIDENT})


class Job(NamedTuple):
    """It belongs to the event that caused it. Whoever runs it first checks that it is still wanted."""

    kind: JobKind
    subject: str  # the id of the decision, action, message or work order; or which timer
    priority: Priority = Priority.P4
    due_at: datetime | None = None  # at once, if None


def react(event: e.Event) -> list[Job]:
    match event:
        case e.ExceptionRaised():
            return [Job(JobKind.ADVISE, event.decision_id, event.priority)]
        case e.Decided() if event.snapshot.merchant_id:
            return [Job(kind, event.decision_id, event.plan.priority) for kind in (JobKind.PUBLISH, JobKind.NOTIFY)]
        case e.Decided():
            return [Job(JobKind.PUBLISH, event.decision_id, event.plan.priority)]
        case e.ActionRequested():
            return [Job(kind, event.action_id, event.priority) for kind in (JobKind.DISPATCH, JobKind.PUBLISH)]
        case e.MessageMoved(status=MessageStatus.QUEUED):
            return [_for_attempt(JobKind.SEND, event, event.not_before)]
        case e.MessageMoved(status=MessageStatus.UNKNOWN):
            return [_for_attempt(JobKind.RECONCILE, event, event.at + _TIME_TO_BE_LISTED)]
        case e.MessageMoved(status=MessageStatus.SENT, provider_id=str()):
            return [_for_attempt(JobKind.RECONCILE, event, event.at + _TIME_FOR_A_RECEIPT)]
        case e.TimerSet():
            return [Job(JobKind.TIMER, event.timer, due_at=event.due_at)]
        case e.TimerFired(timer=Timer.WORK_ORDER):
            return [Job(JobKind.ALERT, "overdue")]
        case e.WorkOrderRaised():
            return [
                Job(JobKind.PUBLISH, event.order_id, event.priority),
                Job(JobKind.TIMER, Timer.WORK_ORDER, event.priority, event.due_at),
                *([Job(JobKind.ALERT, "raised", event.priority)] if event.is_news else []),
            ]
        case e.WorkOrderClosed():
            return [Job(JobKind.PUBLISH, event.order_id)]
        case e.IncidentChanged(stage=Stage.PROPOSED):
            return [Job(JobKind.PUBLISH_INCIDENT, event.stage)]
        case e.IncidentChanged():
            return [Job(kind, event.stage) for kind in (JobKind.APPLY_INCIDENT, JobKind.PUBLISH_INCIDENT)]
    return []


def _for_attempt(kind: JobKind, event: e.MessageMoved, due_at: datetime | None) -> Job:
    return Job(kind, str(Attempt(event.message_id, event.attempt)), event.priority, due_at)
