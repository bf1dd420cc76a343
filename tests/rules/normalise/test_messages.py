import json
from datetime import UTC, datetime

import pytest

from playbook.loader import default_policy, policy_with
from playbook.vocabulary import Status
from rules.inputs import Rejection
from rules.normalise import Normaliser, UnreadableError, parse_object, rejection
from rules.normalise.limits import MAX_MESSAGE_BYTES, MAX_NESTING

NOW = datetime(2026, 3, 20, tzinfo=UTC)
ROW = {"Shipment ID": 7.0, "customer_id": "C1", "timestamp": NOW, "status_code": "ZX41"}


def nested(levels):
    return '{"a":' * levels + "1" + "}" * levels


def padded(size):
    return '{"a":"' + "x" * (size - 8) + '"}'


@pytest.mark.parametrize("raw", ['{"a": "é"}', '\ufeff{"a": "é"}', '\ufeff{"a": "é"}\n'.encode()])
def test_a_message_is_one_object(raw):
    assert parse_object(raw) == {"a": "é"}


def test_a_message_may_reach_the_limits():
    assert list(parse_object(nested(MAX_NESTING))) == list(parse_object(padded(MAX_MESSAGE_BYTES))) == ["a"]


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (padded(MAX_MESSAGE_BYTES + 1), "larger than the limit"),
        (padded(MAX_MESSAGE_BYTES).replace("x", "é"), "larger than the limit"),
        (nested(MAX_NESTING + 1), "nested more than"),
        ("[" * 60_000, "nested more than"),
        ("[1]", "not a JSON object"),
        ("", "not valid JSON"),
        (b'{"a": "\xe9"}', "not valid UTF-8"),
        ('{"a": 1, "a": 2}', "same key twice"),
        ('{"a": ' + "9" * 5000 + "}", "too many digits"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_any_other_message_is_refused_with_its_cause(raw, cause):
    with pytest.raises(UnreadableError, match=cause):
        parse_object(raw)


def test_a_rejection_can_be_retried_once_the_policy_is_fixed():
    kept = rejection(UnreadableError("why"), ROW)
    assert (kept.cause, kept.shipment_id, kept.customer_id) == ("why", "7", "C1")
    fixed = Normaliser(policy_with({"status_codes": {"ZX41": "LOST"}}))
    assert fixed.scan(parse_object(kept.content), NOW)[:3] == ("7", NOW, Status.LOST)


def test_ids_are_picked_out_of_a_raw_message():
    assert rejection("why", b'{"shipment_id": "S1"}') == Rejection("why", '{"shipment_id":"S1"}', "S1")


def test_what_is_not_an_object_is_kept_as_text_that_a_database_takes():
    assert rejection("why", b"S1,\x00\xff") == Rejection("why", "S1,\ufffd")


def test_oversize_text_is_cut_to_the_limit():
    assert rejection("why", "é" * MAX_MESSAGE_BYTES).content == "é" * (MAX_MESSAGE_BYTES // 2)


@pytest.mark.parametrize("bulk", [{"extra": '"é' * 100_000}, {f"k{n}": n for n in range(20_000)}], ids=["long", "wide"])
def test_an_oversize_row_is_cut_keeps_its_ids_and_is_never_retried_as_whole(bulk):
    kept = rejection("why", ROW | {"status_code": "LOST"} | bulk)
    assert (kept.shipment_id, json.loads(kept.content)["customer_id"]) == ("7", "C1")
    with pytest.raises(UnreadableError, match="not read whole"):
        Normaliser(default_policy()).scan(parse_object(kept.content), NOW)
