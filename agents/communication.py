"""Wording for a customer. It is written for a script and not for a case, so no model sees whom it goes to."""

from math import inf
from typing import NamedTuple

from agents.answers import Draft, DraftReview
from agents.calls import Task
from agents.case_calls import ANSWER_SECONDS, CaseCalls, NoAnswerError
from agents.case_review import CaseReview
from agents.prompting import as_data, prompt
from agents.sharing import Shared
from playbook.schema import Policy
from rules.advice import facts_given
from rules.messages.checks import MAX_WORDING, can_be_checked, placeholders_for, wording_faults
from rules.messages.script import Script, Wording, script_for
from rules.messages.templates import template_for
from rules.policy.escalation import DISPUTED_WORDING
from rules.trajectory import AgentStep, AgentVerdict

ROUNDS = 2


class Written(NamedTuple):
    approved: Wording | None = None
    disputed: bool = False


def phrasebook() -> Shared[Written]:
    """A dispute is remembered too, or each of a storm's parcels would raise it again."""
    return Shared(_lifetime)


def _lifetime(written: Written) -> float:
    if written.approved:
        return inf
    return ANSWER_SECONDS if written.disputed else 0


def communicate(review: CaseReview, known: Shared[Written]) -> None:
    brief, plan = review.brief, review.plan
    facts = facts_given(review.opinion, brief.reading, brief.carried)
    script = script_for(plan, facts, brief.tone, brief.channel, language=brief.language)
    if plan.blocking or script is None:
        return
    policy = review.policy
    # Two merchants share a model's wording only where it stands for the same words from the same company.
    question = (script, policy.company, template_for(script, policy))
    written, reused = known.get(question, lambda: _write(review.calls, script, policy))
    review.wording = written.approved
    if not written.approved:
        review.calls.note(AgentStep.COMMUNICATION, AgentVerdict.TEMPLATE)
    elif reused:
        review.calls.note(AgentStep.COMMUNICATION, AgentVerdict.REUSED)
    if written.disputed and not reused:
        review.refer(DISPUTED_WORDING)


def _write(calls: CaseCalls, script: Script, policy: Policy) -> Written:
    if not can_be_checked(script, policy):
        return Written()
    rejected: dict[str, object] | None = None
    try:
        for _ in range(ROUNDS):
            wording = _draft(calls, script, policy, rejected)
            if not (faults := wording_faults(wording, policy) or _objections(calls, wording, policy)):
                return Written(wording)
            rejected = {"text": wording.text[: MAX_WORDING[script.channel]], "because": faults}
    except NoAnswerError:
        pass
    return Written(disputed=rejected is not None)


def _draft(calls: CaseCalls, script: Script, policy: Policy, rejected: dict[str, object] | None) -> Wording:
    def describe(draft: Draft) -> tuple[AgentVerdict, dict[str, object], str]:
        faults = wording_faults(Wording(script, draft.text), policy)
        verdict = AgentVerdict.FAULTY if faults else AgentVerdict.DRAFTED
        return verdict, {**script._asdict(), "faults": len(faults)}, " ".join(f"It {fault}." for fault in faults)

    data = as_data(
        must_say=template_for(script, policy),
        language=script.language,
        tone=script.tone,
        placeholders=sorted(f"{{{name}}}" for name in placeholders_for(script, policy)),
        max_characters=MAX_WORDING[script.channel],
        rejected=rejected,
    )
    task = Task(AgentStep.COMMUNICATION, prompt("communication", company=policy.company), data, Draft, max_tokens=300)
    return Wording(script, calls.ask(task, describe).text)


def _objections(calls: CaseCalls, wording: Wording, policy: Policy) -> list[str]:
    data = as_data(must_say=template_for(wording.script, policy), tone=wording.script.tone, draft=wording.text)
    task = Task(AgentStep.COMMUNICATION_CRITIC, prompt("communication_critic"), data, DraftReview, max_tokens=150)
    critique = calls.ask(task, lambda said: (AgentVerdict(said.verdict), {}, said.gap), strong=True)
    if critique.verdict == "accept":
        return []
    return [calls.reasoning[-1]]
