"""Tell a merchant's own system of each decision about its parcels. Nothing waits for its answer."""

from collections.abc import Sequence
from functools import partial

from ledger.core.jobs import Claim
from ledger.core.store import Ledger
from ledger.messaging.publishing import events_behind
from notifications.webhook.poster import Answer
from notifications.webhook.settings import NotifySettings
from parceldesk.jobs.endpoints import Endpoints
from parceldesk.jobs.lanes import Done, Lane, Result
from parceldesk.providers import Providers
from rules.cases.react import JobKind
from rules.commands import Command, ReferToPerson
from rules.events import Decided
from rules.policy.escalation import PROVIDER_TROUBLE
from rules.terms import DESK

_NOTICE = f"{DESK}notifications"
# Each is copied by name. Why a supervisor was called, and what was read of the customer, stay with the desk.
_FROM_THE_PLAN = {"situation", "reason", "priority", "resolution", "steps", "locker_id", "by", "credit"}


def notifying_lane(ledger: Ledger, providers: Providers) -> Lane:
    endpoints = Endpoints(ledger, providers.webhooks_of(NotifySettings))
    work = partial(_post_each, ledger, endpoints) if endpoints else _only_finish
    return endpoints.lane(JobKind.NOTIFY, work, partial(_report, ledger, "kept failing"))


def _only_finish(claims: Sequence[Claim]) -> list[Result]:
    return [Done(claim) for claim in claims]


def _post_each(ledger: Ledger, endpoints: Endpoints, claims: Sequence[Claim]) -> list[Result]:
    with ledger.reading() as connection:
        events = events_behind(connection, claims)
    return [_post(ledger, endpoints, claim, events.get(claim.job_id)) for claim in claims]


def _post(ledger: Ledger, endpoints: Endpoints, claim: Claim, decided: object) -> Result:
    if not isinstance(decided, Decided):  # another worker has finished the job
        return Done(claim)
    parcel = ledger.shipment(claim.shipment_id).parcel
    endpoint = endpoints.serving(parcel.merchant_id)
    # A parcel that has since proved to be another merchant's is neither one's news.
    if endpoint is None or parcel.merchant_id != decided.snapshot.merchant_id:
        return Done(claim)

    data = {
        "decision_id": decided.decision_id,
        "shipment_id": claim.shipment_id,
        "sequence": claim.version,
        "merchant_id": parcel.merchant_id,
        "order_id": parcel.order_id,
        "case_id": decided.case_id,
        **decided.plan.model_dump(include=_FROM_THE_PLAN),
        "awaits_a_person": decided.plan.work_order == "blocking",
    }
    answer = endpoint.post(claim, claim.subject, {"type": "decision.made", "timestamp": decided.at, "data": data})
    if not isinstance(answer, Answer):
        return answer
    if answer.refused:
        return Done(claim, _report(ledger, f"was refused ({answer.status})", claim))
    return Done(claim)


def _report(ledger: Ledger, outcome: str, claim: Claim) -> list[Command]:
    """One notice stands for every such failure while it is open. The parcel's own case goes on."""
    if ledger.notice(_NOTICE).open_order:
        return []
    note = f"The notification to the merchant of {claim.shipment_id} {outcome}, and was given up."
    return [ReferToPerson(_NOTICE, PROVIDER_TROUBLE, note)]
