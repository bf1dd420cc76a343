import random

import pytest
from sqlalchemy import Boolean, Float, Integer
from sqlmodel import SQLModel

from ledger.messaging.inbound import stranger_stream
from ledger.privacy.erasure import PERSONAL_TABLES, erase_customer
from ledger.projections.rebuild import rebuild
from ledger.tables.columns import Moment
from ledger.tables.operations import jobs
from ledger.tables.personal import contacts, rejections, scan_texts, texts
from parceldesk.jobs.inbound import take_text
from rules.advice import Advice, DecidedBy, Move, Opinion
from rules.commands import Comment, GiveInstruction, RuleOnWorkOrder, TakeAdvice
from rules.events import Decided
from rules.instructions import Instruction, Source
from rules.policy.plan import HOLD
from rules.terms import Verdict
from tests.depot import ORIGIN, parceldesk
from tests.dumps import found_in
from tests.fakes.agents import sensible
from tests.fakes.openai import FakeOpenAI

PHONE, OLD_PHONE, ADDRESS = "+13125550177", "+13125550166", "88 Quillfeather Row, Fairview, IL 60601"
ZORA = {"name": "Zorabel Vantongeren", "phone": PHONE, "email": "zv1984@example.org"}

# One word for each way in. None is a word of anyone else's, or of a template's.
HERS = {
    "name": "Zorabel",
    "surname": "Vantongeren",
    "phone": "3125550177",
    "earlier phone": "3125550166",
    "email": "zv1984",
    "address": "Quillfeather",
    "imported address": "Thistledown",
    "note": "Bassoon",
    "reply": "Marzipan",
    "unread text": "Gooseberry",
    "text with no parcel": "Periwinkle",
    "access details": "Wombat",
    "safe place": "Gazebo",
    "new address": "Larkspur",
    "pickup point": "Quince",
    "comment": "Ocelot",
    "reason": "Tamarind",
    "edited message": "Zeppelin",
    "model's prose": "Narwhal",
    "dispatch's words": "no van today",
    "rejected scan": "Kumquat",
    "row that is not JSON": "Lorikeet",
    "rejected customer row": "Obsidian",
}

# Why each other table with text in it needs no erasing.
IMPERSONAL = {
    "events": "ids, typed facts and keyed digests; an event's words go to `texts`",
    "scans": "the same, with their words in `scan_texts`",
    "jobs": "a job names its event, and carries nothing else",
    "desk": "keys and times",
    "sends": "ids",
    "erased_inputs": "keyed digests",
    **dict.fromkeys(("users", "passes", "login_tries", "tokens"), "the desk's own staff and programs"),
    **dict.fromkeys(
        (
            *("shipments", "cases", "decisions", "model_calls", "work_orders", "messages", "actions"),
            *("reservations", "tallies", "customers", "lockers", "locker_zips", "switches"),
            *("depots", "depot_zips", "notices", "incidents", "lessons", "parcel_tallies"),
        ),
        "rebuilt from `events` alone",
    ),
}


def test_every_table_with_text_is_either_erased_or_declared_free_of_personal_data():
    with_text = {
        table.name
        for table in SQLModel.metadata.tables.values()
        if not all(isinstance(column.type, Integer | Float | Boolean | Moment) for column in table.columns)
    }
    assert with_text - {table.name for table in PERSONAL_TABLES} == set(IMPERSONAL)


@pytest.fixture
def model(monkeypatch):
    def chatty(request):
        answer = sensible(request)
        is_hers = "reasoning" in answer and HERS["note"] in request.user
        return answer | {"reasoning": "She keeps a Narwhal."} if is_hers else answer

    with FakeOpenAI(chatty) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


def her_scan(depot, status, note="Bassoon practice, nobody came to the door", shipment_id="Z1", **fields):
    return depot.row(status, note, shipment_id, **{"customer_id": "Z", "delivery_address": ADDRESS} | fields)


def post(depot, kind, content):
    depot.runtime.intake.take_reference(kind, [(ORIGIN, depot.runtime.intake.read(kind, content))])


