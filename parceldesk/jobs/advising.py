"""Brief the agents on each exception, and hand their advice to the rules."""

from collections.abc import Callable, Sequence
from functools import partial

from agents.tables import advise_by_tables
from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from parceldesk.jobs.lanes import Done, Lane, refer_to_person
from parceldesk.models import agents_for
from parceldesk.settings import Settings
from playbook.schema import Policy
from rules.advice import Advice, Brief, DecidedBy, Opinion, Sighting
from rules.cases.react import JobKind
from rules.cases.update import snapshot_of
from rules.commands import Command, TakeAdvice
from rules.messages.script import channel_for, language_for, tone_for
from rules.policy.escalation import JOB_FAILED
from rules.policy.local import policy_for

Advisor = Callable[[Brief], Advice]

_TIMELINE_LENGTH = 12


def advising_lane(ledger: Ledger, settings: Settings) -> Lane:
    lane = partial(Lane, JobKind.ADVISE, max_attempts=3, give_up=_by_the_table)
    if agents := agents_for(ledger, settings):
        # A few more cases than calls, so that no call's place stands empty while a result is committed.
        calls = settings.models.model_concurrency
        return lane(partial(advise, ledger, agents), concurrency=calls + calls // 4)
    advisor = partial(advise_by_tables, policy=ledger.policy, threshold=settings.doubt_threshold)
    return lane(partial(advise, ledger, advisor, with_texts=False), batch=500)  # the tables read facts alone


def advise(ledger: Ledger, advisor: Advisor, claims: Sequence[Claim], with_texts: bool = True) -> list[Done]:
    dossiers = ledger.dossiers([claim.shipment_id for claim in claims], with_texts)
    briefs = (brief_for(dossiers[claim.shipment_id], claim.subject, ledger.policy) for claim in claims)
    return [
        Done(claim, [TakeAdvice(claim.shipment_id, claim.subject, advisor(brief))] if brief else [])
        for claim, brief in zip(claims, briefs, strict=True)
    ]


def brief_for(dossier: Dossier, decision_id: str, policy: Policy) -> Brief | None:
    """None if that decision is no longer awaited."""
    state, context, _ = dossier
    exception, case, customer = state.awaiting, state.case, context.customer
    if exception is None or case is None or exception.decision_id != decision_id:
        return None
    parcel = snapshot_of(state, context, case.reported_at)
    policy = policy_for(parcel, policy)
    return Brief(
        shipment_id=state.shipment_id,
        status=exception.status,
        note=dossier.note_of(exception.scan_version),
        reading=exception.reading,
        carried=exception.carried,
        snapshot=parcel,
        timeline=tuple(Sighting(mark.at, mark.status) for mark in state.tracking.scans[-_TIMELINE_LENGTH:]),
        private=dossier.private,
        channel=channel_for(customer, context.opted_out, parcel, policy),
        tone=tone_for(customer, parcel, policy),
        spent=case.spent,
        language=language_for(customer, policy),
    )


def _by_the_table(claim: Claim) -> list[Command]:
    """The person who gets the case still gets a recommendation with it."""
    advice = Advice(DecidedBy.FALLBACK, Opinion(referrals=(JOB_FAILED,)))
    return [TakeAdvice(claim.shipment_id, claim.subject, advice), *refer_to_person(claim)]
