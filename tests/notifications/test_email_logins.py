"""TLS of both kinds, with a password or an OAuth token, against a real SMTP server."""

import json
import ssl
from base64 import b64encode
from urllib.parse import parse_qsl

import pytest
from aiosmtpd.smtp import AuthResult

from notifications.email import sender as sender_module
from notifications.email.sender import SmtpSender
from rules.messages.handover import Remedy
from scripts.services import run
from tests.fakes.loopback import Loopback
from tests.fakes.smtp import FakeSmtp
from tests.loop import Loop

# The server's own deprecations, and its doubt about a login under implicit TLS, which it cannot see.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH while not requiring TLS")
TOKEN = "t" * 1500


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    key, cert = folder / "key.pem", folder / "cert.pem"
    about = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext keyUsage=digitalSignature,keyCertSign"
    run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, *about.split()])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    return cert, context


@pytest.fixture(autouse=True)
def _loopback_is_far_away(monkeypatch):
    monkeypatch.setattr(sender_module, "_THIS_MACHINE", frozenset())


class Relay(FakeSmtp):
    def __init__(self, scheme, context):
        self.scheme = scheme
        tls = {"ssl_context": context, "auth_require_tls": False} if scheme == "smtps" else {"tls_context": context}
        super().__init__(authenticator=self.password_login, auth_required=True, **tls)

    def url_for(self, login, host="127.0.0.1"):
        return f"{self.scheme}://{login}@{host}:{self.port}"

    def password_login(self, server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"desk@example.com", b"p/ss word"), handled=False)

    async def auth_XOAUTH2(self, server, arguments):  # noqa: N802
        await server.push("334 ")
        given = (await server._reader.readline()).strip()
        wanted = b64encode(f"user=desk@example.com\1auth=Bearer {TOKEN}\1\1".encode())
        return AuthResult(success=given == wanted, handled=False)


@pytest.fixture(params=["smtp", "smtps"])
def relay(request, certificate, monkeypatch):
    cert, context = certificate
    monkeypatch.setenv("SSL_CERT_FILE", str(cert))
    monkeypatch.setattr("aiosmtpd.smtp.SMTP.line_length_limit", 12_288)
    with Relay(request.param, context) as relay:
        yield relay


class Issuer(Loopback):
    def __init__(self):
        self.forms = []

    def answer(self, request, body):
        self.forms.append(dict(parse_qsl(body.decode())))
        if self.forms[-1]["client_secret"] != "hunter2":
            return 401, b'{"error": "invalid_client"}'
        return 200, json.dumps({"access_token": TOKEN, "expires_in": 3599}).encode()


def mail(url):
    return SmtpSender(url, "parcels@example.com", timeout=60).mail("ada@example.com", "Hi", "Hello", "msg_1")


def test_an_email_goes_encrypted_after_a_login(relay):
    assert mail(relay.url_for("desk%40example.com:p%2Fss%20word")).status == "sent"
    assert relay.encrypted == [True]


def test_a_wrong_password_pauses_email(relay):
    assert (mail(relay.url_for("desk%40example.com:wrong")).remedy, relay.emails) == (Remedy.PAUSE, [])


def test_a_certificate_that_is_not_trusted_pauses_email(relay, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "not trusted" in mail(relay.url_for("desk:secret")).reason


def test_so_does_one_for_another_name(relay):
    assert "not trusted" in mail(relay.url_for("desk:secret", host="localhost")).reason


def test_nothing_goes_in_the_clear_to_a_relay_without_starttls(smtp):
    assert (mail(smtp.url).remedy, smtp.emails) == (Remedy.PAUSE, [])


@pytest.mark.parametrize(("secret", "emails", "triggers"), [("hunter2", 2, []), ("wrong", 0, ["sending_paused"])])
def test_one_oauth_token_serves_many_emails(depot, relay, monkeypatch, secret, emails, triggers):
    with Issuer() as issuer:
        settings = {"URL": relay.url_for("desk%40example.com"), "TOKEN_URL": issuer.url, "CLIENT_SECRET": secret}
        for name, value in {**settings, "CLIENT_ID": "parceldesk"}.items():
            monkeypatch.setenv(f"PARCELDESK_SMTP_{name}", value)
        monkeypatch.setenv("PARCELDESK_EMAIL_FROM", "desk@example.com")
        loop = Loop(depot, None)
        loop.customer(tier="VIP")
        loop.missed(shipment_id="S1")
        loop.missed(shipment_id="S2")

    assert (len(relay.emails), loop.triggers("desk:email")) == (emails, triggers)
    assert [form["grant_type"] for form in issuer.forms] == ["client_credentials"]