def her_feed(depot):
    """Gives a function that delivers it, and can deliver it again."""
    scans = [
        her_scan(depot, "ATTEMPTED"),
        her_scan(depot, "LOST", shipment_id="Z2", package_size="Vantongeren"),  # a warning would quote it
        her_scan(depot, "BEAMED_UP", "Kumquat", "Z3"),
    ]

    def deliver():
        depot.customer("Z", **ZORA)
        depot.take(*scans)
        post(depot, "shipments", '{"shipment_id": "Z4", "customer_id": "Z", "delivery_address": "2 Thistledown"}')
        post(depot, "customers", '{"customer_id": "Z", "name": "Obsidian", "tier": "GOLD"}')
        post(depot, "customers", '{"phone": "(312) 555-0177", Lorikeet')

    return deliver


def live_her_story(depot, dispatch, deliver):
    depot.customer("Z", **ZORA | {"phone": OLD_PHONE})
    take_text(depot.ledger, "SM1", OLD_PHONE, "Who is this? Periwinkle")
    depot.work()
    deliver()
    depot.work()
    take_text(depot.ledger, "SM2", PHONE, "Z1: leave it with Marzipan")
    depot.work()
    depot.ledger.execute(Comment("Z2", "sam", "She has an Ocelot"))
    revision = depot.state("Z2").revision
    depot.ledger.execute(
        RuleOnWorkOrder("Z2", "sam", revision, Verdict.OVERRIDDEN, HOLD, "Tamarind", "It is on a Zeppelin.")
    )
    depot.work()
    depot.take(her_scan(depot, "IN_TRANSIT", "", "Z8", pickup_point="Mrs Quince next door"))
    for instruction in (Instruction(details="Wombat 4", safe_place="Gazebo"), Instruction(address="9 Larkspur Lane")):
        depot.ledger.execute(GiveInstruction("Z8", Source.STAFF, instruction, "sam"))
    depot.work()
    dispatch.usual = 422
    depot.take(her_scan(depot, "ATTEMPTED", shipment_id="Z5"))
    depot.work()
    depot.take(her_scan(depot, "ATTEMPTED", shipment_id="Z6"))  # its jobs are still to run
    take_text(depot.ledger, "SM3", PHONE, "Gooseberry")


@pytest.mark.usefixtures("model", "twilio", "smtp")
def test_erase_leaves_no_word_of_a_customer_and_nothing_brings_one_back(dispatch, twilio, any_depot, db_url):
    depot, database, words = any_depot, any_depot.ledger.database, set(HERS.values())
    depot.customer()
    depot.scan("ATTEMPTED", "Nobody home")
    deliver = her_feed(depot)
    live_her_story(depot, dispatch, deliver)
    database.forget_deleted(PERSONAL_TABLES)  # has PostgreSQL take samples of her, as it would in time
    assert found_in(database, words) == words
    assert depot.rows(jobs)
    others, sent = depot.ledger.history("S1"), len(twilio.messages)

    done = parceldesk("erase", "Z", "--db", db_url)

    assert (done.returncode, done.stdout) == (0, "Erased Z. Shipments: 6. Rejected rows: 3.\n"), done.stderr
    assert found_in(database, words) == set()
    assert depot.ledger.history("S1") == others
    assert found_in(database, {"Okafor", "Alder Way", "Nobody home"}) == {"Okafor", "Alder Way", "Nobody home"}

    dispatch.usual = 200
    deliver()
    take_text(depot.ledger, "SM3", PHONE, "Gooseberry")
    depot.take(her_scan(depot, "ATTEMPTED", shipment_id="Z7"))  # from before the erasure, and not seen until now
    depot.work()
    assert depot.events(Decided, "Z6")
    assert len(twilio.messages) == sent
    before = depot.projections()
    with depot.ledger.transaction() as transaction:
        rebuild(transaction.connection, transaction.policy.calendar.timezone)
    assert depot.projections() == before
    assert found_in(database, words) == set()


def test_an_answer_that_was_with_the_model_during_the_erasure_keeps_no_prose(any_depot):
    any_depot.customer("Z", **ZORA)
    (taken,) = any_depot.take(her_scan(any_depot, "ATTEMPTED"))
    erase_customer(any_depot.ledger, "Z")
    advice = Advice(DecidedBy.MODEL, Opinion(), (Move(step="resolution", verdict="proposed"),), ("Narwhal",))
    any_depot.ledger.execute(TakeAdvice("Z1", taken.decision_id, advice))
    assert any_depot.events(Decided, "Z1")
    assert any_depot.rows(texts) == []


