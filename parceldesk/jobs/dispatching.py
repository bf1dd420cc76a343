"""Put each action to dispatch, and report its answer."""

from collections.abc import Sequence
from functools import partial
from http import HTTPStatus

from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from notifications.webhook.poster import Answer
from notifications.webhook.settings import DispatchSettings
from parceldesk.jobs.action_payload import action_payload
from parceldesk.jobs.endpoints import Endpoints
from parceldesk.jobs.lanes import Done, Lane, Result
from parceldesk.providers import Providers
from rules.cases.react import JobKind
from rules.commands import Command, ReportAction
from rules.terms import ActionStatus

_NO_ANSWER = "Dispatch never confirmed this. It may have acted all the same, so check before asking again."


def dispatching_lane(ledger: Ledger, providers: Providers) -> Lane:
    endpoints = Endpoints(ledger, providers.webhooks_of(DispatchSettings))
    work = partial(_post_each, ledger, endpoints) if endpoints else _only_record
    return endpoints.lane(JobKind.DISPATCH, work, _give_up)


def _only_record(claims: Sequence[Claim]) -> list[Result]:
    return [_settled(claim, ActionStatus.RECORDED) for claim in claims]


def _post_each(ledger: Ledger, endpoints: Endpoints, claims: Sequence[Claim]) -> list[Result]:
    dossiers = ledger.dossiers([claim.shipment_id for claim in claims])
    return [_post(endpoints, claim, dossiers[claim.shipment_id]) for claim in claims]


def _post(endpoints: Endpoints, claim: Claim, dossier: Dossier) -> Result:
    action = dossier.state.actions[claim.subject]
    if action.status is not ActionStatus.REQUESTED:
        return Done(claim)
    endpoint = endpoints.serving(dossier.state.parcel.merchant_id)
    if endpoint is None:
        return _settled(claim, ActionStatus.RECORDED)

    answer = endpoint.post(claim, claim.subject, action_payload(dossier, action))
    if not isinstance(answer, Answer):
        return answer
    has_it_already = answer.status == HTTPStatus.CONFLICT and claim.in_doubt
    if answer.accepted or has_it_already:
        return _settled(claim, ActionStatus.ACCEPTED)
    said = "".join(filter(str.isprintable, " ".join(answer.text.split())))
    return _settled(claim, ActionStatus.REFUSED, f"{answer.status} {said}".strip())


def _settled(claim: Claim, status: ActionStatus, reason: str | None = None) -> Done:
    return Done(claim, [ReportAction(claim.shipment_id, claim.subject, status, reason)])


def _give_up(claim: Claim) -> list[Command]:
    """Taken as a refusal, so that the slot is freed and the message does not wait for ever."""
    return [ReportAction(claim.shipment_id, claim.subject, ActionStatus.REFUSED, _NO_ANSWER)]
