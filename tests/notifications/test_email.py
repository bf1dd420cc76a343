"""Against a real SMTP server on loopback."""

import pytest

from notifications.email.sender import SmtpSender
from rules.messages.handover import Remedy


def send(url, subject="Your parcel", body="Hello"):
    return SmtpSender(url, "Parcels <parcels@example.com>", timeout=60).send("ada@example.com", subject, body, "msg_1")


def test_an_email_arrives_whole_and_its_subject_cannot_add_a_header(smtp):
    body = f"Dear Zoë,\n.\nhttps://parcels.example.com/choose/{'x' * 150}/"
    assert send(smtp.url, "Parcel 1\r\nBcc: eve@example.com", body).status == "sent"
    (email,) = smtp.emails
    assert (email["Bcc"], email["Message-ID"]) == (None, "<msg_1@example.com>")
    assert email.get_content().splitlines() == body.splitlines()


@pytest.mark.parametrize(
    ("mishap", "status", "remedy"),
    [("451 Busy", "failed", Remedy.RETRY), ("550 No user", "failed", Remedy.OTHER_CHANNEL), ("drop", "unknown", None)],
)
def test_each_answer_of_the_relay_has_its_outcome(smtp, mishap, status, remedy):
    smtp.mishaps.append(mishap)
    handover = send(smtp.url)
    assert (handover.status, handover.remedy) == (status, remedy)


def test_a_relay_that_is_down_is_tried_again(smtp):
    smtp.close()
    assert send(smtp.url).remedy is Remedy.RETRY


def test_a_relay_that_takes_no_login_pauses_email(smtp):
    assert (send(smtp.url.replace("//", "//user:secret@")).remedy, smtp.emails) == (Remedy.PAUSE, [])
