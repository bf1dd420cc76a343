"""What every page works with."""

from dataclasses import dataclass
from functools import cached_property

from jinja2 import Environment

from inbox.logins import Logins
from inbox.rendering import templates_for
from inbox.reports.page import FileWriter
from ledger.core.intake import Intake
from ledger.core.metadata import Mode
from ledger.core.store import Ledger


@dataclass
class Site:
    ledger: Ledger
    intake: Intake
    logins: Logins
    write_report: FileWriter
    public_url: str | None = None

    @cached_property
    def templates(self) -> Environment:
        templates = templates_for(self.ledger)
        templates.globals["rehearsal"] = self.intake.mode is Mode.REHEARSAL
        templates.globals["has_public_url"] = bool(self.public_url)
        return templates
