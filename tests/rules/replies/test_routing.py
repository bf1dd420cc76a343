import pytest

from rules.replies.routing import Candidate, match_reply, parcels_meant
from training.reply_corpus import OFFERS


def routed(text, group=None, **asked):
    candidates = [Candidate(key, OFFERS[each], "missed" not in each, group) for key, each in asked.items()]
    found, ambiguous = match_reply(text, candidates)
    return "which?" if ambiguous else {match.shipment_id: match.command("reply", text).kind for match in found}


@pytest.mark.parametrize("text", ["2", "1"])
def test_a_digit_that_fits_two_parcels_is_not_guessed_at(text):
    assert routed(text, P1="missed twice", P2="damaged") == "which?"


def test_nor_is_a_day():
    assert routed("Friday", P1="missed", P2="missed") == "which?"


def test_one_reply_settles_an_order():
    assert routed("Friday", group="order", P1="missed", P2="missed") == {"P1": "instruction", "P2": "instruction"}


def test_an_answer_goes_to_the_only_parcel_that_asked_for_it():
    assert routed("gate code 4471", P1="missed twice", P2="access") == {"P2": "instruction"}
    assert routed("locker", P1="missed twice", P2="damaged") == {"P1": "choice"}


@pytest.mark.parametrize("text", ["P2 2", "p2: locker please", "2 for P2", "locker for parcel P2", "2 für Paket P2"])
def test_a_reply_may_name_its_parcel(text):
    assert routed(text, group="order", P1="missed twice", P2="missed twice") == {"P2": "choice"}


def test_a_reply_that_names_two_parcels_goes_to_a_person():
    assert routed("P1 1, P2 2", P1="missed twice", P2="missed twice") == {"P1": "unclear", "P2": "unclear"}


def test_an_unclear_reply_reaches_every_parcel_that_waits_for_an_answer():
    assert routed("call me", P1="missed", P2="access", P3="damaged") == {"P2": "unclear", "P3": "unclear"}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("A", ["SHP-10041"]),
        ("b please", ["SHP-10077"]),
        ("shp-10077", ["SHP-10077"]),
        ("the one ending 0041", ["SHP-10041"]),
        ("la B por favor", ["SHP-10077"]),
        *((both, ["SHP-10041", "SHP-10077"]) for both in ("both", "A and B", "TODOS", "les deux", "Alle bitte")),
        *((neither, []) for neither in ("2", "C", "not A", "A?", "thanks", "not all")),
    ],
)
def test_the_answer_to_which_parcel(text, meant):
    assert parcels_meant(text, ["SHP-10041", "SHP-10077"]) == meant


@pytest.mark.parametrize("text", ["Friday would suit me down to the ground", "Freitag wäre mir am allerliebsten"])
@pytest.mark.parametrize("waiting", ["access", "missed twice"])
def test_a_reply_that_is_harder_to_make_out_for_one_parcel_is_not_taken_to_be_about_the_other(text, waiting):
    assert routed(text, P1=waiting, P2="missed") in ("which?", {"P1": "unclear", "P2": "unclear"})


def test_a_disputed_delivery_is_not_taken_for_an_answer_about_another_parcel():
    found = routed("app reckons it came but my porch is bare", P1="access", P2="on its way")
    assert set(found.values()) == {"not_received"}
