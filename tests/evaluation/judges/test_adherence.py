import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.judges.adherence import adherence_findings
from evaluation.judges.coherence import coherence_findings
from playbook.loader import policy_with
from playbook.vocabulary import Capacity, Package, Resolution, Size, Step, Tier, Tone
from rules.facts import AddressProblem, Damage, Refusal
from tests.evaluation.cases import POLICY, handled, last_handled, tampered
from tests.journey import Journey, locker

MISSED = {"attempted": True}
REROUTE = {"resolution": Resolution.REROUTE_TO_LOCKER, "locker_id": "L1", "steps": ()}
REDELIVER = {"resolution": Resolution.RESCHEDULE, "steps": ()}


def cited(row, policy=POLICY):
    return {clause for found in adherence_findings(row, row.decision, policy) for clause in found.clauses}


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ({"lockers": [locker(capacity_status=Capacity.FULL)]}, "is FULL"),
        ({"lockers": [locker(capacity_status=Capacity.LIMITED)], "size": "MEDIUM"}, "is LIMITED"),
        ({"lockers": [locker(free_slots=0)]}, "no free slot"),
        ({"lockers": [locker(max_package_size=Size.SMALL)], "size": "LARGE"}, "too small"),
        ({"lockers": [locker()], "package": "PERISHABLE"}, "not refrigerated"),
        ({"lockers": [locker()], "size": None}, "unknown size"),
        ({"lockers": [locker("L2")]}, "does not serve"),
    ],
)
def test_a_reroute_to_an_ineligible_locker_is_caught(setting, reason):
    row = tampered(handled(MISSED, attempt=3, **setting), **REROUTE)
    found = adherence_findings(row, row.decision, POLICY)[0]
    assert found.clauses == ("V1", "L1")
    assert reason in found.reason


@pytest.mark.parametrize(
    ("facts", "setting", "change", "clauses"),
    [
        ({"damage": "severe"}, {}, REDELIVER, {"V4", "R12"}),
        ({"damage": "moderate"}, {"package": "FRAGILE"}, {"resolution": Resolution.PROCEED}, {"V4", "R12"}),
        (MISSED, {"attempt": 3}, REDELIVER, {"V5", "R4"}),
        (MISSED, {}, {"resolution": Resolution.RETURN_TO_SENDER}, {"V5", "R1"}),
        (MISSED, {}, {"resolution": Resolution.REPLACE}, {"R1"}),
        (MISSED, {}, {"credit": 50}, {"C1", "V6"}),
        (MISSED, {"attempt": 2}, {"steps": (Step.OFFER_LOCKER,)}, {"L1"}),
        (MISSED, {"tier": "VIP", "history": 3}, {"referrals": ()}, {"E1"}),
        ({"damage": "minor"}, {"tier": "VIP"}, {"credit": 0}, {"C1"}),
        ({"no_access": True}, {}, {"steps": ()}, {"R6"}),
        ({"lost": True}, {}, {"referrals": ()}, {"R19"}),
        ({"address": "not_found"}, {"package": "PERISHABLE"}, {"referrals": ()}, {"T7"}),
        ({"delayed": True, "delay_hours": 4}, {"package": "PERISHABLE"}, REDELIVER | {"by": None}, {"R17"}),
        ({"damage": "minor"}, {"status": "DELIVERED"}, REDELIVER, {"V2", "R9"}),
    ],
)
def test_a_deliberately_bad_decision_is_caught_with_its_clauses(facts, setting, change, clauses):
    row = handled(facts, **setting)
    assert cited(row) == set()
    assert cited(tampered(row, **change)) == clauses


def test_a_message_in_the_wrong_tone_is_caught():
    row = handled(MISSED, tone_preference=Tone.FORMAL)
    assert cited(row._replace(message=row.message._replace(tone=Tone.CASUAL))) == {"M1"}


def test_the_judge_reads_the_policy_that_it_is_given():
    row = handled({"delayed": True, "delay_hours": 3}, package="PERISHABLE")
    assert cited(row, policy_with({"triage": {"perishable_delay_hours": 2}})) == {"R17"}


seldom = st.sampled_from([False] * 6 + [True])
reports = st.fixed_dictionaries(
    {
        "attempted": st.booleans(),
        **dict.fromkeys(("no_access", "delayed", "safety"), seldom),
        **dict.fromkeys(("lost", "misdelivered", "injection"), st.sampled_from([False] * 20 + [True])),
        "address": st.sampled_from([*[AddressProblem.NONE] * 12, *AddressProblem]),
        "damage": st.sampled_from([*[Damage.NONE] * 6, *Damage]),
        "refusal": st.sampled_from([*[Refusal.NONE] * 12, *Refusal]),
        "delay_hours": st.sampled_from([None, 1, 3, 4, 30]),
    }
)
lockers = st.builds(
    locker,
    capacity_status=st.sampled_from(Capacity),
    max_package_size=st.sampled_from(Size),
    free_slots=st.sampled_from([None, 0, 1]),
    refrigerated=st.booleans(),
)
journeys = st.builds(
    Journey,
    *(st.sampled_from(Tier), st.sampled_from(Package), st.sampled_from([None, *Size]), st.integers(0, 7)),
    lockers=st.tuples(lockers),
    active_credit=st.sampled_from([0, 5]),
)
scans = st.tuples(st.sampled_from(["EXCEPTION"] * 9 + ["DELIVERED"]), reports, st.sampled_from([None, 2, 3]))
ANOTHER = {
    "triage": {"max_attempts": 2, "fragile_damage_is_worse": False, "perishable_wait_hours": 60},
    "situations": {"moderate_damage": {"resolution": "REPLACE", "steps": []}, "refused": {"person": "told"}},
    "lockers": {"takes": {"LIMITED": ["SMALL", "MEDIUM"]}},
    "credits": {"minor_damage": {"STANDARD": 2.5}},
}


@settings(max_examples=300)
@given(journeys, st.lists(scans, min_size=1, max_size=4), st.sampled_from([POLICY, policy_with(ANOTHER)]))
def test_the_judges_and_the_table_agree_though_neither_calls_the_other(journey, arrivals, policy):
    journey.policy = policy
    for status, facts, attempt in arrivals:
        if not isinstance(journey.later(hours=25).scan(status, facts=facts, attempt_number=attempt), str):
            row = last_handled(journey)
            assert adherence_findings(row, row.decision, policy) == []
            assert coherence_findings(row, row.decision, policy) == []
