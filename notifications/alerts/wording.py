"""One alert for any number of work orders. It has ids and reasons, and nothing about a person."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from playbook.vocabulary import Priority
from rules.timeline import words

MAX_LISTED = 10

_SLACK_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "'"})


class Urgent(NamedTuple):
    shipment_id: str
    priority: Priority
    blocking: bool
    overdue: bool
    triggers: tuple[str, ...]


def headline(orders: Sequence[Urgent]) -> str:
    """Only counts, so it is safe in a mail header."""
    counts = Counter(label for order in orders for label in _labels(order))
    kinds = ", ".join(f"{counts[label]:,} {label}" for label in ("P1", "blocking", "overdue") if counts[label])
    subject = "1 work order needs" if len(orders) == 1 else f"{len(orders):,} work orders need"
    return f"Parceldesk: {subject} attention ({kinds})"


def for_slack(orders: Sequence[Urgent], inbox_url: str | None) -> str:
    link = [f"<{inbox_url.translate(_SLACK_ESCAPES)}|Open the inbox>"] if inbox_url else []
    return "\n".join([headline(orders), *_lines(orders, _as_code), *link])


def for_email(orders: Sequence[Urgent], inbox_url: str | None) -> str:
    link = ["", f"Open the inbox: {inbox_url}"] if inbox_url else []
    return "\n".join([headline(orders), "", *_lines(orders, _one_line), *link])


def _lines(orders: Sequence[Urgent], spell: Callable[[str], str]) -> list[str]:
    listed = sorted(orders, key=lambda order: (order.priority, not order.overdue, not order.blocking))[:MAX_LISTED]
    more = [f"and {len(orders) - len(listed):,} more"] if len(orders) > len(listed) else []
    return [*(_line(order, spell) for order in listed), *more]


def _line(order: Urgent, spell: Callable[[str], str]) -> str:
    labels = ", ".join(dict.fromkeys([order.priority, *_labels(order)]))
    return f"- {spell(order.shipment_id)} ({labels}): {spell(', '.join(map(words, order.triggers)))}"


def _labels(order: Urgent) -> list[str]:
    applies = {"P1": order.priority is Priority.P1, "blocking": order.blocking, "overdue": order.overdue}
    return [label for label, is_so in applies.items() if is_so]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _as_code(text: str) -> str:
    """Escaping stops links and mentions, and a code span stops bold, emoji and the rest."""
    return f"`{_one_line(text).translate(_SLACK_ESCAPES)}`"
