import socket

from parceldesk.serving import listen


def test_answers_are_not_held_back_to_fill_a_packet():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname(), timeout=30):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
