"""The routes that must be open to the internet: Twilio's webhooks and the customer's page."""

from functools import partial

from fastapi import APIRouter

from inbox.choice.routes import choice_router
from inbox.webhooks import twilio_router
from ledger.core.store import Ledger
from parceldesk.jobs.handovers import take_receipt
from parceldesk.jobs.inbound import take_text
from parceldesk.settings.messaging import MessagingSettings


def customer_router(ledger: Ledger) -> APIRouter:
    settings = MessagingSettings.load()
    token = settings.twilio_auth_token.get_secret_value() if settings.twilio_auth_token else None
    on_receipt = partial(take_receipt, ledger, settings.channels)
    router = twilio_router(settings.public_url, token, on_receipt, lambda text: take_text(ledger, *text))
    router.include_router(choice_router(ledger))
    return router
