from ledger.privacy.erasure import erase_customer
from ledger.privacy.retention import expire_contacts, expire_texts, forget_expired
from ledger.projections.rebuild import rebuild
from ledger.queries import search
from tests.dumps import found_in

ADDRESS = "27 Larchfield Street, Fairview, IL 60601-4410"
CALLER = {"name": "Siobhán O'Brien-Quist", "phone": "+13125550177", "email": "Siobhan.Q@example.com"}
WAYS = (
    *("pd-77001", "77001", "#A-1042", "1042", "C7", "quist siobhan", "OBRIEN", "(312) 555-0177", "0177"),
    *("siobhan.q@EXAMPLE.com", "larchfield st 27", "60601-9999 quist", "larchf"),
)


def send(depot, status="IN_TRANSIT"):
    depot.scan(status, "", "PD-77001", customer_id="C7", order_id="#A-1042", delivery_address=ADDRESS)


def found(visitor, typed):
    return visitor.get("/shipments", q=typed).listed


def test_a_parcel_is_found_by_whatever_its_caller_knows(depot, maya, monkeypatch):
    monkeypatch.setattr(search, "_LATEST", 0)  # so that the index answers
    depot.customer("C7", **CALLER)
    send(depot, "LOST")
    depot.scan("LOST")
    for typed in WAYS:
        assert found(maya, typed) == ["PD-77001"], typed
    assert maya.get("/", q="312 555 0177").listed == ["PD-77001"]
    assert found(maya, "quist alder") == []


def test_a_customer_who_is_imported_later_or_corrected_is_found_as_they_are_now(depot, maya):
    send(depot)
    depot.customer("C7", **CALLER)
    assert found(maya, "quist larchfield") == ["PD-77001"]
    depot.customer("C7", name="Siobhán Lund")
    assert (found(maya, "quist"), found(maya, "lund larchfield")) == ([], ["PD-77001"])


def test_a_rebuild_fills_the_index_again(depot, maya):
    depot.customer("C7", **CALLER)
    send(depot)
    with depot.ledger.transaction() as transaction:
        rebuild(transaction.connection, transaction.policy.calendar.timezone)
    assert [found(maya, typed) for typed in WAYS] == [["PD-77001"]] * len(WAYS)


def test_erasure_leaves_no_word_in_the_database(depot, maya):
    depot.customer("C7", **CALLER)
    send(depot)
    words = {"larchfield", "quist", "siobhanqexamplecom", "7710555213"}
    assert found_in(depot.ledger.database, words) == words
    erase_customer(depot.ledger, "C7")
    assert found_in(depot.ledger.database, words) == set()
    assert (found(maya, "quist"), found(maya, "77001")) == ([], ["PD-77001"])


def test_retention_takes_the_address_and_the_contact_out_of_the_index(depot, clock, maya):
    depot.customer("C7", **CALLER)
    send(depot, "DELIVERED")
    clock.advance(hours=1)
    assert sum(expire_texts(depot.ledger, clock())) == 1
    assert (found(maya, "larchfield"), found(maya, "quist")) == ([], ["PD-77001"])
    assert sum(expire_contacts(depot.ledger, clock())) == 2
    forget_expired(depot.ledger)
    assert (found(maya, "quist"), found(maya, "77001")) == ([], ["PD-77001"])
