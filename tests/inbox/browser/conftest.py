from contextlib import ExitStack
from threading import Thread

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from ledger.access.accounts import Role
from parceldesk.serving import address_of, listen
from parceldesk.web import app_for
from tests.inbox.staff import login_link

PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


# Not for the whole session: Playwright keeps an event loop running, which other tests' own loops would meet.
@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium_path) as browser:
        yield browser


@pytest.fixture
def address(depot):
    """The desk, served from this process so that it keeps the test's clock."""
    server = uvicorn.Server(uvicorn.Config(app_for(depot.runtime), log_config=None, ws="none"))
    with listen("127.0.0.1", 0) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield address_of(listener)
        server.should_exit = True
        thread.join()


@pytest.fixture
def open_browser(browser, address, depot):
    """Each has its own cookies. An error in a script, or a breach of the content security policy, fails the test."""
    faults = []
    with ExitStack() as stack:

        def open_(name="maya", role=Role.OPERATOR, **options):
            page = stack.enter_context(browser.new_context(base_url=address, **options)).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.goto(login_link(depot, name, role) if name else "/")
            return page

        yield open_
    assert faults == []
