"""A lane is one kind of job with its handler. This is how a handler's results are committed."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from ledger.core import jobs
from ledger.core.database import StoreUnavailableError
from ledger.core.jobs import Claim
from ledger.core.store import Ledger
from ledger.core.transaction import Applied
from rules.cases.react import JobKind
from rules.commands import Command, ReferToPerson, RefusedError
from rules.policy.escalation import JOB_FAILED

LEASE = timedelta(seconds=30)  # renewed while the work goes on, so it only has to outlast a pause
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=10)
LONGEST_OUTAGE_SECONDS = 3600
UNHURRIED_SECONDS = 0.25

log = logging.getLogger(__name__)


class Done(NamedTuple):
    """The commands are applied and the job is finished in one transaction, if the claim still holds."""

    claim: Claim
    commands: Sequence[Command] = ()


class Later(NamedTuple):
    """Not now, and through no fault."""

    claim: Claim
    until: datetime


class Failed(NamedTuple):
    claim: Claim
    not_before: datetime | None = None  # if that is later than the usual wait


Result = Done | Later | Failed


def refer_to_person(claim: Claim) -> list[Command]:
    return [ReferToPerson(claim.shipment_id, JOB_FAILED, f"The {claim.kind} job kept failing and was given up.")]


@dataclass(frozen=True)
class Lane:
    kind: JobKind
    work: Callable[[Sequence[Claim]], Sequence[Result]]  # a result for each claim; it runs outside any transaction
    batch: int = 1  # claims for one call of `work`
    concurrency: int = 1  # calls at a time
    gather_seconds: float = 0  # between claims, so that jobs which nobody is waiting for go in fewer, larger batches
    max_attempts: int | None = 8  # None never gives up
    give_up: Callable[[Claim], Sequence[Command]] = refer_to_person
    is_open: Callable[[], bool] = lambda: True  # nothing is claimed while it is shut
    close: Callable[[], None] = lambda: None  # lets go of any connection; `work` may still be called again


class Chore(NamedTuple):
    """Work that no event causes. Several workers may run it at once, so it must be harmless to repeat."""

    every: timedelta
    run: Callable[[], object]


def claim_due(ledger: Ledger, lane: Lane, limit: int) -> list[Claim]:
    # Step 5: claim.
    with ledger.transaction() as transaction:
        return jobs.claim(transaction.connection, lane.kind, limit, transaction.now, transaction.now + LEASE)


def attempt(lane: Lane, claims: Sequence[Claim]) -> list[Result]:
    """A batch that raises is tried again job by job, so that one bad job cannot fail the others."""
    # Step 6: work. The steps are numbered as in docs/guarantees.md.
    try:
        return list(lane.work(claims))
    except StoreUnavailableError:
        return [Later(claim, claim.due_at) for claim in claims]
    except Exception:
        if len(claims) > 1:
            return [result for claim in claims for result in attempt(lane, [claim])]
        log.exception("the %s job of %s failed", lane.kind, claims[0].shipment_id)
        return [Failed(claims[0])]


def through_outages(record: Callable[[], None]) -> None:
    """Keep trying to record what an outside call did. Letting go of its result could have the call made again."""
    deadline = time.monotonic() + LONGEST_OUTAGE_SECONDS
    while True:
        try:
            return record()
        except StoreUnavailableError as error:
            if time.monotonic() > deadline:
                raise
            log.warning("%s", error)
            time.sleep(1)


def settle(ledger: Ledger, lane: Lane, results: Sequence[Result]) -> None:
    # Step 7: finish.
    with ledger.transaction() as transaction:
        connection, now = transaction.connection, transaction.now
        held = jobs.renew(connection, [result.claim for result in results], now + LEASE)
        results = [_or_given_up(lane, result) for result in results if result.claim.job_id in held]
        done = [result for result in results if isinstance(result, Done)]
        applied = iter(transaction.apply([command for result in done for command in result.commands]))
        faulty = {result.claim for result in done if _any_fault([next(applied) for _ in result.commands])}
        retried = {claim for claim in faulty if not _is_last(lane, claim, spare=1)}
        jobs.finish(connection, [result.claim for result in done if result.claim not in retried])
        for result in results:
            if isinstance(result, Later):
                jobs.postpone(connection, result.claim, result.until, counts_as_failure=False)
            elif isinstance(result, Failed) or result.claim in retried:
                jobs.postpone(connection, result.claim, _retry_at(result, now), counts_as_failure=True)


def _retry_at(result: Done | Failed, now: datetime) -> datetime:
    usual = now + _backoff(result.claim)
    if isinstance(result, Failed) and result.not_before:
        return max(usual, result.not_before)
    return usual


def _is_last(lane: Lane, claim: Claim, spare: int = 0) -> bool:
    return lane.max_attempts is not None and claim.attempts >= lane.max_attempts + spare


def _or_given_up(lane: Lane, result: Result) -> Result:
    # Work that succeeds and whose commands keep failing in the rules gets one spare attempt, to be given up in.
    if _is_last(lane, result.claim, spare=0 if isinstance(result, Failed) else 1) and not isinstance(result, Later):
        return Done(result.claim, lane.give_up(result.claim))
    return result


def _any_fault(applied: list[Applied]) -> bool:
    faults = [each for each in applied if each.error and not isinstance(each.error, RefusedError)]
    for fault in faults:
        log.error("the rules failed on a command for %s", fault.stream_id, exc_info=fault.error)
    return bool(faults)


def _backoff(claim: Claim) -> timedelta:
    return min(FIRST_RETRY * (1 << min(claim.attempts - 1, 12)), LONGEST_RETRY)
