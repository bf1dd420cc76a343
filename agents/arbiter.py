"""A person settles a disagreement. The arbiter only says which side it would take."""

from contextlib import suppress

from agents.answers import Ruling
from agents.casework import NoAnswerError
from agents.hearing import Hearing, findings_of
from rules.advice import View
from rules.moves import AgentVerdict
from rules.plan import HOLD, PROCEED


def arbitrate(hearing: Hearing) -> None:
    first, second = hearing.opinion.views
    wait = View(agent="arbiter", course=PROCEED if hearing.brief.circumstances.delivered else HOLD)
    # A critic gives no facts of its own, so the first view's stand in for them unless it wants another resolution.
    same_end = first.course.resolution is second.course.resolution
    sides = {
        "first": first,
        "second": second.but(facts=second.facts or (first.facts if same_end else None)),
        "neither": wait,
    }

    def judge(ruling: Ruling) -> tuple[AgentVerdict, dict[str, object], str]:
        side = sides[ruling.sides_with]
        return (
            AgentVerdict.RECOMMENDED,
            {"sides_with": side.agent, "resolution": side.course.resolution},
            ruling.reasoning,
        )

    cited = hearing.handbook.known((*first.clauses, *second.clauses))
    task = hearing.briefing.arbiter(findings_of(first), findings_of(second), cited)
    with suppress(NoAnswerError):
        side = sides[hearing.work.ask(task, judge, strong=True).sides_with]
        hearing.recommend(side)
        said = View(agent="arbiter", course=hearing.plan.course, clauses=side.clauses, move=len(hearing.work.moves) - 1)
        hearing.call(views=(first, second, said))
