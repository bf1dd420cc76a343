"""Rejected input, for a person or for a program."""

from collections import Counter
from collections.abc import Mapping, Sequence

from pydantic_core import to_json
from rich import box
from rich.table import Column, Table

from ledger.core.rejections import StoredRejection
from ledger.core.retrying import Retried, in_words
from parceldesk.console.grouped_rejections import GROUPS_SHOWN
from parceldesk.console.terminal import console_on, printable


def show_rejections(stored: Sequence[StoredRejection]) -> None:
    table = Table(Column("Id", no_wrap=True), "When (UTC)", "Where", "Cause", box=box.SIMPLE_HEAD)
    for each in stored:
        where = printable(f"{each.source}, {each.place}")
        table.add_row(each.rejection_id, f"{each.recorded_at:%Y-%m-%d %H:%M}", where, printable(each.cause))
    console_on().print(table if stored else "Nothing is rejected.")


def write_rejections(stored: Sequence[StoredRejection]) -> None:
    for each in stored:
        print(to_json(each._asdict(), ensure_ascii=True).decode())


def show_retried(results: Mapping[str, Retried]) -> None:
    remaining = Counter(result.cause for result in results.values() if result.cause)
    print(in_words(results))
    for cause, count in remaining.most_common(GROUPS_SHOWN):
        print(f"{count:>7,}  {printable(cause)}")
