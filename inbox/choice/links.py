"""A signed link that stands for one message and expires."""

from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from itsdangerous import BadData, URLSafeSerializer

from ledger.core.store import Ledger

PATH = "/choose"
LIFETIME = timedelta(days=10)  # outlasts a depot hold with a weekend and a holiday in it


class Invitation(NamedTuple):
    shipment_id: str
    message_id: str


class Links:
    def __init__(self, ledger: Ledger) -> None:
        self._signer = URLSafeSerializer(ledger.secret("choice_key"), signer_kwargs={"digest_method": sha256})

    def path_for(self, invitation: Invitation, now: datetime) -> str:
        # A token can end in "-" or "_", which mail readers leave out of a link. The slash keeps it in.
        return f"{PATH}/{self._signer.dumps([*invitation, int((now + LIFETIME).timestamp())])}/"

    def read(self, token: str, now: datetime) -> Invitation | None:
        """None if it was altered or has expired."""
        try:
            shipment_id, message_id, expires = self._signer.loads(token)
        except BadData:
            return None
        return Invitation(shipment_id, message_id) if now.timestamp() < expires else None
