"""From the log's events and stored rejections to published records. Each field is copied by name, never in bulk."""

import re
from datetime import datetime
from typing import Any, NamedTuple

from ledger.core.rejections import StoredRejection
from playbook.vocabulary import Oversight
from rules import events as e
from rules.incidents.state import STREAM_PREFIX
from rules.policy.plan import strongest
from streams.kafka import records
from streams.kafka.cluster import Topic
from streams.kafka.sender import Outgoing

CONTENT_TYPE = "application/cloudevents+json"
_NEAREST_KIND = {"depots": "lockers"}

# A cause quotes the offending value, and in a row whose columns have slipped that can be a name or a phone number.
_QUOTED_VALUE = re.compile(r' ".*"(?= )', re.DOTALL)


class Announcement(NamedTuple):
    topic: Topic
    message: Outgoing


def announce_event(source: str, shipment_id: str, version: int, event: e.Event) -> Announcement:
    return _announce(source, f"{shipment_id}/{version}", shipment_id, version, event.at, _record(shipment_id, event))


def announce_rejection(source: str, stored: StoredRejection) -> Announcement:
    record = records.InputRejected(
        rejection_id=stored.rejection_id,
        shipment_id=stored.shipment_id,
        kind=_NEAREST_KIND.get(stored.kind, stored.kind),
        input=stored.kind,
        source=stored.source,
        place=stored.place,
        cause=_QUOTED_VALUE.sub("", stored.cause),
    )
    key = stored.shipment_id or stored.rejection_id
    return _announce(source, stored.rejection_id, key, 0, stored.recorded_at, record)


def _announce(source: str, id_: str, key: str, sequence: int, at: datetime, record: records.Record) -> Announcement:
    event = records.CloudEvent[Any](
        id=id_, source=source, type=record.type, subject=key, time=at, sequence=f"{sequence:010}", data=record
    )
    return Announcement(record.topic, Outgoing(key, event.model_dump_json().encode(), CONTENT_TYPE))


def _record(shipment_id: str, event: e.Event) -> records.Record:
    match event:
        case e.Decided():
            return _decision(shipment_id, event)
        case e.ActionRequested():
            return _action(shipment_id, event)
        case e.WorkOrderRaised():
            return _work_order(shipment_id, event)
        case e.WorkOrderClosed():
            return records.WorkOrderClosed(
                order_id=event.order_id, shipment_id=shipment_id, verdict=event.verdict, resolution=event.resolution
            )
        case e.IncidentChanged():
            incident_id = shipment_id.removeprefix(STREAM_PREFIX)
            return records.IncidentChanged(
                incident_id=incident_id,
                stage=event.stage,
                reason=event.reason,
                until=event.until,
                zips=event.scope.zips,
                depot_id=event.scope.depot_id,
                carrier=event.scope.carrier,
            )
    raise TypeError(f"{event.name} has no published record")


def _decision(shipment_id: str, event: e.Decided) -> records.DecisionMade:
    plan = event.plan
    return records.DecisionMade(
        decision_id=event.decision_id,
        shipment_id=shipment_id,
        case_id=event.case_id,
        situation=plan.situation,
        priority=plan.priority,
        resolution=plan.resolution,
        steps=plan.steps,
        locker_id=plan.locker_id,
        by=plan.by,
        credit=plan.credit,
        escalated=plan.escalated,
        triggers=plan.triggers,
        work_order=plan.work_order,
        clauses=plan.clauses,
        decided_by=event.decided_by,
        policy_version=event.policy_version,
        reason=plan.reason,
        carrier=event.snapshot.carrier,
        merchant_id=event.snapshot.merchant_id,
        depot_id=event.snapshot.depot.depot_id if event.snapshot.depot else None,
        incident_id=plan.incident_id,
    )


def _action(shipment_id: str, event: e.ActionRequested) -> records.ActionRequested:
    return records.ActionRequested(
        action_id=event.action_id,
        shipment_id=shipment_id,
        action=event.kind,
        priority=event.priority,
        steps=event.steps,
        locker_id=event.locker_id,
        by=event.by,
        amount=event.amount,
        reason=event.reason,
        carrier=event.carrier,
        merchant_id=event.merchant_id,
        order_id=event.order_id,
        withdraws=event.withdraws,
    )


def _work_order(shipment_id: str, event: e.WorkOrderRaised) -> records.WorkOrderRaised:
    return records.WorkOrderRaised(
        order_id=event.order_id,
        shipment_id=shipment_id,
        priority=event.priority,
        blocking=strongest(event.referrals) is Oversight.DECIDES,
        triggers=tuple(dict.fromkeys(call.trigger for call in event.referrals)),
        due_at=event.due_at,
    )
