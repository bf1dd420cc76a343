"""Against a real SMTP server on loopback."""

import pytest

from notifications.email.sender import SmtpSender
from rules.messages.handover import Remedy
from tests.fakes.stalling import Stalling


def send(url, subject="Your parcel", body="Hello"):
    return SmtpSender(url, "Parcels <parcels@example.com>", timeout=60).mail("ada@example.com", subject, body, "msg_1")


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


@pytest.mark.parametrize(
    "subject",
    [
        "Parcel =?utf-8?q?S1=0D=0ABcc:_eve@example.com?=",
        "Parcel =?utf-8?b?UzEKUmVwbHktVG86IGV2ZUBleGFtcGxlLmNvbQ==?= é",
        "Votre colis n° 12 arrive à l'entrepôt " * 4 + "demain",
        "An update on parcel " + "S1 " * 40 + "today",
    ],
)
def test_a_subject_is_shown_as_it_was_written_and_adds_no_header(smtp, subject):
    send(smtp.url)
    send(smtp.url, subject)
    plain, email = smtp.emails
    assert (email["Subject"], email.keys()) == (subject, plain.keys())


def test_an_address_that_looks_encoded_is_not_written_to(smtp):
    handover = SmtpSender(smtp.url, "parcels@example.com").mail("=?utf-8?q?a=0ABcc?=@example.com", "Hi", "Hello", "m")
    assert (handover.remedy, smtp.emails) == (Remedy.OTHER_CHANNEL, [])


@pytest.mark.parametrize("stage", ["mishaps", "objections"])
@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        ("554 Message rejected: Email address is not verified. These failed: parcels@example.com", Remedy.PAUSE),
        ("554 Message rejected: Email address is not verified. These failed: ada@example.com", Remedy.REPORT),
        ("554 Access denied: User x is not authorized to perform ses:SendRawEmail", Remedy.PAUSE),
        ("554 5.7.1 <ada@example.com>: Relay access denied", Remedy.PAUSE),
        ("550 5.7.60 SMTP; Client may not send as this sender", Remedy.PAUSE),
        ("530 5.7.0 Authentication required", Remedy.PAUSE),
        ("550 5.7.1 Blocked by a rule of ours", Remedy.REPORT),
        ("554 Transaction failed", Remedy.REPORT),
        ("454 Throttling failure: Daily message quota exceeded", Remedy.OVER_LIMIT),
        ("454 Throttling failure: Maximum sending rate exceeded", Remedy.RETRY),
        ("550 5.1.1 <ada@example.com>: no such user", Remedy.OTHER_CHANNEL),
        ("552 5.2.2 Mailbox full", Remedy.OTHER_CHANNEL),
    ],
)
def test_a_refusal_that_is_about_us_is_told_from_one_that_is_about_the_recipient(smtp, stage, answer, remedy):
    getattr(smtp, stage).append(answer)
    handover = send(smtp.url)
    assert handover.remedy is remedy
    assert "ada@" not in handover.reason


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_a_greeting_that_never_ends_is_given_up_at_the_deadline(scheme):
    # For TLS, this is the start of a long handshake record.
    with Stalling(b"220-" if scheme == "smtp" else b"\x16\x03\x03\x3f\xff") as relay:
        sender = SmtpSender(f"{scheme}://{relay.address}", "parcels@example.com", timeout=0.5)
        assert sender.mail("ada@example.com", "Hi", "Hello", "msg_1").remedy is Remedy.RETRY


def test_a_relay_that_is_down_is_tried_again(smtp):
    smtp.close()
    assert send(smtp.url).remedy is Remedy.RETRY


def test_a_relay_that_takes_no_login_pauses_email(smtp):
    assert (send(smtp.url.replace("//", "//user:secret@")).remedy, smtp.emails) == (Remedy.PAUSE, [])
