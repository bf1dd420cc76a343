"""The real `serve`, as it is deployed: behind nginx, and between loopback providers."""

import shutil
import socket
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from inbox.visits import SESSION_COOKIE
from tests.api import eventually, serving
from tests.inbox.staff import PASSWORD, add_user, snow_in
from tests.services import require

# The proxy that docs/inbox.md describes, with its files in the test's folder.
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fast; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate site.crt;
    ssl_certificate_key site.key;
    location / {{
      proxy_pass {upstream};
      proxy_set_header Host $http_host;
      proxy_set_header X-Forwarded-For $remote_addr;
      proxy_set_header X-Forwarded-Proto $scheme;
      client_max_body_size 4m;
    }}
  }}
}}
"""


@pytest.fixture
def site(db_url, tmp_path):
    """Starts `serve`. Ask for providers before this."""
    with serving(db_url, tmp_path / "serve.log") as server:
        yield server.url.removesuffix("/api/v1")


@pytest.fixture
def clock(clock):
    """The server keeps real time."""
    clock.advance(seconds=(datetime.now(UTC) - clock()).total_seconds())
    return clock


def zone_at_noon():
    """Texts are not sent at night, and the test may run at any hour."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"


@contextmanager
def tls_proxy(upstream, folder):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    require(None if nginx else "nginx is not installed (apt-get install nginx).")
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout site.key -out site.crt"
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX.format(port=port, upstream=upstream))
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            eventually((folder / "nginx.pid").exists)
            yield f"https://127.0.0.1:{port}"
        finally:
            proxy.terminate()


def log_in(page):
    page.get_by_label("Name").fill("maya")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()


def test_a_bulk_approval_reaches_dispatch_and_each_customer(twilio, smtp, dispatch, any_depot, site, browser):
    any_depot.customer("SNOW000", phone="+13125550100", preferred_channel="SMS", timezone=zone_at_noon())
    any_depot.customer("SNOW001", email="bo@example.com", preferred_channel="EMAIL")
    snowed = snow_in(any_depot, 2)
    add_user(any_depot)
    with browser.new_context(base_url=site) as context:
        page = context.new_page()
        page.goto("/")
        log_in(page)
        page.get_by_role("button", name="Approve all 2").click()
        assert (twilio.messages, smtp.emails) == ([], [])
        page.get_by_role("button", name="Approve 2").click()
        expect(page.get_by_text("Approved 2 work orders.")).to_be_attached()
    eventually(lambda: twilio.messages and smtp.emails)
    replaced = [post["data"]["shipment_id"] for post in dispatch.posts if post["data"]["action"] == "replace"]
    assert sorted(replaced) == snowed
    assert [message["to"] for message in twilio.messages] == ["+13125550100"]
    assert [email["To"] for email in smtp.emails] == ["bo@example.com"]


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_logging_in_and_ruling_work_behind_a_tls_proxy(any_depot, site, browser, tmp_path):
    any_depot.scan("LOST")
    add_user(any_depot)
    with tls_proxy(site, tmp_path) as public, browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto(f"{public}/shipment?id=S1")
        log_in(page)
        expect(page).to_have_url(f"{public}/shipment?id=S1")
        page.get_by_role("button", name="Approve").click()
        expect(page).to_have_url(f"{public}/")
        (session,) = (cookie for cookie in context.cookies() if cookie["name"] == SESSION_COOKIE)
    assert (session["secure"], session["httpOnly"]) == (True, True)
    assert any_depot.state().order.closed_by == "maya"
