"""An operator's webhook, which checks each signature with the scheme's own library."""

from base64 import b64encode
from collections import deque

from standardwebhooks import Webhook, WebhookVerificationError

from tests.fakes.loopback import Loopback

SECRET = "whsec_" + b64encode(b"a key that only the tests use").decode()


class FakeDispatch(Loopback):
    """`answers` go to the next posts, in order: a status, or "drop" after reading it. After those, `usual`."""

    def __init__(self, secret=SECRET):
        self.secret = secret
        self.posts, self.keys, self.answers, self.usual = [], [], deque(), 200
        self.headers = {}

    @property
    def environment(self):
        return {"PARCELDESK_DISPATCH_URL": f"{self.url}/actions", "PARCELDESK_DISPATCH_SECRET": self.secret}

    @property
    def actions(self):
        return [post["data"]["action"] for post in self.posts]

    def answer(self, request, body):
        try:
            self.posts.append(Webhook(self.secret).verify(body, dict(request.headers)))
        except WebhookVerificationError:
            return 401, b"{}"
        self.keys.append(request.headers["Idempotency-Key"])
        status = self.answers.popleft() if self.answers else self.usual
        if status == "drop":
            return None
        return status, b'{"reason": "no van today"}' if status >= 400 else b"{}", self.headers
