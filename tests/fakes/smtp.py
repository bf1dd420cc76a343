"""A real SMTP server on loopback that keeps what it is given."""

import socket
from collections import deque
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller


class FakeSmtp:
    """`mishaps` befall the next emails, in order: a reply such as "550 No such user", or "drop" after accepting.

    `objections` answer the next emails' content. `on_email` is called before each one is accepted.
    """

    def __init__(self, **options):
        self.emails, self.mishaps, self._options = [], deque(), options
        self.objections, self.on_email, self.encrypted = deque(), lambda: None, []

    def __enter__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30, **self._options)
        self._controller.start()
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    @property
    def url(self):
        return f"smtp://127.0.0.1:{self.port}"

    @property
    def environment(self):
        return {"PARCELDESK_SMTP_URL": self.url, "PARCELDESK_EMAIL_FROM": "Parcels <parcels@example.com>"}

    @property
    def bodies(self):
        return [email.get_content() for email in self.emails]

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.mishaps and self.mishaps[0] != "drop":
            return self.mishaps.popleft()
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.objections:
            return self.objections.popleft()
        self.on_email()
        self.encrypted.append(server.transport.get_extra_info("ssl_object") is not None)
        self.emails.append(message_from_bytes(envelope.content, policy=policy.default))
        if self.mishaps and self.mishaps.popleft() == "drop":
            server.transport.abort()
        return "250 OK"
