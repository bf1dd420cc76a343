import pytest

from inbox.logins import Logins
from ledger.access.accounts import Role
from tests.inbox.staff import at_the_desk


@pytest.fixture
def admin(depot):
    depot.scan("HELD_CUSTOMS")
    return at_the_desk(depot, "ada", Role.ADMIN)


def test_an_admin_corrects_a_row_and_it_is_taken_once(depot, admin):
    page = admin.get("/rejected")
    assert "HELD_CUSTOMS" in page.text
    content = page.form("/rejected/retry")["content"]
    still = admin.submit(page, "/rejected/retry", content=content.replace("HELD_CUSTOMS", "DELAYD"))
    assert still.status == 422
    assert "DELAYD" in still.form("/rejected/retry")["content"]
    mended = content.replace("HELD_CUSTOMS", "DELAYED")
    assert "Nothing is rejected" in admin.submit(still, "/rejected/retry", content=mended).text
    assert depot.state().tracking.progress.status == "DELAYED"
    assert admin.submit(still, "/rejected/retry", content=mended).status == 409


def test_everything_is_retried_once_the_playbook_knows_the_code(admin, open_depot, db_url, tmp_path):
    assert "0 rows taken, 1 still rejected." in admin.submit(admin.get("/rejected"), "/rejected/retry-all").text
    (tmp_path / "ours.yaml").write_text("status_codes: {HELD_CUSTOMS: DELAYED}")
    admin = at_the_desk(open_depot(db_url, playbook=tmp_path / "ours.yaml"), "ada")
    assert "1 row taken, 0 still rejected." in admin.submit(admin.get("/rejected"), "/rejected/retry-all").text


def test_a_discarded_row_is_gone_and_was_never_taken(depot, admin):
    assert "Nothing is rejected" in admin.post("/rejected/discard", admin.get("/rejected").form("/rejected/retry")).text
    assert depot.state().version == 0


def test_a_change_of_role_holds_from_the_next_click(depot, admin):
    page, logins = admin.get("/rejected"), Logins(depot.ledger)
    logins.set_role(logins.existing("ada"), Role.OPERATOR)
    assert admin.submit(page, "/rejected/retry").status == 403
