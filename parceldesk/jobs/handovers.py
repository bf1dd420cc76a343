"""Record what a provider said of an attempt, whether in its answer, in a receipt or in a listing."""

import logging
from collections.abc import Collection

from ledger.core.store import Dossier, Ledger
from ledger.core.transaction import Transaction
from ledger.messaging import outbox
from ledger.messaging.switches import set_switch
from ledger.queries.reference import opt_out_switch
from notifications.settings import ProviderSettings
from parceldesk.providers import Provider, Providers
from playbook.vocabulary import Channel
from rules.commands import ReferToPerson, ReportMessage
from rules.messages.handover import Handover, Remedy, report_of
from rules.messages.last_look import channels_left
from rules.policy.escalation import PROVIDER_TROUBLE, SENDING_PAUSED
from rules.policy.local import local_policy
from rules.terms import DESK, Attempt, MessageStatus

_TROUBLE = f"{DESK}provider"

log = logging.getLogger(__name__)


def take_receipt(
    ledger: Ledger, providers: Providers, named: str, handover: Handover, owners: Collection[str | None]
) -> None:
    """The attempt is named in the receipt's URL, so it is known even if the answer that gave its id was lost.

    `owners` are those whose account signed it: merchants' ids, and None for the desk.
    """
    with ledger.reading() as connection:
        send = outbox.send_named(connection, named, handover.provider_id)
    if send is None:  # other software may text from the same account
        return
    merchant_id = ledger.shipment(send.shipment_id).parcel.merchant_id
    provider = providers.channels_for(merchant_id).get(Channel.SMS)
    if (provider and provider.merchant_id) in owners:
        record_handover(ledger, providers, send.shipment_id, send.attempt, handover)


def parcels_in(ledger: Ledger, shipment_id: str, attempt: Attempt) -> dict[str, Attempt]:
    """By shipment: this attempt, and then any that went in it."""
    with ledger.reading() as connection:
        send = outbox.send_of(connection, attempt)
        others = outbox.sent_with(connection, send) if send else {}
    return {shipment_id: attempt, **others}


def record_handover(
    ledger: Ledger, providers: Providers, shipment_id: str, attempt: Attempt, handover: Handover
) -> None:
    """Old news changes nothing, so a replayed receipt cannot pause a channel or suppress a number again."""
    attempts = parcels_in(ledger, shipment_id, attempt)
    dossiers = ledger.dossiers(attempts)
    state, context, _ = dossiers[shipment_id]
    message = state.messages[attempt.message_id]
    if {message.status, handover.status} == {MessageStatus.DELIVERED, MessageStatus.FAILED}:
        log.warning("%s is reported both delivered and failed, and stays %s", attempt, message.status)
    serving = providers.channels_for(state.parcel.merchant_id)
    reports = [_report_for(ledger, dossiers[parcel], each, handover, serving) for parcel, each in attempts.items()]
    phone = context.customer and context.customer.phone
    provider = serving.get(message.channel)
    reason = handover.reason or ""

    with ledger.transaction() as transaction:
        results = transaction.apply(reports)
        for each, applied in zip(attempts.values(), results, strict=True):
            if applied.error:
                raise applied.error
            if applied.events:
                outbox.note_handover(transaction.connection, each, handover)
        if not any(applied.events for applied in results):
            return
        if handover.remedy is Remedy.SUPPRESS and phone:
            set_switch(transaction, opt_out_switch(phone, ledger.digest), True, reason)
        elif handover.remedy is Remedy.PAUSE and provider:
            pause(transaction, provider, reason)
    if handover.remedy in (Remedy.REPORT, Remedy.OVER_LIMIT):
        _raise_notice(ledger, shipment_id, reason)


def pause(transaction: Transaction, provider: Provider[ProviderSettings], reason: str) -> None:
    if set_switch(transaction, outbox.PAUSED + provider.name, True, reason):
        note = f"{provider.label} is paused: {reason}. Mend that, then run `parceldesk sending resume`."
        # Whoever holds this stream's lock waits for no other, so taking it out of order cannot deadlock.
        transaction.apply([ReferToPerson(DESK + provider.name, SENDING_PAUSED, note)])


def _report_for(
    ledger: Ledger, dossier: Dossier, attempt: Attempt, handover: Handover, configured: Collection[Channel]
) -> ReportMessage:
    state, context, texts = dossier
    message = state.messages[attempt.message_id]
    policy = local_policy(ledger.policy, state.parcel.merchant_id, context.depot)
    left = channels_left(message, texts.get(message.version, {}), context, policy)
    usable = [channel for channel in left if channel in configured]
    return report_of(state.shipment_id, attempt, message, handover, usable, context.now)


def _raise_notice(ledger: Ledger, shipment_id: str, reason: str) -> None:
    """One notice stands for every message that fails like this while it is open."""
    if not ledger.notice(_TROUBLE).open_order:
        ledger.execute(ReferToPerson(_TROUBLE, PROVIDER_TROUBLE, f"A message about {shipment_id} failed: {reason}."))
