import time

from notifications.webhook.poster import MAX_ANSWER_BYTES, Poster
from tests.fakes.loopback import Loopback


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
