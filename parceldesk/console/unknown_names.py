"""A mistyped filter matches nothing, which would look like a quiet day."""

import sys

from ledger.core.store import Ledger
from ledger.queries.counts import values_on_file
from ledger.queries.scope import EVERYTHING, Scope
from parceldesk.console.terminal import printable
from playbook.hints import did_you_mean


def warn_of_unknown_names(ledger: Ledger, scope: Scope) -> None:
    """On stderr. It is no error, since a new merchant or depot has no parcels yet."""
    if scope.is_whole_desk:
        return
    with ledger.reading() as connection:
        on_file = values_on_file(connection, EVERYTHING)
    known = {kind: set(filter(None, names)) for kind, names in on_file.items()}
    known["carrier"] = {name.lower() for name in known["carrier"]}
    known["reason"] = set(ledger.policy.reasons)
    asked = {
        "merchant": scope.merchant_id,
        "depot": scope.depot_id,
        "carrier": scope.carrier and scope.carrier.lower(),
        "reason": scope.reason,
    }
    for kind, name in asked.items():
        if name and name not in known[kind]:
            warning = f"Warning: no parcel has the {kind} {name!r}{did_you_mean(name, known[kind])}."
            print(printable(warning), file=sys.stderr)
