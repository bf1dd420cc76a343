import pytest

from parceldesk import ParceldeskError
from parceldesk.providers import Providers
from tests.depot import parceldesk


def test_sending_is_stopped_shown_and_resumed_from_the_command_line(loop, twilio, tmp_path):
    def sending(verb):
        done = parceldesk("sending", verb, "--db", tmp_path / "desk.db")
        assert done.returncode == 0, done.stderr
        return done.stdout

    loop.missed()
    sending("stop")
    loop.missed(shipment_id="S2")
    assert sending("status").splitlines() == [
        "Sending:  stopped",
        "SMS:      configured",
        "Email:    configured",
        "Dispatch: configured",
        "Messages: 1 drafted, 1 sent",
    ]
    assert sending("resume") == "Sending has resumed.\n"
    loop.work()
    assert len(twilio.messages) == 2


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"TWILIO_ACCOUNT_SID": "AC1", "TWILIO_AUTH_TOKEN": "hunter2"}, "needs TWILIO_FROM and PARCELDESK_PUBLIC_URL"),
        ({"PARCELDESK_PUBLIC_URL": "parcels.example.com"}, "PARCELDESK_PUBLIC_URL: write it as in https://"),
        ({"PARCELDESK_SMTP_URL": "smtp://me:hunter2@127.0.0.1"}, "needs PARCELDESK_EMAIL_FROM"),
        ({"PARCELDESK_SMTP_URL": "me:hunter2@127.0.0.1"}, "PARCELDESK_SMTP_URL: write it as in smtp://"),
        ({"PARCELDESK_DISPATCH_URL": "http://127.0.0.1/hunter2"}, "needs PARCELDESK_DISPATCH_SECRET"),
        ({"PARCELDESK_DISPATCH_SECRET": "hunter2"}, "PARCELDESK_DISPATCH_SECRET: make one with"),
        ({"PARCELDESK_SENDS_PER_MINUTE": "0"}, "PARCELDESK_SENDS_PER_MINUTE: "),
    ],
)
def test_a_provider_that_is_half_configured_is_refused_and_no_secret_is_shown(monkeypatch, settings, complaint):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ParceldeskError, match=complaint) as refused:
        Providers()
    assert "hunter2" not in str(refused.value)
