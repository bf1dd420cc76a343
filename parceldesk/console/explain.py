"""A shipment's timeline, with the reasons for each decision."""

import json
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.table import Table
from rich.text import Text

from ledger.core.log import Entry
from parceldesk.console.terminal import console_on, printable
from playbook.clauses import clauses
from playbook.schema import Policy
from playbook.vocabulary import Oversight
from rules.advice import Move
from rules.cases.state import Shipment
from rules.events import AdviceIgnored, Decided
from rules.timeline import disposition_in_words, facts_in_words, referrals_in_words, tell, words


def show_history(state: Shipment, history: Sequence[Entry], policy: Policy) -> None:
    progress, zone, texts = state.tracking.progress, policy.calendar.timezone, clauses(policy)
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, style="dim")
    table.add_column(overflow="fold")
    for _, _, event in history:
        headline, quote = tell(event)
        story = Text(printable(headline), "bold" if isinstance(event, Decided) else "")
        table.add_row(f"{event.at.astimezone(zone):%Y-%m-%d %H:%M}", story)
        if quote:
            table.add_row("", Text(f'  "{printable(" ".join(quote.split()))}"', "italic"))
        for reason in _reasons(event, texts, policy) if isinstance(event, Decided) else ():
            table.add_row("", f"  {printable(reason)}")
        for move in event.trajectory if isinstance(event, AdviceIgnored) else ():
            table.add_row("", f"  {printable(_move_in_words(move))}")
    console = console_on()
    heading = f"{state.shipment_id}: {progress.status or 'no scans'}; attempts: {progress.attempts}; times in {zone}"
    console.print(Text(printable(heading), "bold"), table)


def _reasons(decision: Decided, texts: dict[str, str], policy: Policy) -> Iterator[str]:
    plan, parcel = decision.plan, decision.snapshot
    yield f"Facts: {', '.join(facts_in_words(decision.facts)) or 'none'}"
    for rival in decision.exception.reading.rivals if decision.exception else ():
        yield f"Or, with a chance of {rival.chance:.2f}: {', '.join(facts_in_words(rival.facts)) or 'nothing'}"
    yield f"Tier {parcel.tier}, history {parcel.history}, package {parcel.package}, attempts {parcel.attempts}"
    yield from (f"{clause}: {texts.get(clause, 'not in the present policy')}" for clause in plan.clauses)
    yield from (f"Locker {verdict.locker_id}: {verdict.reason}" for verdict in plan.lockers)
    if plan.referrals:
        part = "is told" if plan.person is Oversight.TOLD else words(plan.person)
        yield f"A person {part}: {referrals_in_words(plan.referrals)}"
    yield from (f"Veto overridden: {words(veto)}" for veto in decision.vetoes_overridden)
    yield from (
        f"The {words(view.agent)}'s view: {disposition_in_words(view.disposition)}" for view in decision.opinion.views
    )
    reasoning = json.loads((decision.texts or {}).get("reasoning", "[]"))
    for move, why in zip_longest(decision.trajectory, reasoning):
        yield _move_in_words(move)
        if why:
            yield f'  "{why}"'
    changed = "" if decision.policy_version == policy.fingerprint else "; the texts above are the present policy's"
    yield f"Policy {decision.policy_version}{changed}"


def _move_in_words(move: Move) -> str:
    findings = ", ".join(f"{name}={json.dumps(value)}" for name, value in move.findings.items())
    told = f"Step {words(move.step)}: {words(move.verdict)}" + (f" ({findings})" if findings else "")
    if move.model is None:
        return told
    tokens = f"about {move.tokens}" if move.tokens_guessed else f"{move.tokens_in}+{move.tokens_out}"
    spent = "no call of its own" if move.shared else f"{tokens} tokens, cost {move.cost:.6f}, {move.seconds:.2f} s"
    return f"{told} [{move.model}, prompt {move.prompt_version}, {spent}]"
