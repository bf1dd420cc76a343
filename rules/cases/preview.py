"""What a person may do with a work order, and what a ruling or an instruction would bring about.

Nothing here changes anything.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from playbook.schema import Policy
from playbook.vocabulary import Resolution, Step, Veto
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.decide import decide
from rules.cases.deciding import redirecting_decision
from rules.cases.rulings import vetoes_on_dismissal
from rules.cases.state import Shipment
from rules.cases.update import CaseUpdate
from rules.commands import Context, GiveInstruction, RefusedError, RuleOnWorkOrder
from rules.facts import Damage
from rules.policy.lockers import consider_lockers
from rules.policy.plan import HOLD, REDELIVER, Disposition
from rules.terms import Verdict

LOCKERS_OFFERED = 3

Previewed = RuleOnWorkOrder | GiveInstruction


class Option(NamedTuple):
    verdict: Verdict
    disposition: Disposition | None = None  # None where the ruling sets no course

    @classmethod
    def overriding(cls, disposition: Disposition) -> "Option":
        return cls(Verdict.OVERRIDDEN, disposition)

    @property
    def key(self) -> str:
        """What a form calls it."""
        if self.verdict is not Verdict.OVERRIDDEN or self.disposition is None:
            return self.verdict.value
        marks = (
            "hold" if self.disposition.holds else "",
            "ask" if self.disposition.asks else "",
            self.disposition.locker_id,
        )
        return ":".join(filter(None, (self.disposition.resolution.lower(), *marks)))


class Preview(NamedTuple):
    vetoes: tuple[Veto, ...] = ()
    refusal: str | None = None  # why it cannot be done at all
    objection: str | None = None  # why it cannot be done without a reason
    actions: tuple[e.ActionRequested, ...] = ()
    message: e.MessageDrafted | None = None

    @property
    def text(self) -> str:
        return (self.message.texts or {}).get(self.message.channel.lower(), "") if self.message else ""


def options(state: Shipment, context: Context, policy: Policy) -> list[Option]:
    """The first is to agree with what was recommended or done."""
    decision, case = state.case and state.case.decision, state.open_case
    if state.open_order is None:
        return []
    agreement = Option(Verdict.ACKNOWLEDGED)
    if decision is None:
        return [agreement]
    if state.blocked and case:
        agreement = Option(Verdict.APPROVED, decision.plan.disposition)
    others: dict[str, Option] = {}
    for option in map(Option.overriding, _dispositions(state, decision, context, policy)):
        others.setdefault(option.key, option)
    if case:
        others.pop(Option.overriding(decision.plan.disposition).key, None)
    return [agreement, *others.values(), *([Option(Verdict.DISMISSED)] if case else [])]


def preview(state: Shipment, context: Context, policy: Policy, command: Previewed) -> Preview:
    """The command is really decided, on a copy, so what is shown cannot differ from what is done."""
    update = CaseUpdate(state, context, policy, context.now)
    try:
        events = decide(state, replace(command, reason="any"), context, policy)
    except RefusedError as error:
        return Preview(_vetoes_on(update, command), refusal=str(error))
    overridden = [veto for event in events if isinstance(event, e.Decided) for veto in event.vetoes_overridden]
    actions = tuple(event for event in events if isinstance(event, e.ActionRequested))
    return Preview(
        vetoes=tuple(overridden) or _vetoes_on(update, command),
        objection=_objection_to(update, command),
        actions=actions,
        message=next((event for event in events if isinstance(event, e.MessageDrafted)), None),
    )


def _vetoes_on(update: CaseUpdate, command: Previewed) -> tuple[Veto, ...]:
    """Those that no decision records, as the ruling is refused or sets no course."""
    if not isinstance(command, RuleOnWorkOrder) or command.instruction:
        return ()
    if command.verdict is Verdict.DISMISSED:
        return vetoes_on_dismissal(update)
    if command.disposition and update.state.case:
        return redirecting_decision(update, command.disposition, DecidedBy.PERSON).vetoes_overridden
    return ()


def _objection_to(update: CaseUpdate, command: Previewed) -> str | None:
    try:
        decide(update.state, replace(command, reason=""), update.context, update.house_policy)
    except RefusedError as error:
        return str(error)
    return None


def _dispositions(state: Shipment, decision: e.Decided, context: Context, policy: Policy) -> Iterator[Disposition]:
    """The agents' own come first, so that they keep their steps."""
    facts = decision.facts
    for view in decision.opinion.views:
        unplaced = view.disposition.resolution is Resolution.REROUTE_TO_LOCKER and not view.disposition.locker_id
        if view.disposition.resolution is not Resolution.NOT_APPLICABLE and not unplaced:
            yield view.disposition
    yield REDELIVER
    yield HOLD
    if decision.plan.silence:
        yield HOLD.but(steps=(Step.HOLD_AT_DEPOT, Step.ASK_CUSTOMER))
    update = CaseUpdate(state, context, policy, context.now)
    verdicts = consider_lockers(update.snapshot(), update.policy)
    eligible = [verdict.locker_id for verdict in verdicts if verdict.eligible][:LOCKERS_OFFERED]
    yield from (Disposition(resolution=Resolution.REROUTE_TO_LOCKER, locker_id=each) for each in eligible)
    yield Disposition(resolution=Resolution.REPLACE, steps=(Step.TRACE,) if facts.lost or facts.misdelivered else ())
    yield Disposition(resolution=Resolution.RETURN_TO_SENDER)
    yield Disposition(resolution=Resolution.PROCEED, steps=(Step.INSPECT,) if facts.damage is not Damage.NONE else ())
