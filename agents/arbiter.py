"""A person settles a disagreement. The arbiter only says which side it would take."""

from contextlib import suppress

from agents.answers import Arbitration
from agents.casework import NoAnswerError
from agents.hearing import Hearing, findings_of
from rules.advice import View
from rules.policy.plan import HOLD, PROCEED
from rules.trajectory import AgentVerdict


def arbitrate(hearing: Hearing) -> None:
    first, second = hearing.opinion.views
    wait = View(agent="arbiter", disposition=PROCEED if hearing.brief.snapshot.delivered else HOLD)
    # A critic gives no facts of its own, so the first view's stand in for them unless it wants another resolution.
    same_end = first.disposition.resolution is second.disposition.resolution
    sides = {
        "first": first,
        "second": second.but(facts=second.facts or (first.facts if same_end else None)),
        "neither": wait,
    }

    def judge(ruling: Arbitration) -> tuple[AgentVerdict, dict[str, object], str]:
        side = sides[ruling.sides_with]
        return (
            AgentVerdict.RECOMMENDED,
            {"sides_with": side.agent, "resolution": side.disposition.resolution},
            ruling.reasoning,
        )

    cited = hearing.handbook.known((*first.clauses, *second.clauses))
    task = hearing.briefing.arbiter(findings_of(first), findings_of(second), cited)
    with suppress(NoAnswerError):
        side = sides[hearing.work.ask(task, judge, strong=True).sides_with]
        hearing.recommend(side)
        said = View(
            agent="arbiter",
            disposition=hearing.plan.disposition,
            clauses=side.clauses,
            move=len(hearing.work.moves) - 1,
        )
        hearing.call(views=(first, second, said))
