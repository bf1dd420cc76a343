"""Write a synthetic database of the present format, with every kind of event, and what `export` gives for it.

python -m tests.ledger.formats.write
"""

import os
import sqlite3
from contextlib import chdir, closing
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.environment import only_settings
from inbox.logins import Logins
from ledger.access.accounts import Role
from ledger.core.metadata import Mode
from ledger.incidents import managing
from ledger.lessons import teaching
from ledger.migrations import known_revisions
from ledger.privacy.erasure import erase_customer
from parceldesk.settings import load_settings
from parceldesk.wiring import open_runtime
from rules import commands as c
from rules.advice import Advice, DecidedBy, Move, Opinion
from rules.incidents.scope import Scope
from rules.instructions import Instruction, Source
from rules.terms import Verdict
from tests.depot import ORIGIN, Depot, parceldesk
from tests.fakes.agents import sensible
from tests.fakes.clock import FakeClock
from tests.fakes.dispatch import FakeDispatch
from tests.fakes.openai import FakeOpenAI
from tests.fakes.smtp import FakeSmtp
from tests.fakes.twilio import FakeTwilio
from tests.inbox.staff import PASSWORD
from tests.loop import Loop

FOLDER = Path(__file__).parent


def live_some_days(loop):
    ledger, intake = loop.ledger, loop.runtime.intake
    Logins(ledger).add("maya", Role.ADMIN, PASSWORD)
    lose_one_for_good(loop)
    loop.customer()
    loop.customer("C2", name="Ben Moss", phone="+13125550143", email="ben@example.com", tier="VIP")
    loop.customer("C3", name="Cleo Ng", phone="+13125550144", email="cleo@example.com")
    loop.locker(free_slots=1)
    intake.take_reference("shipments", [(ORIGIN, intake.read("shipments", '{"shipment_id": "S1", "carrier": "Acme"}'))])

    loop.missed(attempt=2)
    loop.receipt("delivered")
    loop.reply("2")
    loop.wait(hours=1)
    loop.tell("READY_FOR_PICKUP")
    loop.wait(minutes=20)
    loop.tell("COLLECTED")
    loop.reply("STOP")

    loop.tell("LOST", shipment_id="S2", customer_id="C2")
    ledger.execute(c.Assign("S2", "maya", "maya"))
    ledger.execute(c.Snooze("S2", "maya", loop.state("S2").revision, loop.clock() + timedelta(hours=1)))
    ledger.execute(c.Comment("S2", "maya", "Asked the hub"))
    loop.wait(hours=2)
    ledger.execute(c.RuleOnWorkOrder("S2", "maya", loop.state("S2").revision, Verdict.APPROVED))
    loop.tell("DAMAGED", "Found, but soaked and leaking", "S2", customer_id="C2")

    loop.no_address("S3", customer_id="C3")
    loop.wait(hours=1)
    loop.tell("OUT_FOR_DELIVERY", shipment_id="S3", customer_id="C3")
    late = Advice(DecidedBy.MODEL, Opinion(), (Move(step="resolution", verdict="proposed", model="cheap"),))
    ledger.execute(c.TakeAdvice("S3", "overtaken", late))
    erase_customer(ledger, "C3")

    live_the_later_features(loop)

    loop.no_address("S4")
    loop.take(loop.row("BEAMED_UP", shipment_id="S5"), loop.row("REFUSED", shipment_id="S6"))


def live_the_later_features(loop):
    """Those that format 0001 lacked. This customer has no phone or email, so nothing is sent."""
    ledger, theirs = loop.ledger, {"customer_id": "C4", "delivery_address": "3 Mill Lane, Fairview, IL 60702"}
    loop.depot(serves_zips="60702")
    loop.describe("T1", merchant_id="acme", order_id="O1", value=40, promised_by="2026-03-20")
    loop.missed(shipment_id="T1", **theirs)
    for instruction in (Instruction(strike_attempt=True), Instruction(day=date(2026, 3, 6), details="Gate 4411")):
        ledger.execute(c.GiveInstruction("T1", Source.STAFF, instruction, "maya"))
    loop.wait(minutes=20)
    loop.tell("RETURNING", shipment_id="T1", **theirs)

    loop.tell("EXCEPTION", shipment_id="T2", reason="awaiting_pickup", **theirs)
    loop.missed(attempt=3, shipment_id="T3", **theirs)
    loop.wait(minutes=20)
    loop.tell("READY_FOR_PICKUP", shipment_id="T3", **theirs)

    loop.tell("EXCEPTION", "Zxq wibble frobnicated", "T4", **theirs)
    lesson = teaching.Unread(None, None, "Zxq wibble frobnicated").by_text("weather")
    teaching.propose(ledger, lesson, "maya")
    teaching.confirm(loop.runtime.intake, lesson.lesson_id, "maya", apply=True)
    teaching.revoke(loop.runtime.intake, lesson.lesson_id, "maya")
    managing.declare(ledger, "weather", Scope(zips=("607",)), date(2026, 3, 4), "maya")
    loop.work()


def lose_one_for_good(loop):
    """A month before the rest."""
    loop.clock.advance(days=-45)
    loop.tell("DELAYED", shipment_id="T0", customer_id="C4")
    for _ in range(9):
        loop.wait(days=5)


def main():
    database, clock = FOLDER / f"{known_revisions()[-1]}.sqlite", FakeClock()
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        FakeTwilio(clock) as twilio,
        FakeSmtp() as smtp,
        FakeDispatch() as dispatch,
        FakeOpenAI(sensible) as model,
    ):
        settings = only_settings(twilio.environment | smtp.environment | dispatch.environment | model.env)
        os.environ.clear()
        os.environ.update(settings | {"PYTHONPATH": str(FOLDER.parents[2])})
        with open_runtime(load_settings(db="desk.db"), Mode.LIVE, clock=clock) as runtime:
            live_some_days(Loop(Depot(runtime, clock), twilio))
        with closing(sqlite3.connect("desk.db")) as connection:
            connection.execute("PRAGMA page_size = 512")  # most tables hold a few rows
            connection.execute("VACUUM INTO ?", [str(database)])  # refuses to overwrite a released one
        database.with_suffix(".jsonl").write_text(parceldesk("export", "--db", "desk.db", "--format", "jsonl").stdout)


if __name__ == "__main__":
    main()
