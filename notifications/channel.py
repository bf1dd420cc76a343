"""What a channel has to provide. docs/messaging.md has the steps for adding one."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar, Protocol

from notifications.settings import ProviderSettings
from playbook.vocabulary import Channel
from rules.messages.handover import Handover
from rules.terms import Attempt


@dataclass(frozen=True)
class Outgoing:
    """One attempt at a message, ready to go."""

    attempt: Attempt
    to: str  # a phone number in E.164, or an email address
    subject: str
    body: str
    good_for: timedelta  # how long the provider may keep it queued


class Sender(Protocol):
    def send(self, outgoing: Outgoing) -> Handover:
        """Makes one try, within a deadline."""

    def find(self, outgoing: Outgoing, since: datetime, known: Collection[str]) -> Handover | None:
        """Looks for a message whose answer was lost, among those with ids not `known`. None means look again later."""

    def fetch(self, provider_id: str) -> Handover | None:
        """How a message stands whose receipt never came. None means ask again later."""

    def check(self) -> str | None:
        """How to mend it, or None if all is well. Nothing is sent."""


class ChannelSettings(ProviderSettings):
    # The kind of message that it carries. That sets the wording, the address, consent and quiet hours.
    carries: ClassVar[Channel]

    @abstractmethod
    def sender(self) -> Sender:
        """Called only if the channel is turned on."""
