"""A report's figures and claims, as tables in a terminal."""

from rich import box
from rich.table import Table

from inbox.reports.claims import claims_in
from inbox.reports.measures import EXCEPTIONS, FIRST_ATTEMPT, MEASURES, PARCELS, PER_100, RECOVERED, TIME_TO_SETTLE
from inbox.reports.report import gather, measures_for
from inbox.reports.sheets import title_of
from ledger.core.store import Ledger
from ledger.queries.counts import Split
from ledger.queries.scope import Scope
from parceldesk.console.terminal import console_on, printable
from rules.labels import label

# As many as a terminal has room for. The files have them all.
_IN_BREAKDOWNS = (PARCELS, EXCEPTIONS, PER_100, FIRST_ATTEMPT, RECOVERED, TIME_TO_SETTLE)


def show_figures(ledger: Ledger, scope: Scope) -> None:
    report = gather(ledger, scope)
    currency = ledger.policy.currency_symbol
    console = console_on()
    summary = Table.grid(padding=(0, 2))
    summary.add_column()
    summary.add_column(justify="right")
    for measure in MEASURES:
        summary.add_row(measure.title, measure.shown(report.total, currency))
    console.print(printable(title_of(report)), style="bold")
    console.print(summary)

    for split, breakdown in report.breakdowns.items():
        if not any(breakdown):  # no scan gave a merchant, say
            continue
        measures = [measure for measure in measures_for(split) if measure in _IN_BREAKDOWNS]
        table = _table(split.capitalize())
        for measure in measures:
            table.add_column(measure.title, justify="right")
        for name, counts in breakdown.items():
            shown = label(name) if split is Split.REASON else printable(name)
            table.add_row(shown or "Not given", *(measure.shown(counts, currency) for measure in measures))
        console.print(table)


def show_claims(ledger: Ledger, scope: Scope) -> None:
    claims = claims_in(ledger, scope)
    if not claims:
        console_on().print("No parcel was lost or damaged.")
        return
    table = _table("Parcel", "Reported", "Reason", "Carrier", "Value", "Evidence")
    for claim in claims:
        value = "" if claim.value is None else f"{ledger.policy.currency_symbol}{claim.value:,.2f}"
        cells = (claim.shipment_id, claim.reported_on, label(claim.reason), claim.carrier or "", value)
        table.add_row(*map(printable, cells), printable("\n".join(claim.evidence)))
    console_on().print(table)


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    return table
