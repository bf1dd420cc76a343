"""Take the agents' answer, if it is still the one awaited."""

import json

from rules import events as e
from rules.advice import advised_plan, facts_given
from rules.cases.carrying_out import Voice, carry_out
from rules.cases.update import CaseUpdate
from rules.commands import TakeAdvice


def take_advice(update: CaseUpdate, command: TakeAdvice) -> None:
    advice, exception, case = command.advice, update.state.awaiting, update.state.case
    if exception is None or case is None or exception.decision_id != command.decision_id:
        if any(move.model for move in advice.trajectory):
            update.record(e.AdviceIgnored(at=update.at, decision_id=command.decision_id, trajectory=advice.trajectory))
        return
    update.at = case.reported_at
    parcel = update.snapshot()
    decision = e.Decided(
        at=update.at,
        decision_id=command.decision_id,
        case_id=case.case_id,
        decided_by=advice.decided_by,
        policy_version=update.policy.fingerprint,
        # Worked out again here, under the locks, because a locker may have filled while the agents thought.
        plan=advised_plan(advice.opinion, exception.reading, exception.carried, parcel, update.policy),
        facts=facts_given(advice.opinion, exception.reading, exception.carried),
        snapshot=parcel,
        exception=exception,
        opinion=advice.opinion,
        trajectory=advice.trajectory,
        texts={"reasoning": json.dumps(advice.reasoning)} if any(advice.reasoning) else None,
    )
    carry_out(update, decision, Voice(wording=advice.wording))
