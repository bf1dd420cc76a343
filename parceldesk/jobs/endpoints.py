"""Post jobs to webhooks. One that is down is one notice, and its jobs wait for it without using up their tries."""

import logging
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from functools import partial

from ledger.core.jobs import Claim
from ledger.core.store import Ledger
from ledger.messaging import outbox
from ledger.messaging.switches import set_switch
from ledger.queries.reference import switches_on
from notifications.webhook.poster import Answer
from parceldesk.jobs.breaker import Breaker
from parceldesk.jobs.call_limit import WHILE_STALLED, CallLimit, StalledError
from parceldesk.jobs.handovers import pause
from parceldesk.jobs.lanes import UNHURRIED_SECONDS, Failed, Lane, Later, Result, through_outages
from parceldesk.providers import WebhookProvider
from rules.cases.react import JobKind
from rules.commands import CloseNotice, Command, ReferToPerson
from rules.messages.last_look import WHILE_PAUSED
from rules.policy.escalation import WEBHOOK_DOWN
from rules.terms import DESK

NOTICE_AFTER = timedelta(minutes=2)
_CALLS = 4  # to one webhook at a time
_MOST_THREADS = 32

log = logging.getLogger(__name__)


class Endpoints:
    """The webhooks of one kind."""

    def __init__(self, ledger: Ledger, providers: Mapping[str | None, WebhookProvider]) -> None:
        self._ledger = ledger
        self._by_merchant = {merchant_id: Endpoint(ledger, each) for merchant_id, each in providers.items()}

    def __len__(self) -> int:
        return len(self._by_merchant)

    def serving(self, merchant_id: str | None) -> "Endpoint | None":
        """The merchant's own, or else the desk's. Never another merchant's."""
        return self._by_merchant.get(merchant_id) or self._by_merchant.get(None)

    def lane(
        self,
        kind: JobKind,
        work: Callable[[Sequence[Claim]], Sequence[Result]],
        give_up: Callable[[Claim], Sequence[Command]],
    ) -> Lane:
        if not self:  # nothing is posted, so no job needs a transaction of its own
            return Lane(kind, work, batch=500, gather_seconds=UNHURRIED_SECONDS, give_up=give_up, is_open=self._is_open)
        threads = min(_CALLS * len(self), _MOST_THREADS)
        return Lane(kind, work, concurrency=threads, give_up=give_up, is_open=self._is_open)

    def _is_open(self) -> bool:
        now = self._ledger.clock()
        if None in self._by_merchant and all(each.breaker.resting_until(now) for each in self._by_merchant.values()):
            return False
        with self._ledger.reading() as connection:
            return not outbox.is_held_back(connection, now)


class Endpoint:
    def __init__(self, ledger: Ledger, provider: WebhookProvider) -> None:
        self.breaker = Breaker()
        self._ledger = ledger
        self._provider = provider
        self._limit = CallLimit(_CALLS)
        self._pause_switch = outbox.PAUSED + provider.name
        self._down_switch = outbox.DOWN + provider.name

    def post(self, claim: Claim, key: str, payload: Mapping[str, object]) -> Answer | Later | Failed:
        """An answer is given back only if it accepts or refuses."""
        try:
            with self._limit.turn():
                return self._post(claim, key, payload)
        except StalledError:
            return Later(claim, self._ledger.clock() + WHILE_STALLED)

    def _post(self, claim: Claim, key: str, payload: Mapping[str, object]) -> Answer | Later | Failed:
        now = self._ledger.clock()
        with self._ledger.reading() as connection:
            if outbox.is_held_back(connection, now):  # the lane may have been shut since it last looked
                return Later(claim, claim.due_at)
            switches = switches_on(connection, [self._pause_switch, self._down_switch])
        if self._pause_switch in switches:
            return Later(claim, now + WHILE_PAUSED)
        if until := self.breaker.admit(now, has_failed_before=claim.attempts > 1):
            return Later(claim, until)

        answer = self._provider.poster.post(key, payload)
        is_known_down = self._down_switch in switches
        if answer.accepted or answer.refused:
            self.breaker.note_answer()
            if is_known_down:
                through_outages(self._report_back)
            return answer
        if answer.is_gone:
            through_outages(self._pause)
            return Later(claim, now + WHILE_PAUSED)
        return self._after_failure(claim, answer, is_known_down)

    def _after_failure(self, claim: Claim, answer: Answer, is_known_down: bool) -> Later | Failed:
        now = self._ledger.clock()
        said = f"answered {answer.status}" if answer.status else "gave no answer"
        log.warning("%s %s to a post about %s", self._provider.label, said, claim.shipment_id)
        self.breaker.note_failure(now, answer.retry_after)
        if not is_known_down and self.breaker.down_for(now) >= NOTICE_AFTER:
            through_outages(partial(self._report_down, said))
        if answer.in_doubt:
            claim = claim._replace(in_doubt=True)
        # A first try always counts, since that is how the breaker knows a post that has failed before.
        if self.breaker.is_down and claim.attempts > 1:
            return Later(claim, self.breaker.resting_until(now, has_failed_before=True) or now)
        return Failed(claim, now + (answer.retry_after or timedelta()))

    def _pause(self) -> None:
        with self._ledger.transaction() as transaction:
            pause(transaction, self._provider, "its webhook answered 410, which asks for no more posts")

    def _report_down(self, said: str) -> None:
        note = f"{self._provider.label} is down: it last {said}. What is still current will go when it is back."
        with self._ledger.transaction() as transaction:
            if set_switch(transaction, self._down_switch, True, f"it last {said}"):
                transaction.apply([ReferToPerson(DESK + self._provider.name, WEBHOOK_DOWN, note)])

    def _report_back(self) -> None:
        with self._ledger.transaction() as transaction:
            if set_switch(transaction, self._down_switch, False, "it is answering again"):
                transaction.apply([CloseNotice(DESK + self._provider.name)])
