"""The resolution agent, and the checkpoint that its answers must pass."""

from agents.answers import Resolved, facts_in
from agents.casework import NoAnswerError
from agents.hearing import Hearing, Proposal, findings_of
from playbook.vocabulary import Resolution
from rules.advice import View
from rules.notes.labels import facts_from
from rules.trajectory import AgentStep, AgentVerdict

DRAWS = 2

_WHY_DROPPED = {
    AgentVerdict.MISSING_CLAUSE: "Your last answer must cite ids from clauses, and no others.",
    AgentVerdict.CONTRADICTION: "Your last answer contradicted the scan.",
    AgentVerdict.REPEATED: "Your last answer repeated the rejected one.",
}


def propose(hearing: Hearing) -> AgentStep | None:
    dropped = AgentVerdict.PASSED
    for draw in range(DRAWS):
        answer, proposal = _ask(hearing, draw, _WHY_DROPPED.get(dropped))
        if proposal.facts.injection:  # no other model is to read it
            hearing.opinion = hearing.opinion.but(
                facts=hearing.brief.reading.facts.but(injection=True, safety=proposal.facts.safety)
            )
            return None
        dropped = _checkpoint(hearing, answer, proposal)
        hearing.work.note(AgentStep.CHECKPOINT, dropped)
        if dropped is not AgentVerdict.CONTRADICTION:
            hearing.saw_danger = proposal.facts.safety
            hearing.briefing.show_clauses_for(proposal.facts)
        if dropped is AgentVerdict.PASSED:
            hearing.proposal = proposal
            return AgentStep.CRITIC
    raise NoAnswerError


def follows_the_table(hearing: Hearing, proposal: Proposal) -> bool:
    """Where a hold or reroute under way is kept, the agent may name that or its own clause's resolution."""
    plan, parcel = proposal.plan, hearing.brief.snapshot
    row = hearing.policy.situations[plan.situation].as_it_applies(parcel.tier, parcel.package)
    return proposal.view.disposition.resolution in (plan.resolution, row.resolution if plan.carries_on else None)


def _ask(hearing: Hearing, draw: int, dropped: str | None) -> tuple[Resolved, Proposal]:
    def judge(answer: Resolved) -> tuple[AgentVerdict, dict[str, object], str]:
        findings = findings_of(_proposal(hearing, answer).view) | {"confidence": answer.confidence}
        return AgentVerdict.PROPOSED, findings, answer.reasoning

    answer = hearing.work.ask(hearing.briefing.resolution(draw, **_objection(hearing), dropped=dropped), judge)
    return answer, _proposal(hearing, answer)


def _objection(hearing: Hearing) -> dict[str, object]:
    if hearing.objection is None:
        return {}
    view, gap = hearing.objection
    return {"rejected": findings_of(hearing.rejected[-1].view), "critic_says": {"clauses": view.clauses, "gap": gap}}


def _proposal(hearing: Hearing, answer: Resolved) -> Proposal:
    facts = hearing.with_known(facts_in(answer, hearing.brief.status))
    disposition = hearing.disposition(answer.resolution, answer.steps)
    cited, move = hearing.handbook.known(answer.clauses), len(hearing.work.moves) - 1
    view = View(agent="resolution_agent", disposition=disposition, facts=facts, clauses=cited, move=move)
    return Proposal(view, facts, hearing.plan_for(facts), unsure=answer.confidence == "low")


def _checkpoint(hearing: Hearing, answer: Resolved, proposal: Proposal) -> AgentVerdict:
    if _contradicts_the_scan(hearing, answer):
        return AgentVerdict.CONTRADICTION
    if not answer.clauses or not all(hearing.handbook.known([cited]) for cited in answer.clauses):
        return AgentVerdict.MISSING_CLAUSE
    if any(_gist(proposal) == _gist(rejected) for rejected in hearing.rejected):
        return AgentVerdict.REPEATED
    # It read something that the readers did not, so it had to guess what the policy says of that.
    unseen = hearing.policy.situations[proposal.plan.situation].clause not in hearing.briefing.clauses
    return AgentVerdict.UNSEEN_CLAUSE if unseen and not follows_the_table(hearing, proposal) else AgentVerdict.PASSED


def _contradicts_the_scan(hearing: Hearing, answer: Resolved) -> bool:
    brief = hearing.brief
    plain = hearing.with_known(facts_from(brief.status, frozenset(), None))
    read_from_nothing = not brief.note.strip() and hearing.with_known(facts_in(answer, brief.status)) != plain
    moves_it = answer.resolution not in (Resolution.PROCEED, Resolution.REPLACE)
    return read_from_nothing or (brief.snapshot.delivered and moves_it)


def _gist(proposal: Proposal) -> object:
    return proposal.facts, proposal.view.disposition
