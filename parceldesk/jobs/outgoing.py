"""Turn a stored message into what its sender is given."""

from collections.abc import Sequence
from typing import assert_never

from inbox.choice.links import Links
from ledger.core.store import Dossier, Ledger
from notifications.channel import Outgoing
from playbook.vocabulary import Channel
from playbook.wording.phrasebook import phrasebook_for
from rules.cases.state import Message
from rules.messages.last_look import expires_at, texting_hours
from rules.messages.layout import with_link
from rules.messages.several import counting_all, naming_all, sms_for_all
from rules.policy.local import local_policy
from rules.terms import Attempt


class OutgoingMessages:
    def __init__(self, ledger: Ledger, public_url: str | None) -> None:
        self._ledger = ledger
        self._links = Links(ledger)
        self._public_url = public_url

    def build(self, dossier: Dossier, message: Message, channel: Channel, others: Sequence[str]) -> Outgoing | None:
        """The words are the same each time, so that a lost one can be looked for. None once they are erased.

        `others` are the further parcels that it is about.
        """
        customer = dossier.context.customer
        texts = dossier.texts.get(message.version, {})
        if customer is None or channel.lower() not in texts:
            return None

        now = dossier.context.now
        policy = local_policy(self._ledger.policy, dossier.state.parcel.merchant_id, dossier.context.depot)
        book = phrasebook_for(policy, customer.language)
        latest = expires_at(message, customer, policy)
        parcel, tone = dossier.state.shipment_id, message.draft.tone
        match channel:
            case Channel.SMS:
                to, body = customer.phone, sms_for_all(texts["sms"], parcel, others, book, tone)
                asks_which_parcel = "email" not in texts
                if not asks_which_parcel and (link := self._link_for(message, to)):
                    body = with_link(body, link, book)
                # A provider can queue a text for hours, and must not let it go into the night.
                latest = min(latest, texting_hours(customer, policy).closing(now))
            case Channel.EMAIL:
                to, body = customer.email, naming_all(texts["email"], parcel, others, book, tone)
                if link := self._link_for(message, to):
                    body += "\n\n" + book.say("frame.email_link", tone, link=link)
            case _:
                assert_never(channel)
        if to is None:
            return None
        attempt = Attempt(message.draft.message_id, message.attempt)
        subject = counting_all(texts.get("subject", ""), parcel, others, book, tone)
        return Outgoing(attempt, to, subject, body, good_for=latest - now)

    def _link_for(self, message: Message, to: str | None) -> str | None:
        if self._public_url is None or to is None:
            return None
        return self._public_url + self._links.path_for(message.draft.message_id, to)
