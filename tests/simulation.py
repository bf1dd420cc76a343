"""A desk that is driven at random through the real ledger, with what must hold after every step."""

import tempfile
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from ledger.core.metadata import Mode
from ledger.incidents import managing
from ledger.incidents.watching import watch
from ledger.lessons import teaching
from ledger.projections.rebuild import rebuild
from ledger.queries.incidents import list_incidents
from ledger.tables.personal import rejections
from parceldesk.jobs.incidents import incident_lanes
from parceldesk.jobs.timers import timer_lane, watch_chores
from parceldesk.jobs.worker import Worker
from parceldesk.settings import load_settings
from parceldesk.wiring import open_runtime
from playbook.vocabulary import ActionKind
from rules import commands as c
from rules import events as e
from rules.cases.evolve import evolve
from rules.cases.phases import check_move
from rules.cases.preview import options
from rules.cases.state import Shipment
from rules.incidents.commands import EndIncident, SetLastDay
from rules.incidents.scope import Scope
from rules.instructions import Instruction, Source
from rules.messages.script import Choice, Promise
from rules.terms import ActionStatus, MessageStatus, ReplyKind, Verdict
from tests.depot import Depot
from tests.fakes.clock import FakeClock

SLOTS = 1
PARCELS = {"S1": "STANDARD", "S2": "STANDARD", "S3": "PERISHABLE"}
UNREAD = "Zxq wibble 42 frobnicated"
ROUTINE = ("PICKED_UP", "IN_TRANSIT", "OUT_FOR_DELIVERY", "READY_FOR_PICKUP", "RETURNING", "DELIVERED", "RETURNED")
REASONS = (
    *("nobody_home", "no_access", "weather", "delay", "unit_missing", "refused", "requested_day", "awaiting_pickup"),
    *("minor_damage", "moderate_damage", "severe_damage", "lost", "safety", "deceased", "cooling_failed"),
    *("customs_processing", "returning", "cancelled", "informational"),
)
SCANS = (
    st.sampled_from([{"status": status} for status in ROUTINE])
    | st.sampled_from([{"status": "EXCEPTION", "reason": reason, "note": reason} for reason in REASONS])
    | st.sampled_from([{"status": "ATTEMPTED", "attempt_number": 3}, {"status": "EXCEPTION", "note": UNREAD}])
)
INSTRUCTIONS = st.sampled_from(
    [
        *({"days_on": days} for days in (1, 3, 20)),
        *({name: "4B"} for name in ("address", "details", "safe_place")),
        *({name: True} for name in ("release", "locker", "collect", "hold", "send_back", "replace")),
        *({"credit": 5}, {"message": "Hello"}, {"strike_attempt": True}, {"delivered": True}),
    ]
)
SHIPMENTS = st.sampled_from(sorted(PARCELS))
_MOVES = frozenset(ActionKind) - {ActionKind.CREDIT}
_PROMISE_NOTHING = (None, Promise.LOOKING, Promise.NOTHING_MORE, Promise.NOTED)


