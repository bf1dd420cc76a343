"""Open a desk: its ledger, intake and agents. `jobs/roster.py` adds the jobs, and `web.py` the routes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from threading import Event

from ledger.core.database import Database, StoreError, StoreUnavailableError
from ledger.core.intake import Intake
from ledger.core.metadata import Mode
from ledger.core.store import Clock, Ledger, wall_clock
from parceldesk.console.upgrading import upgrading
from parceldesk.jobs.advising import advising_lane
from parceldesk.jobs.lanes import Lane
from parceldesk.settings import DEFAULT_DB, Settings
from playbook.schema import Policy
from rules.normalise import Normaliser

_WATCH_SECONDS = 1


@dataclass
class Runtime:
    settings: Settings
    ledger: Ledger
    mode: Mode

    @property
    def policy(self) -> Policy:
        return self.ledger.policy

    @cached_property
    def intake(self) -> Intake:
        return Intake(self.ledger, Normaliser(self.policy, self.settings.date_order), self.mode)

    @cached_property
    def advising(self) -> Lane:
        return advising_lane(self.ledger, self.settings)

    def watch_mode(self, until: Event) -> None:
        """Waits, and raises if another process stamps the database the other way meanwhile."""
        while not until.wait(_WATCH_SECONDS):
            with suppress(StoreUnavailableError):
                self.ledger.check_mode()


@contextmanager
def open_runtime(
    settings: Settings, mode: Mode | None = None, create: bool = True, clock: Clock = wall_clock
) -> Iterator[Runtime]:
    """With no mode, the database's own is taken: for commands that read it, or add no scans of their own."""
    policy = settings.policy
    with closing(Database(settings.db or DEFAULT_DB)) as database:
        if not create and not database.exists:
            raise StoreError(f"There is no database at {database}. Name one with --db or PARCELDESK_DB.")
        ledger = Ledger(database, policy, clock, mode, upgrading)
        ledger.check_mode()
        yield Runtime(settings, ledger, mode or ledger.mode or Mode.REHEARSAL)
