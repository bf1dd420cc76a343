import pytest

from inbox.logins import MAX_TRIES, Logins
from inbox.visits import SESSION_COOKIE
from ledger.access.accounts import Role
from ledger.tables.accounts import login_tries, passes, users
from tests.inbox.staff import PASSWORD, Visitor, login_link


def is_in(visitor):
    return visitor.get("/").response.url.path == "/"


@pytest.fixture
def visitor(depot):
    Logins(depot.ledger).add("maya", Role.OPERATOR, PASSWORD)
    return Visitor(depot)


def test_a_login_gets_a_new_session_and_stores_no_secret_in_the_clear(any_depot):
    Logins(any_depot.ledger).add("maya", Role.OPERATOR, PASSWORD)
    visitor = Visitor(any_depot)
    assert visitor.log_in(PASSWORD, "typed in the wrong field").status == 401
    before = visitor.client.cookies[SESSION_COOKIE]
    assert "Nothing to decide" in visitor.log_in(" Maya ").text
    session = visitor.client.cookies[SESSION_COOKIE]
    stored = str([any_depot.rows(table) for table in (users, passes, login_tries)])
    assert session != before
    assert "$argon2id$" in stored
    assert PASSWORD not in stored
    assert session not in stored


def test_an_unknown_name_is_answered_as_a_wrong_password_is(visitor):
    wrong, unknown = visitor.log_in("maya", "not it"), visitor.log_in("nobody")
    assert (wrong.status, wrong.text) == (401, unknown.text)
    assert not is_in(visitor)


def test_guessing_locks_out_the_guesser_for_a_while_and_not_the_colleague(visitor, depot, clock):
    assert {visitor.log_in(password="a guess").status for _ in range(MAX_TRIES.by_visitor)} == {401}
    assert visitor.log_in().status == 429
    assert Visitor(depot, client=("192.0.2.7", 1)).log_in().status == 200
    clock.advance(minutes=16)
    assert visitor.log_in().status == 200


def test_there_is_no_default_login(depot):
    page = Visitor(depot).log_in("admin", "admin")
    assert page.status == 401
    assert "parceldesk user add" in page.text


def test_a_link_works_once_and_only_for_an_hour(depot, clock):
    used, kept = login_link(depot), login_link(depot)
    assert [Visitor(depot).get(used).status for _ in range(2)] == [200, 401]
    clock.advance(minutes=61)
    assert Visitor(depot).get(kept).status == 401


def test_someone_with_no_password_cannot_log_in_with_an_empty_one(depot):
    login_link(depot, "demo")
    assert Visitor(depot).log_in("demo", "").status == 401


@pytest.mark.parametrize("ending", ["logout", "expiry", "new password", "removal"])
def test_a_session_that_has_ended_cannot_be_used_again(depot, clock, maya, ending):
    logins, session = Logins(depot.ledger), maya.client.cookies[SESSION_COOKIE]
    copy = Visitor(depot, cookies={SESSION_COOKIE: session})
    assert is_in(copy)
    {
        "logout": lambda: maya.submit(maya.get("/"), "/logout"),
        "expiry": lambda: clock.advance(hours=12),
        "new password": lambda: logins.set_password(logins.existing("maya"), PASSWORD),
        "removal": lambda: logins.remove(logins.existing("maya")),
    }[ending]()
    assert not is_in(copy)


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/dashboard?days=30", "/dashboard?days=30"), ("//testserver/x", "/"), ("/\\x", "/")]
)
def test_a_login_leads_on_only_to_our_own_pages(visitor, wanted, reached):
    assert visitor.log_in(next=wanted).response.history[0].headers["Location"] == reached


def test_the_cookie_is_hidden_from_scripts_and_kept_to_https_behind_a_proxy(depot, monkeypatch):
    def cookie():
        return Visitor(depot, follow_redirects=False).get(login_link(depot)).response.headers["Set-Cookie"]

    assert cookie().endswith("HttpOnly; Max-Age=43200; Path=/; SameSite=lax")
    monkeypatch.setenv("PARCELDESK_PUBLIC_URL", "https://testserver")
    monkeypatch.setenv("PARCELDESK_SESSION_HOURS", "1")
    assert cookie().endswith("Max-Age=3600; Path=/; SameSite=lax; Secure")
