"""Take the agents' answer, if it is still the one awaited."""

import json

from rules import events as e
from rules.advice import advised_plan, facts_given
from rules.cases.carrying_out import carry_out
from rules.cases.deciding import decision_on
from rules.cases.telling import Voice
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
    # Worked out again here, under the locks, because a locker may have filled while the agents thought.
    plan = advised_plan(advice.opinion, exception.reading, exception.carried, parcel, update.policy)
    if exception.lesson_id:
        plan = plan.but(clauses=(*plan.clauses, exception.lesson_id))
    facts = facts_given(advice.opinion, exception.reading, exception.carried)
    decision = decision_on(update, plan, facts, parcel, advice.decided_by).but(
        decision_id=command.decision_id,
        exception=exception,
        opinion=advice.opinion,
        trajectory=advice.trajectory,
        texts={"reasoning": json.dumps(advice.reasoning)} if any(advice.reasoning) else None,
    )
    carry_out(update, decision, Voice(wording=advice.wording))
