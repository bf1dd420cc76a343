"""The web application, put together from the inbox's routers."""

from datetime import timedelta
from functools import partial

from fastapi import FastAPI

from inbox.api.app import PREFIX, api_app
from inbox.feed_webhooks import feeds_router
from inbox.guards import BodyLimit, SecurityHeaders
from inbox.health import health_router
from inbox.logins import Logins
from inbox.pages.app import add_pages
from inbox.site import Site
from parceldesk.customer_routes import customer_router
from parceldesk.feed_intake import feed_webhooks
from parceldesk.jobs.worker import Worker
from parceldesk.observability.health import faults
from parceldesk.observability.metrics import metrics_page
from parceldesk.report_files import report_file
from parceldesk.settings.inbox import InboxSettings
from parceldesk.wiring import Runtime


def app_for(runtime: Runtime, worker: Worker | None = None) -> FastAPI:
    app = FastAPI(docs_url=None, redoc_url=None, openapi_url=None)
    app.state.intake = runtime.intake
    checks = {"jobs": worker.fault} if worker else {}
    app.include_router(health_router(partial(faults, runtime.ledger, checks), partial(metrics_page, runtime.ledger)))
    app.include_router(customer_router(runtime.ledger))
    app.include_router(feeds_router(feed_webhooks(runtime.intake)))
    app.mount(PREFIX, api_app(runtime.intake))
    add_pages(app, _site(runtime))
    app.add_middleware(BodyLimit)
    app.add_middleware(SecurityHeaders)
    return app


def _site(runtime: Runtime) -> Site:
    settings = InboxSettings.load()
    logins = Logins(runtime.ledger, timedelta(hours=settings.session_hours))
    return Site(runtime.ledger, runtime.intake, logins, partial(report_file, runtime.ledger), settings.public_url)
