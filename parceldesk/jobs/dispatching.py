"""Put each action to dispatch, and report its answer."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ledger.core.jobs import Claim
from ledger.core.store import Ledger
from ledger.messaging.outbox import is_held_back
from notifications.webhook.settings import DispatchSettings
from parceldesk.jobs.action_payload import action_payload
from parceldesk.jobs.lanes import Done, Failed, Lane, Later, Result
from parceldesk.providers import Providers
from rules.cases.react import JobKind
from rules.commands import Command, ReportAction
from rules.terms import ActionStatus

if TYPE_CHECKING:
    from notifications.webhook.poster import Poster

_NO_ANSWER = "Dispatch never confirmed this. It may have acted all the same, so check before asking again."

log = logging.getLogger(__name__)


def dispatching_lane(ledger: Ledger, providers: Providers) -> Lane:
    is_open = partial(_may_dispatch, ledger)
    if webhook := providers.webhooks_of(DispatchSettings).get(None):
        poster = webhook.poster
        return Lane(JobKind.DISPATCH, partial(_post, ledger, poster), concurrency=4, give_up=_give_up, is_open=is_open)
    return Lane(JobKind.DISPATCH, _only_record, batch=500, give_up=_give_up, is_open=is_open)


def _may_dispatch(ledger: Ledger) -> bool:
    with ledger.reading() as connection:
        return not is_held_back(connection, ledger.clock())


def _only_record(claims: Sequence[Claim]) -> list[Done]:
    return [_settled(claim, ActionStatus.RECORDED) for claim in claims]


def _post(ledger: Ledger, poster: "Poster", claims: Sequence[Claim]) -> list[Result]:
    (claim,) = claims
    if not _may_dispatch(ledger):  # it may have been shut since the lane last looked
        return [Later(claim, claim.due_at)]
    dossier = ledger.dossiers([claim.shipment_id])[claim.shipment_id]
    action = dossier.state.actions[claim.subject]
    if action.status is not ActionStatus.REQUESTED:
        return [Done(claim)]
    answer = poster.post(claim.subject, action_payload(dossier, action))
    if answer.accepted:
        return [_settled(claim, ActionStatus.ACCEPTED)]
    if answer.refused:
        said = "".join(filter(str.isprintable, " ".join(answer.text.split())))
        return [_settled(claim, ActionStatus.REFUSED, f"{answer.status} {said}".strip())]
    log.warning("dispatch gave %s to action %s", answer.status or "no answer", claim.subject)
    return [Failed(claim)]


def _settled(claim: Claim, status: ActionStatus, reason: str | None = None) -> Done:
    return Done(claim, [ReportAction(claim.shipment_id, claim.subject, status, reason)])


def _give_up(claim: Claim) -> list[Command]:
    """Taken as a refusal, so that the slot is freed and the message does not wait for ever."""
    return [ReportAction(claim.shipment_id, claim.subject, ActionStatus.REFUSED, _NO_ANSWER)]
