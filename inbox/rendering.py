"""The templates, with the words and addresses that they use."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from inbox import wording
from inbox.reports import charts, sheets
from inbox.reports.measures import MEASURES
from inbox.reports.report import measures_for
from ledger.core.store import Ledger
from playbook.clauses import each_clause
from playbook.schema import Policy
from rules import timeline
from rules.cases.giving_reasons import unread_exception
from rules.instructions import MAX_TEXT_LENGTH
from rules.labels import label, without_codes
from rules.messages.compose import MAX_EMAIL_LENGTH
from rules.messages.sms import segments
from rules.notices.state import is_notice_id
from rules.work_orders.working import MAX_COMMENT_LENGTH

STATIC = Path(__file__).with_name("static")


def url(path: str, **query: object) -> str:
    """Empty values are left out."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def shipment_url(shipment_id: str, queue: str = "") -> str:
    """The id goes in the query, since it can be any text: a browser would rewrite `a/../b` in a path."""
    return url("/shipment", id=shipment_id, queue=queue)


def templates_for(ledger: Ledger) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= _words(ledger) | _report_filters(ledger.policy.currency_symbol)
    templates.tests["desk"] = is_notice_id
    templates.tests["unread"] = unread_exception
    templates.globals |= _globals(ledger.policy)
    return templates


def _words(ledger: Ledger) -> dict[str, Callable[..., Any]]:
    policy = ledger.policy
    return {
        "label": label,
        "agent": wording.agent_name,
        "disposition": timeline.disposition_title,
        "course": wording.course,
        "steps": timeline.further_steps,
        "action": partial(timeline.action_in_words, currency=policy.currency_symbol),
        "answer": timeline.answer_in_words,
        "decider": timeline.decider,
        "facts": timeline.facts_in_words,
        "span": wording.span,
        "time_left": wording.time_left,
        "moment": lambda at: wording.moment(at, policy.calendar.timezone, ledger.clock()),
        "day": sheets.day_in_words,
        "weekday": timeline.day_in_words,
        "share": wording.share,
        "counted": wording.counted,
        "number": "{:,}".format,
        "money": partial(wording.money, currency=policy.currency_symbol),
        "language": wording.language_name,
        "cost": wording.cost,
        "subject": wording.subject,
        "segments": segments,
    }


def _report_filters(currency: str) -> dict[str, Callable[..., Any]]:
    return {
        "shown": lambda measure, counts: measure.shown(counts, currency),
        "worded": lambda measure, value: measure.in_words(value, currency),
        "plots": charts.plots_of,
        "reasons": charts.reasons_of,
        "endings": charts.endings_of,
        "title_of": sheets.title_of,
    }


def _globals(policy: Policy) -> dict[str, Any]:
    return {
        "url": url,
        "shipment_url": shipment_url,
        "policy": policy,
        "clauses": {clause: without_codes(text) for clause, text in each_clause(policy)},
        "citations": {policy.situations[name].clause: cited for name, cited in policy.citations.items()},
        "limits": {"comment": MAX_COMMENT_LENGTH, "message": MAX_EMAIL_LENGTH, "text": MAX_TEXT_LENGTH},
        "measures": {measure.name: measure for measure in MEASURES},
        "measures_for": measures_for,
        "assets": _assets_version(),
    }


def _assets_version() -> str:
    """Part of each asset's address, so that browsers can keep them for good."""
    return sha256(b"".join(path.read_bytes() for path in sorted(STATIC.glob("*.*")))).hexdigest()[:10]
