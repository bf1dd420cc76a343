"""Take in customers' texts, and have a worker read each."""

from collections.abc import Sequence
from functools import partial

from agents.case_calls import Models
from ledger.core.jobs import Claim
from ledger.core.store import Ledger
from ledger.messaging import inbound
from ledger.messaging.inbound import ANY_MERCHANT, InboundText, Merchants
from ledger.messaging.switches import record_opt_out, set_switch
from ledger.queries.reference import opt_out_switch
from parceldesk.jobs.lanes import Done, Lane, Later, Result
from parceldesk.jobs.text_routing import TextRouting, for_the_desk
from parceldesk.models import models_for_replies
from parceldesk.settings import Settings
from rules.cases.react import JobKind
from rules.commands import Command
from rules.replies.consent import Consent, is_yes, read_consent


def take_text(
    ledger: Ledger,
    reply_id: str,
    phone: str,
    text: str,
    stated: Consent | None = None,
    asks_for_help: bool = False,
    merchants: Merchants = ANY_MERCHANT,
) -> None:
    """A STOP takes effect here, before the provider is answered. Anything else is stored for a worker."""
    consent, switch = stated or read_consent(text), opt_out_switch(phone, ledger.digest)
    with ledger.transaction() as transaction:
        if not inbound.note_arrival(transaction, reply_id, phone):
            return
        if asks_for_help:  # it is no answer to a question, so no parcel is held and no deadline stopped
            asked = InboundText(reply_id, ledger.digest(phone), transaction.now, phone, text, asked_which=[])
            transaction.execute(for_the_desk(asked))
            return
        if consent in (Consent.STOP, Consent.STOP_AND_MORE):
            record_opt_out(transaction, switch)
        elif consent is Consent.START or is_yes(text):
            lifted = set_switch(transaction, switch, False, "the customer asked us to start again")
            # Networks take YES as START. From someone who never stopped, it is an answer.
            consent = None if is_yes(text) and not lifted else Consent.START
        if consent in (None, Consent.STOP_AND_MORE):
            inbound.keep_to_read(transaction, reply_id, phone, text, merchants)


def reading_lane(ledger: Ledger, settings: Settings) -> Lane:
    read_each = partial(_read_each, ledger, models_for_replies(ledger, settings))
    return Lane(JobKind.READ_TEXT, read_each, give_up=partial(_give_up, ledger))


def _read_each(ledger: Ledger, models: Models | None, claims: Sequence[Claim]) -> list[Result]:
    results: list[Result] = []
    for claim in claims:
        text = _unread(ledger, claim)
        again_at = text and TextRouting(ledger, text, models).act()
        results.append(Later(claim, again_at) if again_at else Done(claim))
    return results


def _unread(ledger: Ledger, claim: Claim) -> InboundText | None:
    with ledger.reading() as connection:
        return inbound.unread_text(connection, claim.subject)


def _give_up(ledger: Ledger, claim: Claim) -> list[Command]:
    text = _unread(ledger, claim)
    return [for_the_desk(text)] if text else []
