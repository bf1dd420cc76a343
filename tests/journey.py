"""One shipment taken through the pure rules, with no database: past events, a command, the events that follow."""

from datetime import timedelta
from hashlib import sha256

from agents.tables import advise_by_tables
from playbook.loader import default_policy
from playbook.vocabulary import Capacity, Channel, Package, Size, Status, Tier, Tone
from rules import commands as c
from rules.advice import Brief
from rules.cases.decide import decide
from rules.cases.evolve import evolve
from rules.cases.state import Shipment
from rules.cases.update import snapshot_of
from rules.events import ActionRequested, Decided, MessageDrafted
from rules.facts import Facts, Reading
from rules.inputs import Customer, Locker, Scan
from rules.reading import read_scan
from tests.fakes.clock import TUESDAY


def digest(text):
    return sha256(text.encode()).hexdigest()[:16]


def locker(locker_id="L1", **fields):
    usual = {"address": "5 Market Square", "zip_code": "60601", "operating_hours": "6AM-10PM"}
    room = {"capacity_status": Capacity.AVAILABLE, "max_package_size": Size.LARGE}
    return Locker(locker_id=locker_id, **(usual | room | fields))


class Journey:
    def __init__(self, tier="STANDARD", package="STANDARD", size="SMALL", history=0, lockers=(), **customer):
        self.policy, self.now = default_policy(), TUESDAY
        self.state, self.events = Shipment("S1"), []
        self.package, self.size = Package(package), size and Size(size)
        self.history, self.lockers = history, tuple(lockers)
        reachable = {"name": "Ada Okafor", "phone": "+13125550142", "email": "ada@example.com", "sms_consent": True}
        self.customer = Customer(customer_id="C1", tier=Tier(tier), **(reachable | customer))

    @property
    def context(self):
        return c.Context(self.now, digest, self.customer, self.history, lockers=self.lockers)

    def do(self, command):
        events = decide(self.state, command, self.context, self.policy)
        for event in events:
            self.state = evolve(self.state, event)
        self.events += events
        return events

    def later(self, **span):
        self.now += timedelta(**span)
        return self

    def take(self, status, note="", facts=None, **fields):
        """Returns the outcome. With `facts`, the note readers are bypassed."""
        usual = {"at": self.now, "customer_id": "C1", "zip_code": "60601", "package": self.package, "size": self.size}
        scan = Scan(shipment_id="S1", status=Status(status), note=note, **(usual | fields))
        command = (
            read_scan(scan, self.policy) if facts is None else c.RecordScan("S1", scan, Reading(facts=Facts(**facts)))
        )
        events = self.do(command)
        return events[0].outcome if events else "duplicate"

    def advice(self):
        """The agents' answer to the exception now awaited, as a command."""
        awaited, case = self.state.awaiting, self.state.case
        parcel = snapshot_of(self.state, self.context, case.reported_at)
        read = (awaited.status, "", awaited.reading, awaited.carried)
        brief = Brief("S1", *read, parcel, (), (), Channel.SMS, Tone.CASUAL, case.spent)
        return c.TakeAdvice("S1", awaited.decision_id, advise_by_tables(brief, self.policy))

    def scan(self, status, note="", facts=None, **fields):
        """Take a scan and decide it. Returns the plan, or the outcome if it was no exception."""
        outcome = self.take(status, note, facts, **fields)
        if outcome != "exception":
            return outcome
        self.do(self.advice())
        return self.last(Decided).plan

    def report(self, attempt=None, **facts):
        return self.scan("EXCEPTION", facts=facts, attempt_number=attempt)

    def rule(self, verdict, **details):
        return self.do(c.RuleOnWorkOrder("S1", "maya", self.state.revision, verdict, **details))

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def last(self, kind):
        return self.all(kind)[-1]

    @property
    def actions(self):
        return [action.kind for action in self.all(ActionRequested)]

    @property
    def letter(self):
        return self.last(MessageDrafted).texts
