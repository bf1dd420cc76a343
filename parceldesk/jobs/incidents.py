"""Apply an incident to its parcels: one job finds them, and each then has a job of its own."""

import time
from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from ledger.core import jobs, metadata
from ledger.core.jobs import Claim
from ledger.core.store import Ledger
from ledger.incidents.managing import incident, parcels_of
from ledger.incidents.watching import watch
from parceldesk.jobs.lanes import Chore, Done, Lane
from rules.cases.react import Job, JobKind
from rules.commands import FollowIncident
from rules.incidents.state import STREAM_PREFIX

BATCH = 25
# A batch takes about a tenth of this, so scans and urgent work keep most of the time.
REST_SECONDS = 0.6
_SCANS_ARE_FLOWING = timedelta(seconds=5)


def incident_lanes(ledger: Ledger) -> list[Lane]:
    return [
        Lane(JobKind.APPLY_INCIDENT, partial(_find_parcels, ledger), max_attempts=None),
        Lane(JobKind.FOLLOW_INCIDENT, partial(_follow, ledger), batch=BATCH),
    ]


def patterns_chore(ledger: Ledger) -> Chore:
    return Chore(timedelta(seconds=5), partial(watch, ledger))


def _find_parcels(ledger: Ledger, claims: Sequence[Claim]) -> list[Done]:
    (claim,) = claims
    listed = incident(ledger, claim.shipment_id.removeprefix(STREAM_PREFIX))
    assert listed
    job, now = Job(JobKind.FOLLOW_INCIDENT, listed.incident_id), ledger.clock()
    rows = [jobs.job_row(job, parcel.shipment_id, claim.version, now) for parcel in parcels_of(ledger, listed)]
    with ledger.transaction() as transaction:
        jobs.enqueue(transaction.connection, rows, transaction.now)
    return [Done(claim)]


def _follow(ledger: Ledger, claims: Sequence[Claim]) -> list[Done]:
    if len(claims) == BATCH and _scans_are_flowing(ledger):
        time.sleep(REST_SECONDS)
    return [Done(claim, [FollowIncident(claim.shipment_id)]) for claim in claims]


def _scans_are_flowing(ledger: Ledger) -> bool:
    with ledger.reading() as connection:
        last_scan_at = metadata.last_scan_at(connection)
    return last_scan_at is not None and ledger.clock() - last_scan_at < _SCANS_ARE_FLOWING
