import json

import pytest

from ledger.core.metadata import Mode
from ledger.tables.operations import jobs
from parceldesk import ParceldeskError
from parceldesk.jobs.alerting import alerting_lane
from parceldesk.jobs.worker import Worker
from rules.commands import ReferToPerson, RuleOnWorkOrder
from rules.policy.escalation import CUSTOMER_WROTE
from rules.terms import Verdict
from tests.fakes.dispatch import SECRET, FakeDispatch
from tests.fakes.loopback import Loopback


class FakeSlack(Loopback):
    def __init__(self):
        self.texts, self.keys, self.status = [], [], 200

    def answer(self, request, body):
        self.keys.append(request.headers["Idempotency-Key"])
        if self.status == 200:
            self.texts.append(json.loads(body)["text"])
        return self.status, b"ok"


@pytest.fixture
def slack(monkeypatch):
    with FakeSlack() as fake:
        monkeypatch.setenv("PARCELDESK_ALERT_URL", f"{fake.url}/services/a-secret-path")
        yield fake


@pytest.fixture
def mailbox(smtp, monkeypatch):
    monkeypatch.setenv("PARCELDESK_ALERT_EMAIL", "desk@example.com")
    return smtp


def wait(depot, seconds):
    depot.clock.advance(seconds=seconds)
    depot.work()


def waiting(depot):
    return [job for job in depot.rows(jobs) if job.kind == "alert"]


def test_a_blocking_work_order_alerts_slack_and_email_once_and_names_no_person(slack, mailbox, any_depot, monkeypatch):
    monkeypatch.setenv("PARCELDESK_PUBLIC_URL", "https://desk.example.com")
    any_depot.customer()
    any_depot.scan("LOST", "Ada Okafor rang about it")
    wait(any_depot, 5)
    wait(any_depot, 300)
    headline = "Parceldesk: 1 work order needs attention (1 blocking)"
    assert slack.texts == [f"{headline}\n- `S1` (P2, blocking): `lost`\n<https://desk.example.com|Open the inbox>"]
    (email,) = mailbox.emails
    assert (email["To"], email["Subject"]) == ("desk@example.com", headline)
    assert mailbox.bodies[0].splitlines()[2:] == [
        *("- S1 (P2, blocking): lost", "", "Open the inbox: https://desk.example.com")
    ]


def test_a_storm_is_one_alert_with_the_most_urgent_first(slack, depot):
    for wave in range(3):
        depot.take(*(depot.row("LOST", shipment_id=f"S{wave}-{n}", customer_id=None) for n in range(200)))
        depot.work()
        depot.clock.advance(seconds=3)
    depot.scan("LOST", shipment_id="fish", package_type="PERISHABLE")
    wait(depot, 5)
    (text,) = slack.texts
    headline, first, *_, last = text.splitlines()
    assert headline == "Parceldesk: 601 work orders need attention (1 P1, 601 blocking)"
    assert (first.startswith("- `fish` (P1, blocking)"), last) == (True, "and 591 more")


def test_a_storm_that_never_pauses_is_told_of_within_a_minute(slack, depot):
    for number in range(15):
        assert slack.texts == []
        depot.scan("LOST", shipment_id=f"S{number}", customer_id=None)
        wait(depot, 4)
    assert len(slack.texts) == 1


def test_the_next_alert_waits_out_the_gap_whichever_worker_has_it(slack, any_depot):
    any_depot.scan("LOST")
    wait(any_depot, 5)
    any_depot.scan("LOST", shipment_id="S2")
    other = Worker(any_depot.ledger, [alerting_lane(any_depot.ledger)])
    any_depot.clock.advance(seconds=119)
    other.drain()
    assert len(slack.texts) == 1
    any_depot.clock.advance(seconds=1)
    other.drain()
    assert ("S1" in slack.texts[1], "S2" in slack.texts[1]) == (False, True)


def test_of_two_workers_only_one_gets_the_turn(slack, any_depot):
    any_depot.scan("LOST")
    any_depot.clock.advance(seconds=5)
    assert [alerting_lane(any_depot.ledger).is_open() for _ in range(2)] == [True, False]


def test_an_ordinary_notice_alerts_only_once_it_is_overdue(slack, depot):
    depot.scan("DELIVERED")
    depot.ledger.execute(ReferToPerson("S1", CUSTOMER_WROTE))
    wait(depot, 5)
    assert slack.texts == []
    depot.clock.now = depot.state().order.due_at
    depot.work()
    wait(depot, 5)
    assert [text.splitlines()[0] for text in slack.texts] == ["Parceldesk: 1 work order needs attention (1 overdue)"]


def test_a_work_order_that_is_already_decided_is_no_news(slack, depot):
    depot.scan("LOST")
    depot.ledger.execute(RuleOnWorkOrder("S1", "sam", depot.state().revision, Verdict.APPROVED))
    wait(depot, 5)
    assert (slack.texts, waiting(depot)) == ([], [])


def test_a_destination_that_is_down_gets_it_later_and_the_other_is_not_told_twice(slack, mailbox, any_depot, caplog):
    slack.status = 503
    any_depot.scan("LOST")
    for _ in range(10):
        wait(any_depot, 120)
    slack.status = 200
    wait(any_depot, 120)
    assert (len(slack.texts), len(mailbox.emails), len(set(slack.keys)), waiting(any_depot)) == (1, 1, 1, [])
    assert "the webhook answered 503" in caplog.text
    assert "a-secret-path" not in caplog.text


def test_markup_in_an_id_stays_text(slack, depot):
    depot.scan("LOST", shipment_id="`<!channel>&*x*")
    wait(depot, 5)
    assert "- `'&lt;!channel&gt;&amp;*x*` (" in slack.texts[0]


def test_with_a_secret_the_alert_is_signed(depot, monkeypatch):
    with FakeDispatch() as verifier:
        monkeypatch.setenv("PARCELDESK_ALERT_URL", verifier.url)
        monkeypatch.setenv("PARCELDESK_ALERT_SECRET", SECRET)
        depot.scan("LOST")
        wait(depot, 5)
    assert [list(post) for post in verifier.posts] == [["text"]]


def test_a_rehearsal_alerts_no_one(slack, open_depot):
    depot = open_depot(mode=Mode.REHEARSAL)
    depot.scan("LOST")
    wait(depot, 5)
    assert (slack.keys, waiting(depot)) == ([], [])


def test_with_nowhere_to_go_alerts_do_not_pile_up(depot):
    depot.scan("LOST")
    assert waiting(depot)
    depot.work()
    assert waiting(depot) == []


def test_an_alert_address_with_no_relay_stops_the_worker_from_starting(depot, monkeypatch):
    monkeypatch.setenv("PARCELDESK_ALERT_EMAIL", "desk@example.com")
    with pytest.raises(ParceldeskError, match="also needs PARCELDESK_SMTP_URL"):
        depot.work()
