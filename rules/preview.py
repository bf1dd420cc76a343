"""What a person may do with a work order, and what each would bring about. Nothing here changes anything."""

from collections.abc import Iterator
from typing import NamedTuple

from playbook.schema import Policy
from playbook.vocabulary import Resolution, Step, Veto
from rules import events as e
from rules.advice import DecidedBy
from rules.commands import RefusedError, Rule, Surroundings
from rules.decide import decide
from rules.deciding.course import change_of_course
from rules.deciding.rulings import vetoes_on_dismissal
from rules.deciding.turn import Turn, circumstances_of
from rules.facts import Damage
from rules.lockers import consider_lockers
from rules.plan import HOLD, REDELIVER, Course
from rules.state import Shipment
from rules.terms import Verdict

LOCKERS_OFFERED = 3


class Option(NamedTuple):
    verdict: Verdict
    course: Course | None = None  # None where the ruling sets no course

    @classmethod
    def overriding(cls, course: Course) -> "Option":
        return cls(Verdict.OVERRIDDEN, course)

    @property
    def key(self) -> str:
        """What a form calls it."""
        if self.verdict is not Verdict.OVERRIDDEN or self.course is None:
            return self.verdict.value
        marks = ("hold" if self.course.holds else "", "ask" if self.course.asks else "", self.course.locker_id)
        return ":".join(filter(None, (self.course.resolution.lower(), *marks)))


class Preview(NamedTuple):
    option: Option
    vetoes: tuple[Veto, ...] = ()
    refusal: str | None = None  # why it cannot be done at all
    actions: tuple[e.ActionRequested, ...] = ()
    message: e.MessageDrafted | None = None

    @property
    def needs_reason(self) -> bool:
        return self.option.verdict is Verdict.OVERRIDDEN or bool(self.vetoes)

    @property
    def text(self) -> str:
        return (self.message.texts or {}).get(self.message.channel.lower(), "") if self.message else ""


def options(state: Shipment, around: Surroundings, policy: Policy) -> list[Option]:
    """The first is to agree with what was recommended or done."""
    decision, case = state.case and state.case.decision, state.open_case
    if state.open_order is None:
        return []
    agreement = Option(Verdict.ACKNOWLEDGED)
    if decision is None:
        return [agreement]
    if state.blocked and case:
        agreement = Option(Verdict.APPROVED, decision.plan.course)
    others: dict[str, Option] = {}
    for option in map(Option.overriding, _courses(state, decision, around, policy)):
        others.setdefault(option.key, option)
    if case:
        others.pop(Option.overriding(decision.plan.course).key, None)
    return [agreement, *others.values(), *([Option(Verdict.DISMISSED)] if case else [])]


def preview(state: Shipment, around: Surroundings, policy: Policy, option: Option, words: str | None = None) -> Preview:
    """The ruling is really decided, on a copy, so what is shown cannot differ from what is done."""
    turn = Turn(state, around, policy, around.now)
    vetoes = vetoes_on_dismissal(turn) if option.verdict is Verdict.DISMISSED else ()
    if option.course:
        vetoes = change_of_course(turn, option.course, DecidedBy.PERSON).vetoes_overridden
    ruling = Rule(state.shipment_id, "preview", state.revision, option.verdict, option.course, "preview", words)
    try:
        events = decide(state, ruling, around, policy)
    except RefusedError as error:
        return Preview(option, vetoes, str(error))
    actions = tuple(event for event in events if isinstance(event, e.ActionRequested))
    message = next((event for event in events if isinstance(event, e.MessageDrafted)), None)
    return Preview(option, vetoes, None, actions, message)


def _courses(state: Shipment, decision: e.Decided, around: Surroundings, policy: Policy) -> Iterator[Course]:
    """The agents' own come first, so that they keep their steps."""
    facts = decision.facts
    for view in decision.opinion.views:
        unplaced = view.course.resolution is Resolution.REROUTE_TO_LOCKER and not view.course.locker_id
        if view.course.resolution is not Resolution.NOT_APPLICABLE and not unplaced:
            yield view.course
    yield REDELIVER
    yield HOLD
    if decision.plan.silence:
        yield HOLD.but(steps=(Step.HOLD_AT_DEPOT, Step.ASK_CUSTOMER))
    verdicts = consider_lockers(circumstances_of(state, around, around.now), policy)
    eligible = [verdict.locker_id for verdict in verdicts if verdict.eligible][:LOCKERS_OFFERED]
    yield from (Course(resolution=Resolution.REROUTE_TO_LOCKER, locker_id=each) for each in eligible)
    yield Course(resolution=Resolution.REPLACE, steps=(Step.TRACE,) if facts.lost or facts.misdelivered else ())
    yield Course(resolution=Resolution.RETURN_TO_SENDER)
    yield Course(resolution=Resolution.PROCEED, steps=(Step.INSPECT,) if facts.damage is not Damage.NONE else ())
