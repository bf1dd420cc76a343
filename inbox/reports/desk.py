"""How the desk itself is doing. These figures are of every merchant, so they are in no filtered report."""

from collections import Counter
from typing import NamedTuple

from inbox.reports.charts import Bar
from ledger.core.store import Ledger
from ledger.queries import figures
from ledger.queries.figures import Backlog, Referred, Timing
from ledger.queries.scope import Scope
from ledger.queries.spending import WARNING_RATE, AgentFigures, agent_figures
from playbook.vocabulary import Outcome
from rules.labels import label
from rules.terms import MessageStatus

_WAITS = {300: "Up to 5 min", 900: "5 to 15 min", 1800: "15 to 30 min", 3600: "30 to 60 min", 14400: "1 to 4 h"}
_TROUBLE = (MessageStatus.FAILED, MessageStatus.UNKNOWN)


class DeskFigures(NamedTuple):
    cases: Referred
    automatic: Timing
    people: Timing
    backlog: list[Backlog]
    agents: list[AgentFigures]
    scans: Counter[str]  # by outcome
    messages: list[Bar]
    warning_rate: float = WARNING_RATE

    def funnel(self, exceptions: int) -> list[Bar]:
        return [
            Bar("Scans", self.scans.total()),
            Bar("Not duplicates", self.scans.total() - self.scans[Outcome.DUPLICATE]),
            Bar("Reporting trouble", self.scans[Outcome.EXCEPTION]),
            Bar("Cases", exceptions),
            Bar("Shown to a person", self.cases.seen),
            Bar("Needed a decision", self.cases.blocked),
        ]

    @property
    def waits(self) -> list[Bar]:
        names = [*_WAITS.values(), "Over 4 h"]
        return [Bar(name, count) for name, count in zip(names, self.people.spread, strict=True)]

    @property
    def open_orders(self) -> list[Bar]:
        late = [Bar(f"{each.priority}, overdue", each.overdue, "bad") for each in self.backlog]
        in_time = [Bar(f"{each.priority}, in time", each.orders - each.overdue) for each in self.backlog]
        return [bar for bar in late + in_time if bar.size]


def desk_figures(ledger: Ledger, scope: Scope) -> DeskFigures:
    """From the scope's first day until now."""
    since, _ = scope.instants(ledger.policy.calendar.timezone)
    with ledger.reading() as connection:
        return DeskFigures(
            cases=figures.referred_cases(connection, scope),
            automatic=figures.automatic_timing(connection, since),
            people=figures.human_timing(connection, since, list(_WAITS)),
            backlog=figures.backlog(connection, ledger.clock()),
            agents=agent_figures(connection, since),
            scans=figures.scan_outcomes(connection, scope),
            messages=_messages(figures.message_outcomes(connection, since)),
        )


def _messages(outcomes: Counter[tuple[str, str]]) -> list[Bar]:
    return [
        Bar(f"{label(channel)}, {label(status).lower()}", count, "bad" if status in _TROUBLE else "")
        for (status, channel), count in outcomes.most_common()
    ]
