from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from playbook.vocabulary import Capacity, Package, Size, Status, Tier
from rules.advice import Advice, DecidedBy, Opinion
from rules.cases.evolve import replay
from rules.commands import TakeAdvice
from rules.events import ActionRequested, Decided, revive
from rules.facts import AddressProblem, Damage, Facts, Refusal
from rules.policy.plan import Disposition
from tests.fakes.clock import TUESDAY
from tests.journey import Journey, locker

seldom = st.sampled_from([False] * 5 + [True])
scans = st.fixed_dictionaries(
    {
        "status": st.sampled_from([*Status, *[Status.ATTEMPTED] * 12]),
        "note": st.sampled_from(["", "Nobody home", "nobody  HOME", "No answer", "No such street"]),
        "at": st.sampled_from([0, 5, 15, 16, 30, 300, 400, 1440, 2880]).map(lambda n: TUESDAY + timedelta(minutes=n)),
        "attempt_number": st.sampled_from([None, 1, 2, 3]),
        "flagged_duplicate": seldom,
        "event_id": st.sampled_from([None, None, "a", "b"]),
    }
)
facts = st.builds(
    Facts,
    attempted=st.booleans(),
    no_access=seldom,
    address=st.sampled_from([*AddressProblem, *[AddressProblem.NONE] * 8]),
    damage=st.sampled_from([*Damage, *[Damage.NONE] * 5]),
    refusal=st.sampled_from([*Refusal, *[Refusal.NONE] * 8]),
    delayed=seldom,
    delay_hours=st.sampled_from([None, 1, 5]),
    lost=st.sampled_from([False] * 15 + [True]),
)
lockers = st.builds(
    locker,
    capacity_status=st.sampled_from(Capacity),
    max_package_size=st.sampled_from(Size),
    free_slots=st.sampled_from([None, 0, 1]),
    refrigerated=st.booleans(),
)
journeys = st.builds(
    Journey, st.sampled_from(Tier), st.sampled_from(Package), st.sampled_from([None, *Size]), lockers=st.tuples(lockers)
)
courses = st.builds(
    Disposition,
    resolution=st.sampled_from(["RESCHEDULE", "REROUTE_TO_LOCKER", "REPLACE", "RETURN_TO_SENDER", "PROCEED"]),
    locker_id=st.sampled_from([None, "L1", "L9"]),
)
opinions = st.builds(Opinion, facts=st.none() | facts, recommendation=st.none() | courses)
steps = st.tuples(st.sampled_from(["EXCEPTION"] * 8 + ["DELIVERED", "OUT_FOR_DELIVERY"]), facts, opinions)


def standing_after(arrivals):
    parcel = Journey()
    for scan in arrivals:
        parcel.scan(**scan)
    progress = parcel.state.tracking.progress
    return progress.status, progress.attempts


@settings(max_examples=200)
@given(st.lists(scans, min_size=2, max_size=7), st.data())
def test_any_order_and_repetition_of_scans_gives_the_same_status_and_attempts(sent, data):
    repeats = data.draw(st.lists(st.sampled_from(sent), max_size=3))
    assert standing_after(data.draw(st.permutations(sent + repeats))) == standing_after(sent)


def travel(parcel, story):
    for status, read, opinion in story:
        parcel.later(days=1).take(status, facts=read.model_dump() if status == "EXCEPTION" else {})
        if parcel.state.awaiting:
            parcel.do(TakeAdvice("S1", parcel.state.awaiting.decision_id, Advice(DecidedBy.MODEL, opinion)))


def assert_no_veto_is_broken(decision, place):
    """Written from the policy's own words, and not by calling the vetoes."""
    plan, read, parcel = decision.plan, decision.facts, decision.snapshot
    to_the_door = plan.resolution == "RESCHEDULE" and "HOLD_AT_DEPOT" not in plan.steps
    if plan.resolution == "REROUTE_TO_LOCKER":
        assert plan.locker_id == place.locker_id
        assert parcel.size.rank <= place.max_package_size.rank
        assert place.capacity_status == "AVAILABLE" or (place.capacity_status, parcel.size) == ("LIMITED", "SMALL")
        assert place.free_slots != 0
        assert place.refrigerated or parcel.package != "PERISHABLE"
    if parcel.delivered:
        assert plan.resolution in ("PROCEED", "REPLACE")
    if read.damage == "severe" or (read.damage, parcel.package) == ("moderate", "FRAGILE"):
        assert not to_the_door
        assert plan.resolution != "REROUTE_TO_LOCKER"
    assert not (to_the_door and parcel.attempts >= 3)
    assert plan.resolution != "RETURN_TO_SENDER" or read.refusal != "none" or plan.carries_on


@settings(max_examples=250)
@given(journeys, st.lists(steps, min_size=1, max_size=6))
def test_no_decision_breaks_a_veto_whatever_the_agents_say(parcel, story):
    travel(parcel, story)
    for decision in parcel.all(Decided):
        assert_no_veto_is_broken(decision, parcel.lockers[0])
    assert parcel.actions.count("replace") <= 1
    assert sum(action.amount for action in parcel.all(ActionRequested)) <= 10


@settings(max_examples=60)
@given(journeys, st.lists(steps, min_size=1, max_size=5))
def test_events_read_back_from_their_stored_form_give_the_same_shipment(parcel, story):
    travel(parcel, story)
    stored = [revive(e.name, e.schema_version(), e.model_dump_json(exclude_defaults=True)) for e in parcel.events]
    assert replay("S1", stored) == replay("S1", [event.but(texts=None) for event in parcel.events])
