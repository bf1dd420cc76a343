"""Records as JSON Lines, as CSV, or as a table of what needs attention."""

from collections.abc import Iterable
from heapq import nsmallest
from itertools import count
from typing import TextIO

from pydantic_core import to_json
from rich import box
from rich.table import Table
from rich.text import Text

from ledger.queries.records import COLUMNS, Record
from parceldesk.cli.options import RecordFormat
from parceldesk.console.terminal import console_on, printable
from playbook.vocabulary import Outcome
from streams.files.export import write_csv

TABLE_ROWS = 200

_PRIORITY_STYLES = {"P1": "bold red", "P2": "yellow"}


def write_records(records: Iterable[Record], output: RecordFormat, out: TextIO) -> None:
    match output:
        case RecordFormat.JSONL:
            out.writelines(f"{to_json(record, ensure_ascii=True).decode()}\n" for record in records)
        case RecordFormat.CSV:
            write_csv(records, COLUMNS, out)
        case RecordFormat.TABLE:
            _show_exceptions(records, out)
    out.flush()


def _show_exceptions(records: Iterable[Record], out: TextIO) -> None:
    """The most urgent are kept and shown last, next to the prompt."""
    seen = count()
    exceptions = (record for record in records if record["outcome"] is Outcome.EXCEPTION and next(seen) >= 0)
    urgent = nsmallest(TABLE_ROWS, exceptions, key=lambda each: (each["work_order"] != "blocking", each["priority"]))
    if not urgent:
        return
    console, total = console_on(out), next(seen)
    for title, blocking in (("Decided", False), ("A person decides", True)):
        if rows := [record for record in urgent if (record["work_order"] == "blocking") is blocking]:
            console.print(_table(title, rows, blocking))
    if total > len(urgent):
        console.print(f"These are the {len(urgent)} most urgent of {total:,}. `parceldesk export` gives them all.")


def _table(title: str, records: list[Record], blocking: bool) -> Table:
    table = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Parcel", overflow="fold")
    table.add_column("Why", overflow="fold")
    table.add_column("Recommended" if blocking else "What to do", no_wrap=True)
    table.add_column("A person, because" if blocking else "Tell the customer", overflow="fold", max_width=90)
    for record in records:
        parcel = Text.assemble((record["priority"], _PRIORITY_STYLES.get(record["priority"], "")), " ")
        last = _words(record["triggers"]) if blocking else _message(record)
        table.add_row(parcel + printable(record["shipment_id"]), _why(record, blocking), _what_to_do(record), last)
    return table


def _words(names: Iterable[str]) -> str:
    return ", ".join(names).replace("_", " ").lower()


def _why(record: Record, blocking: bool) -> Text:
    why = Text.assemble(_words([record["reason"]]), (f" ({' '.join(record['clauses'])})", "dim"))
    if record["work_order"] and not blocking:
        why.append(f"\ntold: {_words(record['triggers'])}" if record["escalated"] else "\nfollow up", "yellow")
    return why


def _what_to_do(record: Record) -> Text:
    details = [printable(record["locker_id"])] if record["locker_id"] else []
    details += [_words([step]) for step in record["steps"]]
    return Text.assemble((record["resolution"], "bold"), *(f"\n{detail}" for detail in details))


def _message(record: Record) -> Text:
    if not record["message"]:
        return Text("nothing", "dim")
    return Text.assemble((f"{record['channel']}  ", "dim"), printable(" ".join(record["message"].split())))
