from inbox.pages.queue import PAGE_SIZE
from rules.events import WorkOrderClosed
from tests.inbox.staff import at_the_desk, snow_in


def test_decisions_come_by_priority_then_deadline_and_apart_from_notices(any_depot, clock):
    for shipment_id, status in [("unplaced", "EXCEPTION"), ("lost-first", "LOST"), ("lost-again", "LOST")]:
        any_depot.scan(status, "", shipment_id)
        clock.advance(minutes=11)
    any_depot.scan("ATTEMPTED", "", "third", attempt_number=3)
    snow_in(any_depot, 1)
    maya = at_the_desk(any_depot)
    page = maya.get("/")
    assert page.listed == ["SNOW000", "lost-first", "lost-again", "unplaced"]
    assert "To decide 4 1 overdue Notices 1" in page.text
    assert "3 min overdue" in page.text
    assert maya.get("/", tray="notices").listed == ["third"]


def test_each_filter_and_the_search_narrow_the_queue(any_depot):
    any_depot.customer("C2", name="Émile Ng", tier="VIP")
    any_depot.scan("LOST", "", "A1", carrier="Northline")
    any_depot.scan("EXCEPTION", "", "B2", customer_id="C2", zip_code="10001", carrier="Lakeshore")
    maya = at_the_desk(any_depot)
    maya.submit(maya.case("B2"), "/shipment/claim")
    for query in ("mine=1", "reason=unplaced", "tier=VIP", "zip=100", "carrier=Lakeshore", "q=b2", "q=c2", "q=émile"):
        assert maya.get(f"/?{query}").listed == ["B2"], query
    assert maya.get("/", q="%").listed == []
    assert maya.get("/shipments", q="émile").listed == ["B2"]


def test_pages_hold_every_work_order_once_and_one_worked_empty_gives_way(depot, maya):
    snowed = snow_in(depot, PAGE_SIZE + 2)
    first, second = maya.get("/").listed, maya.get("/", page=2).listed
    assert sorted(first + second) == snowed
    assert maya.get("/", page=9).listed == second


def test_a_snoozed_work_order_comes_back_by_itself(depot, clock, maya):
    depot.scan("LOST")
    maya.submit(maya.case(), "/shipment/snooze", minutes=60)
    assert (maya.get("/").listed, maya.get("/", tray="snoozed").listed) == ([], ["S1"])
    clock.advance(minutes=60)
    assert maya.get("/").listed == ["S1"]


def test_a_snooze_meant_for_a_notice_does_not_hide_the_urgent_order_that_it_became(depot, clock, maya):
    depot.scan("ATTEMPTED", "Nobody home", attempt_number=3)
    queue, case = maya.get("/", tray="notices"), maya.case()
    clock.advance(hours=1)
    depot.scan("ATTEMPTED", "Man threatened me with a knife")
    assert maya.post("/queue/snooze", queue.form("/queue/review"), chosen=queue.ticks).status == 409
    stale = maya.submit(case, "/shipment/snooze", minutes=1440)
    assert (stale.status, "The case has changed" in stale.text) == (409, True)
    assert maya.get("/").listed == ["S1"]


def test_a_claim_does_not_take_a_colleagues_work_but_an_assignment_does(depot, maya, tom):
    depot.scan("LOST")
    shown = maya.case()
    tom.submit(tom.case(), "/shipment/claim")
    late = maya.submit(shown, "/shipment/claim")
    assert late.status == 409
    assert "tom has already claimed" in late.text
    assert maya.submit(late, "/shipment/assign", assignee="nobody-here").status == 422
    maya.submit(late, "/shipment/assign", assignee="maya")
    assert depot.state().order.assignee == "maya"


def test_a_snow_day_is_approved_at_once_less_what_a_colleague_has_and_what_came_later(depot, maya, tom):
    claimed, *snowed = snow_in(depot, 601)
    tom.submit(tom.case(claimed), "/shipment/claim")
    review = maya.submit(maya.get("/"), "/queue/review", everything="1")
    assert "600 Perishable, unknown delay Replace" in review.text
    depot.scan("LOST")
    done = maya.submit(review, "/queue/approve")
    assert "Approved 600 work orders." in done.text
    assert done.listed == [claimed, "S1"]
    assert [closed.by for closed in depot.events(WorkOrderClosed, snowed[-1])] == ["maya"]


