"""What every page works with, and how one is rendered."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from inbox import wording
from inbox.logins import Logins
from ledger.core.intake import Intake
from ledger.core.metadata import Mode
from ledger.core.store import Ledger
from playbook.clauses import each_clause
from rules import timeline
from rules.labels import label, without_codes
from rules.messages.compose import MAX_EMAIL_LENGTH
from rules.messages.sms import segments
from rules.terms import DESK
from rules.work_orders.working import MAX_COMMENT_LENGTH

STATIC = Path(__file__).with_name("static")


def url(path: str, **query: object) -> str:
    """Empty values are left out."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def shipment_url(shipment_id: str, queue: str = "") -> str:
    """The id goes in the query, since it can be any text: a browser would rewrite `a/../b` in a path."""
    return url("/shipment", id=shipment_id, queue=queue)


@dataclass
class Site:
    ledger: Ledger
    intake: Intake
    logins: Logins
    public_url: str | None = None

    @cached_property
    def templates(self) -> Environment:
        templates = Environment(
            loader=FileSystemLoader(Path(__file__).with_name("templates")),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        templates.filters |= self._filters()
        templates.tests["desk"] = lambda shipment_id: shipment_id.startswith(DESK)
        templates.globals |= self._globals()
        return templates

    def _filters(self) -> dict[str, Callable[..., Any]]:
        policy = self.ledger.policy
        return {
            "label": label,
            "agent": wording.agent_name,
            "disposition": timeline.disposition_title,
            "steps": timeline.further_steps,
            "action": partial(timeline.action_in_words, currency=policy.currency_symbol),
            "span": wording.span,
            "time_left": wording.time_left,
            "moment": lambda at: wording.moment(at, policy.calendar.timezone, self.ledger.clock()),
            "share": wording.share,
            "counted": wording.counted,
            "number": "{:,}".format,
            "cost": wording.cost,
            "decider": timeline.decider,
            "subject": wording.subject,
            "segments": segments,
            "answer": timeline.answer_in_words,
            "facts": timeline.facts_in_words,
        }

    def _globals(self) -> dict[str, Any]:
        policy = self.ledger.policy
        return {
            "url": url,
            "shipment_url": shipment_url,
            "policy": policy,
            "clauses": {clause: without_codes(text) for clause, text in each_clause(policy)},
            "citations": {policy.situations[name].clause: cited for name, cited in policy.citations.items()},
            "rehearsal": self.intake.mode is Mode.REHEARSAL,
            "limits": {"comment": MAX_COMMENT_LENGTH, "message": MAX_EMAIL_LENGTH},
            "assets": _assets_version(),
        }


def _assets_version() -> str:
    """Part of each asset's address, so that browsers can keep them for good."""
    return sha256(b"".join(path.read_bytes() for path in sorted(STATIC.glob("*.*")))).hexdigest()[:10]
