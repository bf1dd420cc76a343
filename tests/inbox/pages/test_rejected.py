import json
import re

import pytest

from inbox.logins import Logins
from ledger.access.accounts import Role
from ledger.core.rejections import Origin
from ledger.tables.personal import contacts
from rules.inputs import Rejection
from tests.depot import ORIGIN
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
    assert "Retried 1: 0 taken, 1 still rejected." in admin.submit(admin.get("/rejected"), "/rejected/retry-all").text
    (tmp_path / "ours.yaml").write_text("status_codes: {HELD_CUSTOMS: DELAYED}")
    admin = at_the_desk(open_depot(db_url, playbook=tmp_path / "ours.yaml"), "ada")
    assert "Retried 1: 1 taken, 0 still rejected." in admin.submit(admin.get("/rejected"), "/rejected/retry-all").text


def test_a_discarded_row_is_gone_and_was_never_taken(depot, admin):
    assert "Nothing is rejected" in admin.post("/rejected/discard", admin.get("/rejected").form("/rejected/retry")).text
    assert depot.state().version == 0


def test_a_change_of_role_holds_from_the_next_click(depot, admin):
    page, logins = admin.get("/rejected"), Logins(depot.ledger)
    logins.set_role(logins.existing("ada"), Role.OPERATOR)
    assert admin.submit(page, "/rejected/retry").status == 403


def test_an_old_customer_row_does_not_overwrite_a_newer_import(depot, clock, admin):
    intake = depot.runtime.intake
    old = {"customer_id": "C1", "name": "Old Name", "tier": "NO SUCH TIER"}
    intake.take_reference("customers", [(ORIGIN, Rejection("A typing slip.", json.dumps(old)))])
    clock.advance(hours=1)
    depot.customer(name="New Name")
    page = admin.get("/rejected")
    form = next(fields for _, fields in page.forms if "Old Name" in fields.get("content", ""))
    done = admin.post("/rejected/retry", form, content=json.dumps(old | {"tier": "VIP"}))
    assert "The row was left out for a newer import." in done.text
    assert [row.name for row in depot.rows(contacts)] == ["New Name"]


def test_rows_are_listed_and_retried_in_the_order_of_their_lines(depot, clock, admin):
    rows = [
        (
            Origin("list.csv", f"line {line}"),
            Rejection("Once unreadable.", json.dumps({"customer_id": "C1", "name": f"N{line}"})),
        )
        for line in range(8, 12)
    ]
    depot.runtime.intake.take_reference("customers", rows)
    clock.advance(hours=1)
    page = admin.get("/rejected")
    assert re.findall(r"list.csv, line (\d+)", page.text) == ["8", "9", "10", "11"]
    assert "4 taken, 1 still rejected" in admin.submit(page, "/rejected/retry-all").text
    assert [row.name for row in depot.rows(contacts)] == ["N11"]
