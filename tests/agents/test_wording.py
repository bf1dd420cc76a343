"""The communication agent and its critic."""

import pytest

from ledger.tables.projections import work_orders
from tests.agents.cases import NOBODY_HOME, actions, decided, message, verdicts
from tests.fakes.agents import sensible
from tests.fakes.openai import Status

GOOD = "Sorry we missed you with parcel {parcel}. Our driver will swing by again on {date}."
COLD = {"gap": "It blames the customer.", "verdict": "revise"}


def test_a_model_writes_the_words_and_code_fills_in_the_facts(staffed, server):
    server.script("communication", {"text": GOOD})
    depot = staffed()
    depot.scan(*NOBODY_HOME)
    assert "Ada, sorry we missed you with parcel S1. Our driver will swing by again on Wed Mar 4." in message(depot)


@pytest.mark.parametrize(
    "text",
    [
        f"{GOOD} Or on Friday.",
        f"{GOOD} Or on 3/9.",
        f"{GOOD} Have $5 on us.",
        f"{GOOD} A refund is due.",
        f"{GOOD} See https://parcels.example.",
        f"{GOOD} Call {{phone}}.",
        GOOD.replace("on {date}", "soon"),
        GOOD * 3,
    ],
)
def test_wording_with_an_invented_date_amount_or_link_is_refused_and_the_template_goes(
    open_depot, tmp_path, request, text
):
    plain = open_depot(str(tmp_path / "plain.db"))
    plain.customer()
    plain.scan(*NOBODY_HOME)
    server, depot = request.getfixturevalue("server"), request.getfixturevalue("staffed")()
    server.script("communication", {"text": text})
    decision = decided(depot, *NOBODY_HOME)

    assert verdicts(decision, "communication") == ["faulty", "faulty", "template"]
    assert (message(depot), server.asked("communication_critic")) == (message(plain), [])


def test_wording_that_its_critic_rejects_is_never_sent_and_the_dispute_is_one_notice(staffed, server):
    server.script("communication", {"text": GOOD})
    server.script("communication_critic", COLD)
    depot = staffed()
    decision = decided(depot, *NOBODY_HOME)
    depot.scan(*NOBODY_HOME, "S2")

    (order,) = depot.rows(work_orders)
    assert (order.blocking, order.triggers.split(), decision.plan.escalated) == (False, ["disputed_wording"], False)
    assert "swing by" not in message(depot) + message(depot, "S2")
    assert actions(depot) == ["redeliver"]


def test_a_second_draft_is_told_why_the_first_was_rejected(staffed, server):
    server.script("communication", sensible, {"text": GOOD})
    server.script("communication_critic", COLD, sensible)
    depot = staffed()
    assert not decided(depot, *NOBODY_HOME).plan.referrals
    assert server.asked("communication")[1].data["rejected"]["because"] == ["It blames the customer."]
    assert "swing by" in message(depot)


def test_wording_that_no_critic_has_read_is_not_sent(staffed, server):
    server.script("communication", {"text": GOOD})
    server.script("communication_critic", Status(500), Status(500), Status(500), sensible)
    depot = staffed()
    assert not decided(depot, *NOBODY_HOME).plan.referrals
    depot.scan(*NOBODY_HOME, "S2")
    assert ["swing by" in message(depot, name) for name in ("S1", "S2")] == [False, True]


def test_approved_wording_is_reused_for_the_same_situation_tone_and_channel(staffed, server):
    depot = staffed()
    depot.customer("C2", name="Ben Ng")
    depot.customer("C3", tone_preference="FORMAL")
    depot.scan(*NOBODY_HOME)
    again = decided(depot, "ATTEMPTED", "No answer at the door", shipment_id="S2", customer_id="C2")
    depot.scan(*NOBODY_HOME, "S3", customer_id="C3")

    assert verdicts(again, "communication") == ["reused"]
    assert "Ben, an update" in message(depot, "S2")
    assert [task.data["tone"] for task in server.asked("communication")] == ["CASUAL", "FORMAL"]
