"""The routes that must be open to the internet: Twilio's webhooks and the customer's page."""

from functools import partial

from fastapi import APIRouter

from inbox.choice.routes import choice_router
from inbox.webhooks import twilio_router
from ledger.core.store import Ledger
from notifications.sms.settings import SmsSettings
from parceldesk.jobs.handovers import take_receipt
from parceldesk.jobs.inbound import take_text
from parceldesk.providers import Providers


def customer_router(ledger: Ledger) -> APIRouter:
    providers = Providers()
    texting = providers.settings.of_desk(SmsSettings)
    token = texting.auth_token.get_secret_value() if texting and texting.auth_token else None
    on_receipt = partial(take_receipt, ledger, providers)
    router = twilio_router(providers.settings.public_url, token, on_receipt, lambda text: take_text(ledger, *text))
    router.include_router(choice_router(ledger))
    return router
