"""Each kind of stream: which rules decide it, and which tables it fills."""

from typing import Any

from sqlalchemy import Table

from ledger.core.kind import StreamKind
from ledger.kinds.customers import Customers
from ledger.kinds.depots import Depots
from ledger.kinds.incidents import Incidents
from ledger.kinds.lessons import Lessons
from ledger.kinds.lockers import Lockers
from ledger.kinds.notices import Notices
from ledger.kinds.shipments import Shipments
from ledger.kinds.switches import Switches

# In the order that every writer takes their locks.
KINDS: tuple[type[StreamKind[Any, Any]], ...] = (
    Shipments,
    Customers,
    Lockers,
    Depots,
    Switches,
    Incidents,
    Notices,
    Lessons,
)

# The tables that hold nothing but what the log says. Those whose rows are locks come first.
PROJECTIONS: tuple[Table, ...] = (
    *(kind.heads for kind in KINDS),
    *dict.fromkeys(table for kind in KINDS for table in kind.projections),
)
