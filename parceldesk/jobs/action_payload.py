"""What the dispatch webhook is sent. Its fields are public."""

from ledger.core.store import Dossier
from rules.cases.state import Action

_AS_REQUESTED = {"priority", "steps", "locker_id", "by", "amount", "withdraws"}


def action_payload(dossier: Dossier, action: Action) -> dict[str, object]:
    state, request = dossier.state, action.request
    texts = dossier.texts.get(action.version, {})
    data = {
        "action_id": request.action_id,
        "action": request.kind,
        "shipment_id": state.shipment_id,
        "sequence": action.version,
        "case_id": action.case_id,
        "customer_id": state.parcel.customer_id,
        **request.model_dump(include=_AS_REQUESTED),
        "details": texts.get("details"),
        "address": texts.get("new_address"),
        "reason": request.reason,
        "carrier": request.carrier or state.parcel.carrier,
        "merchant_id": request.merchant_id or state.parcel.merchant_id,
        "order_id": request.order_id or state.parcel.order_id,
    }
    return {"type": f"action.{request.kind}", "timestamp": request.at, "data": data}
