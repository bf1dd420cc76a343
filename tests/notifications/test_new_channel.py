"""Adding a channel, by the recipe in docs/messaging.md. The first two classes are its folder."""

import json
from dataclasses import dataclass

import pytest
from pydantic import Field

from notifications import http
from notifications.channel import ChannelSettings
from parceldesk import providers
from parceldesk.doctor import check_up
from parceldesk.sending_control import resume_sending, sending_status
from playbook.vocabulary import Channel
from rules.messages.handover import Handover, Remedy, failure, in_doubt, unconfirmed
from rules.terms import MessageStatus
from tests.fakes.loopback import Loopback
from tests.loop import PHONE


@dataclass
class ChatSender:
    url: str

    def send(self, outgoing):
        try:
            reply = http.call("POST", self.url, 60, json={"to": outgoing.to, "text": outgoing.body})
        except http.NoReplyError as error:
            return in_doubt(str(error)) if error.may_have_arrived else failure(Remedy.RETRY, str(error))
        return Handover(MessageStatus.SENT) if reply.status == 200 else failure(Remedy.PAUSE, "the key was refused")

    def find(self, outgoing, since, known):
        return unconfirmed()

    def fetch(self, provider_id):
        return None

    def check(self):
        return None


class ChatSettings(ChannelSettings):
    label = "Chat"
    carries = Channel.SMS
    turned_on_by = "PARCELDESK_CHAT_URL"
    when_checked = "it is set"

    url: str | None = Field(default=None, alias="PARCELDESK_CHAT_URL")

    def sender(self):
        return ChatSender(self.url)


class FakeChat(Loopback):
    def __init__(self):
        self.messages, self.status = [], 200

    def answer(self, request, body):
        self.messages.append(json.loads(body))
        return self.status and (self.status, b"{}")


@pytest.fixture
def chat(monkeypatch):
    monkeypatch.setattr(providers, "CHANNELS", [ChatSettings, *providers.CHANNELS])  # the line of wiring
    with FakeChat() as chat:
        monkeypatch.setenv("PARCELDESK_CHAT_URL", chat.url)
        yield chat


def test_it_carries_texts_within_texting_hours(loop, chat, twilio):
    loop.clock.set("2026-03-03 21:30")
    loop.missed()
    assert not chat.messages
    loop.wait_until("2026-03-04 09:00")
    assert ([each["to"] for each in chat.messages], twilio.messages) == ([PHONE], [])
    assert (loop.message().channel, loop.message().status) == ("SMS", "sent")


def test_a_lost_answer_leads_to_email_and_no_second_try(loop, chat, smtp):
    chat.status = None
    loop.missed()
    loop.wait(minutes=1)
    assert (len(chat.messages), len(smtp.emails)) == (1, 1)


def test_it_is_paused_shown_checked_and_resumed_by_its_own_name(loop, chat):
    chat.status = 401
    loop.missed()
    status = sending_status(loop.ledger, providers.Providers())
    assert (status["Chat"], status["SMS"]) == ("paused: the key was refused", "configured")
    assert loop.triggers("desk:chat") == ["sending_paused"]
    assert ("Chat", "ok", "it is set") in list(check_up(None, None))

    chat.status = 200
    resume_sending(loop.ledger)
    loop.work()
    assert (loop.message().status, loop.triggers("desk:chat")) == ("sent", [])