def test_no_copy_is_left_where_sqlite_has_moved_a_row_between_pages(depot):
    chance = random.Random(1)
    for _ in range(30):
        rows = [depot.row("IN_TRANSIT", "x" * chance.randrange(300), f"{chance.random()}") for _ in range(80)]
        depot.take(*rows, *(her_scan(depot, "IN_TRANSIT", shipment_id=f"{chance.random()}") for _ in range(20)))
    assert erase_customer(depot.ledger, "Z").shipments == 600
    assert found_in(depot.ledger.database, {"Quillfeather", "Bassoon"}) == set()


def test_a_customer_who_comes_back_is_served_again(depot):
    depot.customer("Z", **ZORA)
    erase_customer(depot.ledger, "Z")
    depot.clock.advance(days=1)
    depot.customer("Z", **ZORA, as_of=depot.clock().isoformat())
    depot.take(her_scan(depot, "ATTEMPTED"))
    depot.advise()
    assert "Zorabel" in depot.ledger.dossiers(["Z1"])["Z1"].all_texts("sms")[0]


def test_a_stop_outlives_the_erasure(depot):
    depot.customer("Z", **ZORA)
    take_text(depot.ledger, "SM1", PHONE, "STOP")
    erase_customer(depot.ledger, "Z")
    depot.clock.advance(days=1)
    depot.customer("Z", **ZORA, as_of=depot.clock().isoformat())
    depot.take(her_scan(depot, "ATTEMPTED"))
    assert depot.ledger.dossiers(["Z1"])["Z1"].context.opted_out


def test_a_parcel_passed_on_to_someone_else_keeps_only_what_is_theirs(any_depot):
    any_depot.take(her_scan(any_depot, "IN_TRANSIT"))
    any_depot.clock.advance(hours=1)
    any_depot.scan("IN_TRANSIT", "Relabelled", "Z1")
    erase_customer(any_depot.ledger, "Z")
    assert found_in(any_depot.ledger.database, {"Bassoon", "Quillfeather", "Relabelled"}) == {"Relabelled"}


def test_a_late_scan_cannot_bring_her_back_on_someone_elses_parcel(depot):
    depot.customer("Z", **ZORA)
    late = her_scan(depot, "PICKED_UP", shipment_id="S1")
    depot.clock.advance(hours=1)
    depot.scan("IN_TRANSIT")
    erase_customer(depot.ledger, "Z")
    depot.take(late)
    assert found_in(depot.ledger.database, {"Bassoon", "Quillfeather"}) == set()


def test_a_text_from_a_number_that_is_now_someone_elses_is_left_to_them(depot):
    depot.customer("Z", **ZORA | {"phone": OLD_PHONE})
    depot.customer("Z", **ZORA)
    depot.customer("C1", phone=OLD_PHONE)
    take_text(depot.ledger, "SM1", OLD_PHONE, "Who is this?")
    depot.work()
    erase_customer(depot.ledger, "Z")
    assert [row.shipment_id for row in depot.rows(texts)] == [stranger_stream(depot.ledger.digest(OLD_PHONE))]


def test_ids_that_only_look_alike_are_left_alone(any_depot):
    for customer_id in ("1", "a_", "A_", "ab", "11"):
        any_depot.scan("IN_TRANSIT", shipment_id=f"S-{customer_id}", customer_id=customer_id)
    any_depot.take(any_depot.row("BEAMED_UP", shipment_id="S-11", customer_id="11", attempt_number=1))
    assert [erase_customer(any_depot.ledger, each) for each in ("1", "a_")] == [(1, 0), (1, 0)]
    assert {row.shipment_id for row in any_depot.rows(scan_texts)} == {"S-A_", "S-ab", "S-11"}
    assert len(any_depot.rows(rejections)) == 1


def test_erasing_twice_is_harmless(depot):
    depot.customer()
    depot.scan("ATTEMPTED")
    assert erase_customer(depot.ledger, "C1") == erase_customer(depot.ledger, "C1") == (1, 0)
    assert [(row.name, row.phone, row.email) for row in depot.rows(contacts)] == [(None, None, None)]


def test_a_mistyped_id_erases_nothing_and_says_so(depot):
    depot.customer()
    done = parceldesk("erase", "c1", "--db", depot.ledger.database)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Nothing was erased" in done.stderr
    assert depot.rows(contacts)[0].name == "Ada Okafor"
