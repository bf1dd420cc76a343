import pytest

from playbook.loader import load_policy
from rules.messages.sms import segments
from rules.replies.consent import Consent, read_consent
from rules.replies.routing import Candidate, match_reply, parcels_meant, which_parcel
from tests.rules.replies.corpus import OFFERS, labelled, taken_as

REPLIES = labelled()
# A person would understand these, and so a person gets them.
BEYOND_THE_READER = {"1, I'll be home", "I think 2", "deliver it"}


@pytest.mark.parametrize(("asked", "meant"), REPLIES)
def test_a_reply_is_taken_as_it_was_meant_or_goes_to_a_person(asked, meant):
    expected = {text: "person" if text in BEYOND_THE_READER else meant for text in REPLIES[asked, meant]}
    assert {text: taken_as(text, asked) for text in expected} == expected


@pytest.mark.parametrize("doubt", ["not {}", "don't {}", "{} unless it rains", "why {}", "{} or call me", "never {}"])
def test_no_answer_survives_a_denial_a_condition_or_a_question(doubt):
    acted_on = {"redeliver", "locker", "as it is", "replacement", "details"}
    doubted = [
        (doubt.format(text), asked) for (asked, meant), texts in REPLIES.items() if meant in acted_on for text in texts
    ]
    assert [text for text, asked in doubted if taken_as(text, asked) in acted_on] == []


@pytest.mark.parametrize("text", ["2 and stop texting me", "wrong number", "Stop messaging me, I moved to Ohio"])
def test_a_stop_that_says_more_is_also_read(text):
    assert read_consent(text) is Consent.STOP_AND_MORE


@pytest.mark.parametrize("text", ["STOP", "stop please", "Please stop texting me", "take me off this list"])
def test_a_plain_stop_needs_no_person(text):
    assert read_consent(text) is Consent.STOP


def test_our_own_words_quoted_back_are_not_a_stop():
    assert read_consent("What is this? 'Sorry we missed you. Reply STOP to opt out.'") is None


def routed(text, **asked):
    found, ambiguous = match_reply(
        text, [Candidate(key, OFFERS[each], "missed" not in each) for key, each in asked.items()]
    )
    return "which?" if ambiguous else {match.shipment_id: match.answer.kind for match in found}


def test_a_digit_that_fits_two_parcels_is_not_guessed_at():
    assert routed("2", P1="missed twice", P2="damaged") == "which?"


def test_an_answer_goes_to_the_only_parcel_that_it_fits():
    assert routed("gate code 4471", P1="missed twice", P2="no access") == {"P2": "details"}
    assert routed("locker", P1="missed twice", P2="damaged") == {"P1": "choice"}


@pytest.mark.parametrize("text", ["P2 2", "p2: locker please", "2 for P2", "locker for parcel P2"])
def test_a_reply_may_name_its_parcel(text):
    assert routed(text, P1="missed twice", P2="missed twice") == {"P2": "choice"}


def test_a_reply_that_names_two_parcels_goes_to_a_person():
    assert routed("P1 1, P2 2", P1="missed twice", P2="missed twice") == {"P1": "unclear", "P2": "unclear"}


def test_an_unclear_reply_reaches_every_parcel_that_waits_for_an_answer():
    assert routed("call me", P1="missed once", P2="no access", P3="damaged") == {"P2": "unclear", "P3": "unclear"}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("A", ["SHP-10041"]),
        ("b please", ["SHP-10077"]),
        ("shp-10077", ["SHP-10077"]),
        ("the one ending 0041", ["SHP-10041"]),
        ("both", ["SHP-10041", "SHP-10077"]),
        ("A and B", ["SHP-10041", "SHP-10077"]),
        ("2", []),
        ("C", []),
        ("not A", []),
        ("A?", []),
        ("thanks", []),
    ],
)
def test_the_answer_to_which_parcel(text, meant):
    assert parcels_meant(text, ["SHP-10041", "SHP-10077"]) == meant


def test_the_question_fits_a_text_or_is_not_asked():
    policy = load_policy(None)
    assert segments(which_parcel(["SHP-10041", "SHP-10077"], policy)) == 1
    assert which_parcel([f"S{number}" for number in range(6)], policy) is None
    assert which_parcel(["X" * 200, "Y" * 200], policy) is None