class Desk(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.clock, self.stack = FakeClock(), ExitStack()
        self.db = str(Path(self.stack.enter_context(tempfile.TemporaryDirectory()), "desk.db"))
        self.replies = 0
        self.restart()
        self.depot.customer(tier="VIP")
        self.depot.locker(free_slots=SLOTS, refrigerated=True)
        self.depot.runtime.intake.stamp()

    def teardown(self):
        with self.stack:
            self.rebuilding_changes_nothing()
            self.every_case_ends()

    # What happens.

    @rule()
    def restart(self):
        runtime = open_runtime(load_settings(db=self.db), Mode.LIVE, clock=self.clock)
        self.depot = Depot(self.stack.enter_context(runtime), self.clock)
        self.ledger = self.depot.ledger

    @rule(shipment=SHIPMENTS, scan=SCANS, hours_ago=st.sampled_from([0, 0, 0, 5, 30]), decided=st.booleans())
    def scan(self, shipment, scan, hours_ago, decided):
        self.clock.advance(minutes=20)
        fields = dict(scan, timestamp=(self.clock() - timedelta(hours=hours_ago)).isoformat())
        status, note = fields.pop("status"), fields.pop("note", "")
        self.depot.take(self.depot.row(status, note, shipment, package_type=PARCELS[shipment], **fields))
        if decided:
            self.depot.advise()

    @rule(shipment=SHIPMENTS, scan=SCANS)
    def scan_and_follow_through(self, shipment, scan):
        self.scan(shipment, scan, 0, True)
        self.dispatch_answers(shipment, ActionStatus.ACCEPTED)
        self.provider_answers(shipment, MessageStatus.SENT)

    @rule()
    def agents_answer(self):
        self.depot.advise()

    @rule(shipment=SHIPMENTS, status=st.sampled_from([ActionStatus.ACCEPTED] * 3 + [ActionStatus.REFUSED]))
    def dispatch_answers(self, shipment, status):
        for action in self.depot.state(shipment).unanswered_actions:
            self.attempt(c.ReportAction(shipment, action.request.action_id, status))

    @rule(shipment=SHIPMENTS, status=st.sampled_from([MessageStatus.SENT] * 3 + [MessageStatus.FAILED]))
    def provider_answers(self, shipment, status):
        for message_id, message in self.depot.state(shipment).messages.items():
            if message.status is MessageStatus.QUEUED:
                self.attempt(c.ReportMessage(shipment, message_id, status, message.attempt))

    @rule(shipment=SHIPMENTS, kind=st.sampled_from(ReplyKind), choice=st.sampled_from(Choice), asked=INSTRUCTIONS)
    def customer_replies(self, shipment, kind, choice, asked):
        self.replies += 1
        instruction = self.instruction(asked) if kind is ReplyKind.INSTRUCTION else None
        chosen = choice if kind is ReplyKind.CHOICE else None
        self.attempt(c.TakeReply(shipment, f"r{self.replies}", kind, "4B", chosen, instruction))

    @rule(shipment=SHIPMENTS, source=st.sampled_from([Source.PAGE, Source.STAFF]), asked=INSTRUCTIONS)
    def instruct(self, shipment, source, asked):
        self.attempt(c.GiveInstruction(shipment, source, self.instruction(asked), "maya", reason="Agreed by phone"))

    @rule(shipment=SHIPMENTS, pick=st.integers(0, 8))
    def person_rules(self, shipment, pick):
        state, context, _ = self.ledger.dossiers([shipment])[shipment]
        if offered := options(state, context, self.ledger.policy):
            option = offered[pick % len(offered)]
            self.attempt(c.RuleOnWorkOrder(shipment, "maya", state.revision, option.verdict, option.disposition, "Why"))

    @rule(hours=st.sampled_from([1, 20, 50, 200]))
    def time_passes(self, hours):
        self.clock.advance(hours=hours)
        lanes = [timer_lane(self.ledger), *incident_lanes(self.ledger)]
        Worker(self.ledger, lanes, watch_chores(self.ledger)).drain()

    @rule()
    def locker_is_recounted(self):
        """Truthfully: the count sees only the parcels that are inside."""
        inside = sum(state.slot_filled_at is not None for state in self.states())
        self.clock.advance(minutes=1)
        self.depot.locker(free_slots=SLOTS - inside, refrigerated=True, as_of=self.clock().isoformat())

    @rule(days=st.integers(0, 4), change=st.sampled_from(["declare", "move", "end"]), applied=st.booleans())
    def incident_changes(self, days, change, applied):
        until = managing.today(self.ledger) + timedelta(days=days)
        with self.ledger.reading() as connection:
            known = list_incidents(connection)
        if change == "declare" or not known:
            managing.declare(self.ledger, "weather", Scope(zips=("606",)), until, "maya")
        else:
            incident_id = known[0].incident_id
            self.attempt(
                SetLastDay(incident_id, until, "maya") if change == "move" else EndIncident(incident_id, "maya")
            )
        if applied:
            Worker(self.ledger, incident_lanes(self.ledger)).drain()
            watch(self.ledger)

    @rule(reason=st.sampled_from(REASONS))
    def lesson_is_taught(self, reason):
        lesson = teaching.Unread(None, None, UNREAD).by_text(reason)
        teaching.propose(self.ledger, lesson, "maya")
        teaching.confirm(self.depot.runtime.intake, lesson.lesson_id, "tom", apply=True)

    # What must hold.

    @invariant()
    def the_rules_never_fail_on_a_scan(self):
        assert self.depot.rows(rejections) == []

    @invariant()
    def a_locker_is_never_overbooked(self):
        assert sum(state.slot is not None for state in self.states()) <= SLOTS

    @invariant()
    def no_parcel_has_two_live_courses(self):
        for state in self.states():
            unanswered = Counter(each.request.kind for each in state.unanswered_actions)
            assert unanswered[ActionKind.REROUTE] + unanswered[ActionKind.RETURN] + unanswered[ActionKind.HOLD] <= 1
            if unanswered[ActionKind.REDELIVER]:
                assert not unanswered[ActionKind.REROUTE] + unanswered[ActionKind.RETURN]
            if state.slot and not state.blocked and not state.awaiting:
                assert state.standing.locker_id == state.slot

    @invariant()
    def every_open_case_has_a_timer_or_a_work_order(self):
        for state in self.states():
            if state.open_case:
                is_watched = state.timers or state.should_be_moving or state.open_order
                assert is_watched or state.awaiting, state.open_case

    def check_the_log(self, shipment):
        """Each event against the state that it met."""
        state = Shipment(shipment)
        for _, _, event in self.ledger.history(shipment):
            if isinstance(event, e.ActionRequested) and state.blocked:
                assert event.kind not in _MOVES - {ActionKind.HOLD}, "a blocking work order allows only a hold"
            if isinstance(event, e.MessageMoved) and event.status is MessageStatus.QUEUED:
                self.check_promise(state, state.messages[event.message_id])
            after = evolve(state, event)
            check_move(state.phase, after.phase)
            state = after

    def check_promise(self, state, message):
        """Nothing is promised that dispatch did not accept."""
        if message.draft.promise in _PROMISE_NOTHING:
            return
        its_own = [each for each in state.actions.values() if message.version - 4 < each.version < message.version]
        assert not state.unanswered_actions
        assert all(each.stands or each.request.at != message.draft.at for each in its_own[-1:])

    @invariant()
    def the_log_keeps_its_rules(self):
        for shipment in PARCELS:
            self.check_the_log(shipment)

    @rule()
    def rebuilding_changes_nothing(self):
        before = self.depot.projections()
        with self.ledger.transaction() as transaction:
            rebuild(transaction.connection, self.ledger.policy.calendar.timezone)
        assert self.depot.projections() == before

    def every_case_ends(self):
        """With no further scan or reply, and a desk that only clears its work orders."""
        for _ in range(8):
            if not any(state.open_case for state in self.states()):
                return
            self.depot.advise()
            for shipment in PARCELS:
                self.clear_work_order(shipment)
                self.dispatch_answers(shipment, ActionStatus.ACCEPTED)
                self.provider_answers(shipment, MessageStatus.SENT)
            self.time_passes(24 * 32)
        assert [(state.open_case, state.stall) for state in self.states() if state.open_case] == []

    # Shorthand.

    def clear_work_order(self, shipment):
        state = self.depot.state(shipment)
        if state.blocked:
            self.attempt(c.RuleOnWorkOrder(shipment, "maya", state.revision, Verdict.DISMISSED, reason="Nothing to do"))

    def states(self):
        return [self.depot.state(shipment) for shipment in PARCELS]

    def instruction(self, asked):
        if "days_on" in asked:
            return Instruction(day=managing.today(self.ledger) + timedelta(days=asked["days_on"]))
        return Instruction(**asked)

    def attempt(self, command):
        """It may be refused. Any other error is a fault in the rules."""
        (applied,) = self.ledger.apply([command])
        if applied.error and not isinstance(applied.error, c.RefusedError):
            raise applied.error
