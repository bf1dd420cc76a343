from tests.inbox.staff import at_the_desk
from tests.inbox.week import two_merchants


def test_the_dashboard_counts_a_small_day(any_depot, clock):
    any_depot.customer()
    maya = at_the_desk(any_depot)
    for shipment_id, status in [("S1", "ATTEMPTED"), ("S2", "ATTEMPTED"), ("S3", "LOST"), ("S4", "EXCEPTION")]:
        any_depot.scan(status, "", shipment_id, carrier="Northline")
    clock.advance(minutes=10)
    any_depot.scan("ATTEMPTED", "", "S2")
    maya.rule(maya.case("S3"), "approved")
    clock.advance(hours=1)
    any_depot.scan("DELIVERED")
    text = maya.get("/dashboard").text
    for figure in (
        "Needed no person's decision 50% of 4 cases so far; 2 still open",
        "Recovered 50% of 2 ended cases; 2 still open",
        "Time to a person's ruling 10 min",
        "Overdue now 1 of 1 open work order",
        "Scans 6 100% Not duplicates 5 83% Reporting trouble 4 67% Cases 4 67% Shown to a person 2 33%",
        "Nobody home 2 50%",
        "Northline 4 4 100.0",
        "5 to 15 min 1 100%",
        "SMS, dropped 1",
        "No model was called",
    ):
        assert figure in text


def test_an_agent_that_is_often_overturned_gets_a_warning(disputing_agents, any_depot):
    any_depot.scan("DAMAGED", "One corner crushed, contents shifting")
    text = at_the_desk(any_depot).get("/dashboard").text
    assert "Resolution agent: overturned more than 40% of the time." in text
    assert "Critic: overturned" not in text


def test_a_period_leaves_out_what_came_before_it(depot, clock):
    depot.scan("ATTEMPTED")
    clock.advance(days=10)
    depot.scan("ATTEMPTED", "", "S2")
    maya = at_the_desk(depot)
    assert "1 in 1 parcel " in maya.get("/dashboard").text
    assert "2 in 2 parcels" in maya.get("/dashboard", days=30).text


def test_a_merchants_figures_claims_and_files_hold_nothing_of_another(depot):
    two_merchants(depot)
    maya = at_the_desk(depot)
    text = maya.get("/dashboard", merchant="acme", by="driver").text
    for figure in (
        "Exceptions per 100 parcels 60.0 3 in 5 parcels",
        "First-attempt success 33% of 3 first trips",
        "Recovered 100% of 2 ended cases; 1 still open",
        "Time to settle 2 days",
        "Promises kept 50% of 2 promised days",
        "dan 5 3 60.0 33%",
    ):
        assert figure in text
    assert "The desk" not in text
    claims = maya.get("/claims", merchant="acme").text
    assert "A4 acme Lost Northline north · dan $80.50 2026-03-03" in claims
    files = [
        maya.get(f"/{page}/download", merchant="acme", kind=kind)
        for page in ("dashboard", "claims")
        for kind in ("html", "csv")
    ]
    for file in files:
        assert "attachment" in file.response.headers["Content-Disposition"]
        assert not any(theirs in file.response.text for theirs in ("BOLT1", "bolt", "south", "leaking"))


def test_a_carrier_is_one_row_and_one_filter_whatever_its_letter_case(depot):
    two_merchants(depot)
    text = at_the_desk(depot).get("/dashboard", carrier="northline").text
    assert "4 in 6 parcels" in text
    assert "Northline 6 4" in text


def test_days_are_local(depot, clock):
    clock.set("2026-03-03 23:30")
    depot.scan("ATTEMPTED")
    maya = at_the_desk(depot)
    assert "1 in 1 parcel" in maya.get("/dashboard", **{"from": "2026-03-03", "to": "2026-03-03"}).text
    assert "0 in 0 parcels" in maya.get("/dashboard", **{"from": "2026-03-04"}).text


def test_a_parcel_is_counted_under_the_depot_that_serves_its_zip_and_the_merchant_learned_later(depot, clock):
    depot._import(
        "depots", {"depot_id": "D1", "address": "2 Canal Road", "operating_hours": "9-5", "serves_zips": "60601"}
    )
    depot.scan("ATTEMPTED")
    depot.scan("DELIVERED", "", "S2")
    for shipment_id in ("S1", "S2"):
        depot.describe(shipment_id, merchant_id="acme", promised_by="2026-03-03")
    text = at_the_desk(depot).get("/dashboard", depot="D1", merchant="acme").text
    assert "1 in 2 parcels" in text
    assert "On time 100% of 1 " in text
