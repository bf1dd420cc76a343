import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from notifications.webhook.poster import MAX_ANSWER_BYTES, Poster
from tests.fakes.dispatch import SECRET, FakeDispatch
from tests.fakes.loopback import Loopback
from tests.fakes.stalling import ENDLESS_HEADERS, Stalling


class Trickling(Loopback):
    def answer(self, request, _body):
        request.send_response(400)
        request.end_headers()
        for _ in range(MAX_ANSWER_BYTES):
            request.wfile.write(b".")
            time.sleep(0.05)


def test_a_refusal_that_trickles_in_is_cut_short():
    with Trickling() as server:
        answer = Poster(server.url, timeout=1).post("key", {})

    assert answer.refused
    assert 0 < len(answer.text) < MAX_ANSWER_BYTES


def test_headers_that_never_end_are_given_up_at_the_deadline():
    with Stalling(ENDLESS_HEADERS) as server:
        answer = Poster(f"http://{server.address}", timeout=1).post("key", {})

    assert (answer.status, answer.in_doubt) == (None, True)


def test_a_post_that_never_left_is_not_in_doubt():
    with FakeDispatch() as server:
        pass
    assert Poster(server.url).post("key", {}) == (None, "", None, False)


@pytest.mark.parametrize(
    ("header", "minutes"),
    [("120", 2), (timedelta(minutes=30), 30), ("9" * 400, 60), (timedelta(minutes=-5), 0), ("soon", 0), ("-1", 0)],
)
def test_retry_after_is_seconds_or_a_date_and_an_hour_at_most(header, minutes):
    if isinstance(header, timedelta):
        header = format_datetime(datetime.now(UTC) + header, usegmt=True)
    with FakeDispatch() as server:
        server.usual, server.headers = 503, {"Retry-After": header}
        wait = Poster(server.url, SECRET).post("key", {}).retry_after or timedelta()

    assert round(wait.total_seconds() / 60) == minutes
