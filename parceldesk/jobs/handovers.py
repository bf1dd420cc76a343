"""Record what a provider said of an attempt, whether in its answer, in a receipt or in a listing."""

import logging

from ledger.core.store import Ledger
from ledger.core.transaction import Transaction
from ledger.messaging import outbox
from ledger.messaging.switches import set_switch
from ledger.queries.reference import opt_out_switch
from notifications.settings import ProviderSettings
from parceldesk.providers import Provider, Providers
from rules.commands import ReferToPerson
from rules.messages.handover import Handover, Remedy, report_of
from rules.messages.last_look import channels_left
from rules.policy.escalation import PROVIDER_TROUBLE, SENDING_PAUSED
from rules.terms import DESK, Attempt, MessageStatus

_TROUBLE = f"{DESK}provider"

log = logging.getLogger(__name__)


def take_receipt(ledger: Ledger, providers: Providers, named: str, handover: Handover) -> None:
    """The attempt is named in the receipt's URL, so it is known even if the answer that gave its id was lost."""
    with ledger.reading() as connection:
        send = outbox.send_named(connection, named, handover.provider_id)
    if send:  # other software may text from the same account
        record_handover(ledger, providers, send.shipment_id, send.attempt, handover)


def record_handover(
    ledger: Ledger, providers: Providers, shipment_id: str, attempt: Attempt, handover: Handover
) -> None:
    """Old news changes nothing, so a replayed receipt cannot pause a channel or suppress a number again."""
    state, context, texts = ledger.dossiers([shipment_id])[shipment_id]
    message = state.messages[attempt.message_id]
    if {message.status, handover.status} == {MessageStatus.DELIVERED, MessageStatus.FAILED}:
        log.warning("%s is reported both delivered and failed, and stays %s", attempt, message.status)
    serving = providers.channels_for(state.parcel.merchant_id)
    left = channels_left(message, texts.get(message.version, {}), context, ledger.policy)
    usable = [channel for channel in left if channel in serving]
    report = report_of(shipment_id, attempt, message, handover, usable, context.now)
    phone = context.customer and context.customer.phone
    provider = serving.get(message.channel)
    reason = handover.reason or ""

    with ledger.transaction() as transaction:
        (applied,) = transaction.apply([report])
        if applied.error:
            raise applied.error
        if not applied.events:
            return
        outbox.note_handover(transaction.connection, attempt, handover)
        if handover.remedy is Remedy.SUPPRESS and phone:
            set_switch(transaction, opt_out_switch(phone, ledger.digest), True, reason)
        elif handover.remedy is Remedy.PAUSE and provider:
            pause(transaction, provider, reason)
    if handover.remedy in (Remedy.REPORT, Remedy.OVER_LIMIT):
        _report(ledger, shipment_id, reason)


def pause(transaction: Transaction, provider: Provider[ProviderSettings], reason: str) -> None:
    if set_switch(transaction, outbox.PAUSED + provider.name, True, reason):
        note = f"{provider.label} is paused: {reason}. Mend that, then run `parceldesk sending resume`."
        # Whoever holds this stream's lock waits for no other, so taking it out of order cannot deadlock.
        transaction.apply([ReferToPerson(DESK + provider.name, SENDING_PAUSED, note)])


def _report(ledger: Ledger, shipment_id: str, reason: str) -> None:
    """One notice stands for every message that fails like this while it is open."""
    if not ledger.notice(_TROUBLE).open_order:
        ledger.execute(ReferToPerson(_TROUBLE, PROVIDER_TROUBLE, f"A message about {shipment_id} failed: {reason}."))
