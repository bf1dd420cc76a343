"""Take the agents' answer, if it is still the one awaited."""

import json

from rules import events as e
from rules.advice import advised_plan, facts_given
from rules.commands import TakeAdvice
from rules.deciding.course import Voice, carry_out
from rules.deciding.turn import Turn


def take_advice(turn: Turn, command: TakeAdvice) -> None:
    advice, exception, case = command.advice, turn.state.awaiting, turn.state.case
    if exception is None or case is None or exception.decision_id != command.decision_id:
        if any(move.model for move in advice.trajectory):
            turn.record(e.AdviceIgnored(at=turn.at, decision_id=command.decision_id, trajectory=advice.trajectory))
        return
    turn.at = case.reported_at
    parcel = turn.circumstances()
    decision = e.Decided(
        at=turn.at,
        decision_id=command.decision_id,
        case_id=case.case_id,
        decided_by=advice.decided_by,
        policy_version=turn.policy.fingerprint,
        # Worked out again here, under the locks, because a locker may have filled while the agents thought.
        plan=advised_plan(advice.opinion, exception.reading, exception.carried, parcel, turn.policy),
        facts=facts_given(advice.opinion, exception.reading, exception.carried),
        circumstances=parcel,
        exception=exception,
        opinion=advice.opinion,
        trajectory=advice.trajectory,
        texts={"reasoning": json.dumps(advice.reasoning)} if any(advice.reasoning) else None,
    )
    carry_out(turn, decision, Voice(wording=advice.wording))
