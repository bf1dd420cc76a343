"""The link to a customer's page: short enough for a text, and of no use to anyone who has to guess it."""

import hmac
import re
from base64 import b32decode, b32encode
from datetime import timedelta
from hashlib import sha256

from itsdangerous import BadData, URLSafeSerializer

from ledger.core.store import Dossier, Ledger
from ledger.messaging.told import messages_starting, parcels_in_group

PATH = "/choose"
LIFETIME = timedelta(days=30)  # outlasts the furthest day that can be chosen, and a hold at the depot after it

_MESSAGE = "msg_"
_LOCATOR_BYTES = 4
_SIGNATURE_BYTES = 8
_TOKEN = re.compile("[a-z2-7]{20}", re.ASCII | re.IGNORECASE)


class Links:
    """A token is the start of a message's id, and a signature of that id and the phone or email that it went to.

    So nothing is stored, and a link stops working when a wrong number is corrected or the customer is erased.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._key = ledger.secret("choice_key")

    def path_for(self, message_id: str, sent_to: str) -> str:
        return f"{PATH}/{self._token(message_id, sent_to)}"

    def parcels_behind(self, token: str) -> list[Dossier]:
        """The message's own parcel, and then the others of its order. Empty if the link is altered or has expired."""
        found = self._short(token.lower()) if _TOKEN.fullmatch(token) else self._long(token)
        if found is None:
            return []
        dossier, message_id = found
        state = dossier.state
        draft = state.messages[message_id].draft
        if state.erased or dossier.context.now >= draft.at + LIFETIME:
            return []
        if draft.group is None or state.parcel.customer_id is None:
            return [dossier]
        with self._ledger.reading() as connection:
            group = parcels_in_group(connection, state.parcel.customer_id, draft.group)
        others = self._ledger.dossiers(set(group) - {state.shipment_id})
        theirs = [
            each for _, each in sorted(others.items()) if each.state.parcel.customer_id == state.parcel.customer_id
        ]
        return [dossier, *theirs]

    def _token(self, message_id: str, sent_to: str) -> str:
        locator = bytes.fromhex(message_id.removeprefix(_MESSAGE))[:_LOCATOR_BYTES]
        signature = hmac.digest(self._key.encode(), f"{message_id} {sent_to}".encode(), sha256)[:_SIGNATURE_BYTES]
        return b32encode(locator + signature).decode().rstrip("=").lower()

    def _short(self, token: str) -> tuple[Dossier, str] | None:
        locator = b32decode(f"{token}====", casefold=True)[:_LOCATOR_BYTES]
        with self._ledger.reading() as connection:
            candidates = messages_starting(connection, _MESSAGE + locator.hex())
        for message_id, shipment_id in candidates.items():
            dossier = self._ledger.dossiers([shipment_id])[shipment_id]
            customer = dossier.context.customer
            contacts = filter(None, (customer.phone, customer.email) if customer else ())
            if any(hmac.compare_digest(token, self._token(message_id, contact)) for contact in contacts):
                return dossier, message_id
        return None

    def _long(self, token: str) -> tuple[Dossier, str] | None:
        """As the first release wrote them in emails."""
        signer = URLSafeSerializer(self._key, signer_kwargs={"digest_method": sha256})
        try:
            shipment_id, message_id, expires = signer.loads(token)
        except BadData:
            return None
        dossier = self._ledger.dossiers([shipment_id])[shipment_id]
        is_good = dossier.context.now.timestamp() < expires and message_id in dossier.state.messages
        return (dossier, message_id) if is_good else None
