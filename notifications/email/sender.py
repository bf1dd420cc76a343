"""Hand an email to a relay."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from urllib.parse import unquote, urlsplit

from rules.messages.handover import Handover, Remedy, failure, in_doubt
from rules.terms import MessageStatus

_THIS_MACHINE = frozenset({"localhost", "127.0.0.1", "::1"})


@dataclass(frozen=True)
class SmtpSender:
    url: str = field(repr=False)  # smtp://USER:PASSWORD@HOST:PORT, or smtps:// for TLS from the first byte
    sender: str
    timeout: float = 20

    def send(self, to: str, subject: str, body: str, key: str) -> Handover:
        """The key makes the Message-ID, so a mailbox can tell a repeat."""
        email = self._email(to, subject, body, key)
        try:
            with self._relay() as relay:
                return _hand_over(relay, email)
        except OSError as error:
            return _not_let_in(error)

    def check(self) -> str | None:
        """How to mend it, or None if all is well. Nothing is sent."""
        try:
            with self._relay():
                return None
        except OSError as error:
            return f"Email cannot be sent: {_not_let_in(error).reason}. Check PARCELDESK_SMTP_URL."

    def _email(self, to: str, subject: str, body: str, key: str) -> EmailMessage:
        email = EmailMessage()
        email["From"], email["To"], email["Subject"] = self.sender, to, " ".join(subject.split())
        email["Date"], email["Auto-Submitted"] = formatdate(usegmt=True), "auto-generated"
        email["Message-ID"] = f"<{key}@{parseaddr(self.sender)[1].rpartition('@')[2]}>"
        email.set_content(body, cte="quoted-printable")
        return email

    @contextmanager
    def _relay(self) -> Iterator[smtplib.SMTP]:
        url = urlsplit(self.url)
        host, encrypted = url.hostname or "", url.scheme == "smtps"
        if encrypted:
            tls = ssl.create_default_context()
            relay: smtplib.SMTP = smtplib.SMTP_SSL(host, url.port or 465, timeout=self.timeout, context=tls)
        else:
            relay = smtplib.SMTP(host, url.port or 587, timeout=self.timeout)
        with closing(relay):
            if not encrypted and host not in _THIS_MACHINE:
                relay.starttls(context=ssl.create_default_context())
            relay.ehlo_or_helo_if_needed()
            if url.username:
                relay.login(unquote(url.username), unquote(url.password or ""))
            yield relay
            with suppress(OSError):  # the email is taken or refused by now
                relay.quit()


def _hand_over(relay: smtplib.SMTP, email: EmailMessage) -> Handover:
    try:
        relay.send_message(email)
    except smtplib.SMTPRecipientsRefused as error:
        ((code, _),) = error.recipients.values()
        return _refusal(code, Remedy.OTHER_CHANNEL, "the address")
    except smtplib.SMTPSenderRefused as error:
        return _refusal(error.smtp_code, Remedy.PAUSE, "our sending address")
    except smtplib.SMTPDataError as error:
        return _refusal(error.smtp_code, Remedy.OTHER_CHANNEL, "the email")
    except smtplib.SMTPNotSupportedError:
        return failure(Remedy.OTHER_CHANNEL, "the mail relay cannot carry that address")
    except OSError:
        return in_doubt("the mail relay's answer was lost")
    return Handover(MessageStatus.SENT)


def _not_let_in(error: OSError) -> Handover:
    match error:
        case smtplib.SMTPAuthenticationError():
            return _refusal(error.smtp_code, Remedy.PAUSE, "our login")
        case smtplib.SMTPNotSupportedError():
            return failure(Remedy.PAUSE, "the mail relay does not offer STARTTLS or a login")
        case ssl.SSLCertVerificationError():
            return failure(Remedy.PAUSE, "the mail relay's certificate is not trusted")
    return failure(Remedy.RETRY, "the mail relay could not be reached")


def _refusal(code: int, if_permanent: Remedy, what: str) -> Handover:
    if code >= 500:
        return failure(if_permanent, f"the mail relay refused {what} ({code})")
    return failure(Remedy.RETRY, f"the mail relay put off {what} ({code})")
