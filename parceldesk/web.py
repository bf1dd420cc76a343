"""The web application, put together from the inbox's routers."""

from fastapi import FastAPI

from parceldesk.wiring import Desk


def app_for(desk: Desk) -> FastAPI:
    app = FastAPI(docs_url=None, redoc_url=None, openapi_url=None)
    return app
