from tests.inbox.staff import at_the_desk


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
        "Settled without a person 50% of 4 cases",
        "Delivered after an exception 25% 2 cases still open",
        "Time to a person's ruling 10 min",
        "Overdue now 1 of 1 open work order",
        "Scans 6 100% Not duplicates 5 83% Exceptions 4 67% Cases 4 67% Shown to a person 2 33%",
        "First failed attempt 2 50%",
        "Northline 4 100%",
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
    assert "of 1 case " in maya.get("/dashboard").text
    assert "of 2 cases" in maya.get("/dashboard", days=30).text
