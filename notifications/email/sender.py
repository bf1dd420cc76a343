"""Hand an email to a relay."""

import smtplib
import socket
import ssl
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, parseaddr
from urllib.parse import unquote, urlsplit

from network.deadline import Deadline
from notifications.channel import Outgoing
from notifications.email.codes import email_refused, sender_refused
from notifications.email.oauth import AccessTokens, NoTokenError
from rules.messages.handover import Handover, Remedy, failure, in_doubt, unconfirmed
from rules.terms import MessageStatus

_THIS_MACHINE = frozenset({"localhost", "127.0.0.1", "::1"})
# Python decodes whatever follows this in a header, line breaks included, and then writes the result as it is.
_ENCODED_WORD = "=?"
_AS_WRITTEN = SMTP.clone(refold_source="none")


@dataclass(frozen=True)
class SmtpSender:
    url: str = field(repr=False)  # smtp://USER:PASSWORD@HOST:PORT, or smtps:// for TLS from the first byte
    sender: str
    tokens: AccessTokens | None = None  # in place of the password
    timeout: float = 20

    def send(self, outgoing: Outgoing) -> Handover:
        return self.mail(outgoing.to, outgoing.subject, outgoing.body, outgoing.attempt.message_id)

    def find(self, outgoing: Outgoing, since: datetime, known: Collection[str]) -> Handover | None:
        """A relay cannot be asked what it has taken."""
        return unconfirmed()

    def fetch(self, provider_id: str) -> Handover | None:
        return None

    def check(self) -> str | None:
        try:
            with self._relay():
                return None
        except (OSError, NoTokenError) as error:
            return f"Email cannot be sent: {_not_let_in(error).reason}. Check PARCELDESK_SMTP_URL."

    def mail(self, to: str, subject: str, body: str, key: str) -> Handover:
        """The key makes the Message-ID, so a mailbox can tell a repeat."""
        if _ENCODED_WORD in to:
            return failure(Remedy.OTHER_CHANNEL, "the address cannot be written in an email")
        email = self._email(to, subject, body, key)
        try:
            with self._relay() as relay:
                return _hand_over(relay, email, to)
        except (OSError, NoTokenError) as error:
            return _not_let_in(error)

    def _email(self, to: str, subject: str, body: str, key: str) -> EmailMessage:
        _, our_address = parseaddr(self.sender)
        email = EmailMessage(_AS_WRITTEN)
        email["From"] = self.sender
        email["To"] = to
        email.set_raw("Subject", _as_header(subject))
        email["Date"] = formatdate(usegmt=True)
        email["Auto-Submitted"] = "auto-generated"
        email["Message-ID"] = f"<{key}@{our_address.rpartition('@')[2]}>"
        email.set_content(body, cte="quoted-printable")
        return email

    @contextmanager
    def _relay(self) -> Iterator[smtplib.SMTP]:
        url = urlsplit(self.url)
        host = url.hostname or ""
        is_encrypted = url.scheme == "smtps"
        port = url.port or (465 if is_encrypted else 587)
        token = self.tokens.current() if self.tokens else None

        with Deadline(self.timeout) as deadline, closing(_Relay(host, self.timeout, deadline, is_encrypted)) as relay:
            relay.open(port)
            if not is_encrypted and host not in _THIS_MACHINE:
                relay.starttls(context=ssl.create_default_context())
            relay.ehlo_or_helo_if_needed()
            if url.username and token:
                self._log_in_with_token(relay, unquote(url.username), token)
            elif url.username:
                relay.login(unquote(url.username), unquote(url.password or ""))
            yield relay
            with suppress(OSError):  # the email is taken or refused by now
                relay.quit()

    def _log_in_with_token(self, relay: smtplib.SMTP, user: str, token: str) -> None:
        def answer(challenge: bytes | None = None) -> str:
            """A challenge with words in it is a refusal, which is acknowledged with an empty line."""
            return "" if challenge else f"user={user}\1auth=Bearer {token}\1\1"

        assert self.tokens
        try:
            # A token can be too long to go on the command's own line.
            relay.auth("XOAUTH2", answer, initial_response_ok=False)
        except smtplib.SMTPAuthenticationError:
            self.tokens.forget()
            raise


class _Relay(smtplib.SMTP):
    """A connection that a deadline watches from its first byte."""

    def __init__(self, host: str, timeout: float, deadline: Deadline, is_encrypted: bool) -> None:
        super().__init__(timeout=timeout)
        self._host = host  # STARTTLS checks the certificate against it
        self._deadline = deadline
        self._is_encrypted = is_encrypted

    def open(self, port: int) -> None:
        code, greeting = self.connect(self._host, port)
        if code != 220:
            raise smtplib.SMTPConnectError(code, greeting)

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        connected = socket.create_connection((host, port), timeout)
        self._deadline.watch(connected)
        if self._is_encrypted:
            return ssl.create_default_context().wrap_socket(connected, server_hostname=host)
        return connected


def _as_header(text: str) -> str:
    """Text that looks encoded is itself encoded, so that it is shown as it was written."""
    text = " ".join(text.split())
    is_plain = text.isascii() and text.isprintable() and _ENCODED_WORD not in text
    return Header(text, "us-ascii" if is_plain else "utf-8", header_name="Subject").encode()


def _hand_over(relay: smtplib.SMTP, email: EmailMessage, to: str) -> Handover:
    try:
        relay.send_message(email, to_addrs=[to])
    except smtplib.SMTPRecipientsRefused as error:
        ((code, said),) = error.recipients.values()
        return email_refused(code, said, "the address", to)
    except smtplib.SMTPSenderRefused as error:
        return sender_refused(error.smtp_code, error.smtp_error, "our sending address")
    except smtplib.SMTPDataError as error:
        if error.smtp_code >= 400:
            return email_refused(error.smtp_code, error.smtp_error, "the email", to)
        return in_doubt("the mail relay's answer was cut short")
    except smtplib.SMTPNotSupportedError:
        return failure(Remedy.OTHER_CHANNEL, "the mail relay cannot carry that address")
    except OSError:
        return in_doubt("the mail relay's answer was lost")
    return Handover(MessageStatus.SENT)


def _not_let_in(error: OSError | NoTokenError) -> Handover:
    match error:
        case NoTokenError():
            return failure(error.remedy, str(error))
        case smtplib.SMTPAuthenticationError():
            return sender_refused(error.smtp_code, error.smtp_error, "our login")
        case smtplib.SMTPNotSupportedError():
            return failure(Remedy.PAUSE, "the mail relay does not offer STARTTLS or a login")
        case ssl.SSLCertVerificationError():
            return failure(Remedy.PAUSE, "the mail relay's certificate is not trusted")
    return failure(Remedy.RETRY, "the mail relay could not be reached")