def test_approving_many_leaves_out_what_changed_since_it_was_shown(depot, clock, maya, tom):
    changed, closed, untouched = snow_in(depot, 3)
    queue = maya.get("/")
    review = maya.submit(queue, "/queue/review", chosen=queue.ticks)
    clock.advance(minutes=1)
    depot.scan("LOST", "", changed)
    tom.rule(tom.case(closed), "approved")
    done = maya.submit(review, "/queue/approve")
    assert (done.status, done.listed) == (409, [changed])
    assert "tom has already closed" in done.text
    assert depot.state(untouched).order.closed_by == "maya"


def test_notices_are_claimed_snoozed_and_acknowledged_together(depot, maya):
    for shipment_id in ("S1", "S2"):
        depot.scan("ATTEMPTED", "", shipment_id, attempt_number=3)
    queue = maya.get("/", tray="notices")
    fields = queue.form("/queue/review") | {"chosen": queue.ticks}
    assert "Claimed 2 work orders." in maya.post("/queue/claim", fields).text
    assert maya.post("/queue/snooze", fields).listed == []
    assert "Acknowledged 2 work orders." in maya.submit(maya.post("/queue/review", fields), "/queue/approve").text
    assert sorted(maya.get("/", tray="closed", mine=1).listed) == ["S1", "S2"]


def test_bulk_actions_leave_out_and_list_what_a_colleague_has_claimed_meanwhile(depot, maya, tom):
    claimed, free = snow_in(depot, 2)
    queue = maya.get("/")
    review = maya.submit(queue, "/queue/review", chosen=queue.ticks)
    tom.submit(tom.case(claimed), "/shipment/claim")
    for done in (maya.post("/queue/snooze", review.form("/queue/approve")), maya.submit(review, "/queue/approve")):
        assert f"1 work order left unchanged. {claimed} : tom has claimed" in done.text
    assert (depot.state(claimed).order.snoozed_until, depot.state(claimed).blocked) == (None, True)
    assert depot.state(free).order.closed_by == "maya"


def test_an_approval_sent_twice_gives_one_true_count_of_each_verdict(depot, maya):
    snow_in(depot, 2)
    depot.scan("ATTEMPTED", attempt_number=3)
    ticks = maya.get("/").ticks + maya.get("/", tray="notices").ticks
    review = maya.submit(maya.get("/"), "/queue/review", chosen=ticks)
    for _ in range(2):
        done = maya.submit(review, "/queue/approve")
        assert (done.status, "Approved 2 work orders. Acknowledged 1 work order." in done.text) == (200, True)


def test_snoozed_work_is_woken_from_its_tray(depot, maya):
    depot.scan("LOST")
    maya.submit(maya.case(), "/shipment/snooze", minutes=60)
    tray = maya.get("/", tray="snoozed")
    assert "Woke 1 work order." in maya.post("/queue/wake", tray.form("/queue/review"), chosen=tray.ticks).text
    assert maya.get("/").listed == ["S1"]


def test_the_closed_tray_offers_its_own_filters(depot, maya):
    depot.scan("LOST", carrier="Northline")
    maya.rule(maya.case(), "approved")
    assert "Any carrier Northline" in maya.get("/", tray="closed").text
    assert "Northline" not in maya.get("/").text


def test_bulk_actions_leave_out_what_a_colleague_has_snoozed(depot, maya, tom):
    depot.scan("LOST")
    review = maya.submit(maya.get("/"), "/queue/review", everything="1")
    tom.submit(tom.case(), "/shipment/snooze", minutes=60)
    assert "S1 : tom has snoozed" in maya.submit(review, "/queue/approve").text
    assert depot.state().blocked


def test_a_hold_is_called_a_hold_wherever_it_is_listed(depot, maya):
    depot.scan("DAMAGED")
    queue = maya.get("/")
    review = maya.submit(queue, "/queue/review", everything="1")
    maya.submit(review, "/queue/approve")
    for page in (queue, review, maya.get("/", tray="closed")):
        assert ("Hold at the depot" in page.text, "Redeliver" in page.text) == (True, False)


def test_the_queue_is_filtered_by_merchant_and_depot_and_keeps_an_order_together(depot, clock, maya):
    for shipment_id, merchant, order in [("A1", "acme", "7"), ("B1", "bolt", "7"), ("A2", "acme", "7")]:
        depot.scan("LOST", "", shipment_id, merchant_id=merchant, order_id=order, depot_id=f"{merchant}-depot")
        clock.advance(minutes=1)
    page = maya.get("/")
    assert (page.listed, page.text.count("Order 7 2 parcels")) == (["A1", "A2", "B1"], 1)
    assert maya.get("/", merchant="bolt").listed == maya.get("/", depot="bolt-depot").listed == ["B1"]
