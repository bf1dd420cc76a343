"""The routes that must be open to the internet: Twilio's webhooks and the customer's page."""

from functools import partial

from fastapi import APIRouter

from inbox.choice.routes import choice_router
from inbox.webhooks import Owners, twilio_router
from ledger.core.store import Ledger
from ledger.messaging.inbound import Merchants
from notifications.sms.lines import Line
from notifications.sms.settings import SmsSettings
from notifications.sms.webhooks import Text
from parceldesk.jobs.handovers import take_receipt
from parceldesk.jobs.inbound import take_text
from parceldesk.providers import Providers
from playbook.vocabulary import Channel


def customer_router(ledger: Ledger) -> APIRouter:
    providers = Providers()
    on_receipt = partial(take_receipt, ledger, providers)

    def on_text(text: Text, owners: Owners) -> None:
        take_text(ledger, *text, merchants=_served_by(owners, providers))

    router = twilio_router(providers.settings.public_url, _lines(providers), on_receipt, on_text)
    router.include_router(choice_router(ledger))
    return router


def _lines(providers: Providers) -> list[Line]:
    settings = providers.settings
    by_owner = [(None, settings.as_given(SmsSettings)), *settings.of_merchants(SmsSettings).items()]
    return [
        Line(owner, each.auth_token.get_secret_value(), each.from_number, each.service_sid)
        for owner, each in by_owner
        if each.auth_token
    ]


def _served_by(owners: Owners, providers: Providers) -> Merchants:
    """The desk's number serves every merchant that has none of its own."""
    texting = [each for each in providers.channels if each.settings.carries is Channel.SMS]
    with_their_own = sorted({each.merchant_id for each in texting if each.merchant_id})
    if None in owners:
        return Merchants(tuple(each for each in with_their_own if each not in owners), are_left_out=True)
    return Merchants(tuple(each for each in with_their_own if each in owners), are_left_out=False)
