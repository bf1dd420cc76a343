"""How the desk is doing."""

from collections import Counter
from collections.abc import Callable
from datetime import date, datetime, timedelta
from http import HTTPStatus
from typing import NamedTuple

from fastapi import Response

from inbox.pages.routing import page_router
from inbox.visits import Operator, PageError
from ledger.queries import figures
from ledger.queries.figures import Backlog, CaseCounts
from ledger.queries.spending import WARNING_RATE, agent_figures
from playbook.vocabulary import Outcome
from rules.labels import label
from rules.terms import Ending, MessageStatus

PERIODS = {1: "Day", 7: "7 days", 30: "30 days", 90: "90 days"}
BARS_SHOWN = 8

_WAITS = {300: "Up to 5 min", 900: "5 to 15 min", 1800: "15 to 30 min", 3600: "30 to 60 min", 14400: "1 to 4 h"}
_ENDINGS = {
    Ending.DELIVERED: "Delivered",
    Ending.REPLACED: "Replaced",
    Ending.RETURNED: "Returned",
    Ending.DISMISSED: "No exception after all",
    None: "Still open",
}
_TROUBLE = (MessageStatus.FAILED, MessageStatus.UNKNOWN)

router = page_router()


class Bar(NamedTuple):
    name: str
    size: int
    tone: str = ""


@router.get("/dashboard")
def dashboard(visit: Operator, days: int = 7) -> Response:
    if days not in PERIODS:
        raise PageError(HTTPStatus.BAD_REQUEST, f"A period is {', '.join(map(str, PERIODS))} days.")
    now = visit.site.ledger.clock()
    with visit.site.ledger.reading() as connection:
        since = figures.period_start(connection, days, now)
        scans, cases = figures.scans(connection, since), figures.case_counts(connection, since)
        people = figures.human_timing(connection, since, list(_WAITS))
        backlog = figures.backlog(connection, now)
        measured = {
            "automatic": figures.automatic_timing(connection, since),
            "messages": _messages(figures.message_outcomes(connection, since)),
            "agents": agent_figures(connection, since),
        }
    charts = {
        "funnel": _funnel(scans, cases),
        "daily": _daily(scans, since, days),
        "causes": _commonest(cases.by_situation, lambda name: label(name) or "Not decided"),
        "carriers": _commonest(cases.by_carrier, lambda name: name or "Not given"),
        "endings": [Bar(name, cases.by_ending[ending], "" if ending else "quiet") for ending, name in _ENDINGS.items()],
        "open_orders": _open_orders(backlog),
        "waits": [Bar(*each) for each in zip([*_WAITS.values(), "Over 4 h"], people.spread, strict=True)],
    }
    period = {"days": days, "periods": PERIODS, "since": since, "warning_rate": WARNING_RATE}
    return visit.page(
        "dashboard.html", HTTPStatus.OK, cases=cases, people=people, backlog=backlog, **period, **measured, **charts
    )


def _funnel(scans: Counter[tuple[date, str]], cases: CaseCounts) -> list[Bar]:
    outcomes: Counter[str] = Counter()
    for (_, outcome), count in scans.items():
        outcomes[outcome] += count
    return [
        Bar("Scans", outcomes.total()),
        Bar("Not duplicates", outcomes.total() - outcomes[Outcome.DUPLICATE]),
        Bar("Exceptions", outcomes[Outcome.EXCEPTION]),
        Bar("Cases", cases.total),
        Bar("Shown to a person", cases.seen_by_a_person),
        Bar("Needed a decision", cases.blocked),
    ]


def _daily(scans: Counter[tuple[date, str]], since: datetime, days: int) -> list[Bar]:
    each_day = (since.date() + timedelta(days=offset) for offset in range(days))
    return [Bar(f"{day:%b} {day.day}", scans[day, Outcome.EXCEPTION]) for day in each_day]


def _commonest(counts: Counter[str | None], name_of: Callable[[str | None], str]) -> list[Bar]:
    ranked = [Bar(name_of(key), count) for key, count in counts.most_common()]
    if len(ranked) <= BARS_SHOWN:
        return ranked
    rest = ranked[BARS_SHOWN - 1 :]
    return [*ranked[: BARS_SHOWN - 1], Bar(f"{len(rest)} others", sum(bar.size for bar in rest), "quiet")]


def _open_orders(backlog: list[Backlog]) -> list[Bar]:
    late = [Bar(f"{each.priority}, overdue", each.overdue, "bad") for each in backlog]
    in_time = [Bar(f"{each.priority}, in time", each.orders - each.overdue) for each in backlog]
    return [bar for bar in late + in_time if bar.size]


def _messages(outcomes: Counter[tuple[str, str]]) -> list[Bar]:
    return [
        Bar(f"{label(channel)}, {label(status).lower()}", count, "bad" if status in _TROUBLE else "")
        for (status, channel), count in outcomes.most_common()
    ]
