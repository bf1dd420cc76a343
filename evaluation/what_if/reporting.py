"""A what-if as a report."""

from collections import Counter
from collections.abc import Callable

from evaluation.reports.report import BarChart, Cell, Figure, Notes, Number, Report, Section, Table
from evaluation.what_if.replay import Change, Gist, Total, WhatIf
from playbook.schema import Policy

CHANGES_SHOWN = 50

_TOTALS = {
    "work_orders": "Work orders",
    "blocking_work_orders": "Work orders that block",
    "replacements": "Replacements",
    "replacements_recommended": "Replacements left to a person",
    "credits": "Credits",
    "credit_amount": "Amount credited",
}
_ASPECTS: dict[str, Callable[[Gist], str]] = {
    "Resolution": lambda gist: gist.resolution,
    "Person": lambda gist: gist.person.replace("_", " "),
    "Steps": lambda gist: ", ".join(gist.steps).replace("_", " ").lower() or "none",
    "Locker": lambda gist: gist.locker_id or "none",
    "Priority": lambda gist: gist.priority,
    "Credit": lambda gist: f"{gist.credit:g}",
    "Date": lambda gist: str(gist.by or "none"),
    "With no answer": lambda gist: (
        f"{gist.silence.then or 'a person decides'} after {gist.silence.hours:g} h" if gist.silence else "none"
    ),
}
_LIMITS = [
    "Each decision is made again alone, on its recorded facts, history count and lockers. What it would have "
    "changed for later scans is not followed.",
    "Triage is not replayed, so a change to duplicates, the gap between attempts, status codes or the history "
    "window shows nothing here. Nor does a change to messages or to work orders' deadlines.",
]


def what_if_report(result: WhatIf, policy: Policy) -> Report:
    since = f" since {result.since}" if result.since else ""
    recorded = f" They were made under {' and '.join(result.recorded_under)}." if result.recorded_under else ""
    totals, changed = result.totals, f"of {result.replayed:,}"
    return Report(
        title="What if",
        subtitle=f"The stored decisions{since}, under policy {result.policy_version}.{recorded}",
        figures=[
            Figure("Decisions that change", f"{result.changed:,}", changed, "warn" if result.changed else "good"),
            _figure("Work orders", totals["work_orders"]),
            _figure("Replacements", totals["replacements"]),
            _figure("Amount credited", totals["credit_amount"], policy.currency_symbol),
        ],
        sections=[_totals(result, policy), *_kinds(result.changes), _changes(result.changes, policy), _limits(result)],
    )


def _figure(label: str, total: Total, symbol: str = "") -> Figure:
    before, after, change = _spelled(total, symbol)
    return Figure(label, change, f"from {before} to {after}")


def _spelled(total: Total, symbol: str) -> list[Number]:
    sign = "-" if total.change < 0 else "+" * bool(total.change)
    amounts = (("", total.before), ("", total.after), (sign, abs(total.change)))
    return [Number(f"{sign}{symbol}{amount:,.2f}".removesuffix(".00")) for sign, amount in amounts]


def _totals(result: WhatIf, policy: Policy) -> Table:
    rows = [
        [_TOTALS[name], *_spelled(total, policy.currency_symbol * (name == "credit_amount"))]
        for name, total in result.totals.items()
    ]
    return Table("Totals", ["Of", "As recorded", "What if", "Change"], rows)


def _kinds(changes: list[Change]) -> list[Section]:
    kinds = Counter(aspect for change in changes for aspect in _differences(change))
    moves = Counter((change.before.resolution, change.after.resolution) for change in changes)
    rows: list[list[Cell]] = [[was, now, count] for (was, now), count in moves.most_common() if was is not now]
    return [
        *([BarChart("Decisions by what changes", dict(kinds.most_common()), ",")] if kinds else []),
        *([Table("Resolutions that change", ["As recorded", "What if", "Decisions"], rows)] if rows else []),
    ]


def _changes(changes: list[Change], policy: Policy) -> Table:
    gravest = sorted(changes, key=lambda change: [aspect not in _differences(change) for aspect in _ASPECTS])
    rows: list[list[Cell]] = [
        [
            change.shipment_id,
            f"{change.at.astimezone(policy.calendar.timezone):%Y-%m-%d %H:%M}",
            "\n".join(f"{aspect}: {change}" for aspect, change in _differences(change).items()),
            " ".join(change.clauses),
        ]
        for change in gravest[:CHANGES_SHOWN]
    ]
    note = f"These are {len(rows)} of {len(changes):,}. --format json gives them all." * (len(changes) > len(rows))
    return Table("Decisions that change", ["Shipment", "When", "Change", "Clauses"], rows, note, "None changes.")


def _differences(change: Change) -> dict[str, str]:
    sides = {aspect: (say(change.before), say(change.after)) for aspect, say in _ASPECTS.items()}
    return {aspect: f"{before} → {after}" for aspect, (before, after) in sides.items() if before != after}


def _limits(result: WhatIf) -> Notes:
    others = f"Decisions by people, customers and deadlines are left out: {result.not_replayed:,} here."
    return Notes("Not replayed", [*_LIMITS, others])
