"""The replies in the .tsv files are synthetic and model-labelled. These tests use some that were trained on."""

from datetime import date

import pytest

from rules.instructions import Instruction
from rules.replies.consent import Consent, read_consent
from rules.replies.meaning import Meaning
from rules.replies.reading import read_reply
from tests.rules.replies.scoring import FOR_A_PERSON, NOT_REQUESTS, rows_of, taken_as, verdict_on
from training.reply_corpus import FOLDER, OFFERS

FILES = ("answers.tsv", "plain.tsv", "varied.tsv")
# The reader does something other than their labels say.
TAKEN_OTHERWISE = {
    "Not tomorrow",  # the next working day
    "wrong number mate",  # a person gets it, and texts stop too
    "Back door please",  # directions, and not permission to leave it
    "Go ahead and drop it on the porch tomorrow",  # the day is kept too
    "I need it for Monday",
    "Can you stop by the leasing office",
    "leave it as is",
}


def read(text, context="missed", **changes):
    return read_reply(text, OFFERS[context]._replace(**changes))


@pytest.mark.parametrize("name", FILES)
def test_a_reply_is_taken_as_it_was_meant_or_goes_to_a_person(name):
    rows = rows_of(FOLDER / name)
    verdicts = [verdict_on(row) for row in rows]
    assert {row["text"] for row, verdict in zip(rows, verdicts, strict=True) if verdict == "wrong"} <= TAKEN_OTHERWISE
    assert verdicts.count("right") >= 0.97 * len(rows)


@pytest.mark.parametrize(
    "doubt", ["{} unless it rains", "why {}", "{} or call me", "{}, but only after 5", "{}. This is ridiculous"]
)
def test_no_request_survives_a_condition_a_question_or_a_complaint(doubt):
    rows = [row for row in rows_of(FOLDER / "plain.tsv") if row["expect"] not in NOT_REQUESTS]
    doubted = [(doubt.format(row["text"]), row["context"]) for row in rows if row["language"] == "en"]
    assert [text for text, context in doubted if taken_as(text, context)[0] not in FOR_A_PERSON] == []


@pytest.mark.parametrize("denial", ["not {}", "don't {}", "never {}"])
def test_no_answer_survives_a_denial(denial):
    rows = [row for row in rows_of(FOLDER / "answers.tsv") if row["expect"] in ("release", "locker", "replace")]
    denied = [(denial.format(row["text"]), row["context"]) for row in rows]
    assert [text for text, context in denied if taken_as(text, context)[0] not in FOR_A_PERSON] == []


def test_each_text_is_the_customers_own_words():
    reading = read("Hi! Code 7743#. Don't leave it outside, give it to Ray at 41 please. Friday", "access")
    assert reading.instruction.day == date(2026, 3, 6)
    assert reading.instruction.details == "Code 7743#. Don't leave it outside"
    assert reading.instruction.neighbour == "give it to Ray at 41"


def test_a_person_gets_what_could_be_read():
    reading = read("Friday, leave it on the porch. Why was it late?")
    assert reading.meaning is Meaning.UNCLEAR
    assert reading.instruction == Instruction(day=date(2026, 3, 6), safe_place="leave it on the porch")


def test_a_new_address_is_filled_in():
    reading = read("I moved! Now at 77 Larkspur Dr, Dayton 45410, thanks")
    assert (reading.meaning, reading.instruction.address) == (Meaning.NEW_ADDRESS, "77 Larkspur Dr, Dayton 45410")


def test_the_day_after_a_refused_one_is_a_working_day():
    friday = date(2026, 3, 6)
    assert read("not tomorrow", today=date(2026, 3, 5), promised_day=friday).instruction.day == date(2026, 3, 9)


def test_a_correction_changes_only_what_was_wrong():
    reading = read("sorry, 4D not 4B", details="Apt 4B, gate code 1234")
    assert (reading.instruction.details, reading.adds_to_details) == ("Apt 4D, gate code 1234", False)


@pytest.mark.parametrize(
    ("earlier", "text", "adds"),
    [("gate code 1111", "gate code 2222", False), ("4471", "apt 4B", True), ("Apt 4B", "knock loudly", True)],
)
def test_details_of_another_kind_go_with_the_earlier_ones(earlier, text, adds):
    assert read(text, details=earlier).adds_to_details is adds


@pytest.mark.parametrize("text", ["2 and stop texting me", "wrong number", "Stop messaging me, I moved to Ohio"])
def test_a_stop_that_says_more_is_also_read(text):
    assert read_consent(text) is Consent.STOP_AND_MORE


@pytest.mark.parametrize(
    "text", ["STOP", "Please stop texting me", "take me off this list", "BAJA", "Arrêtez les SMS", "Keine SMS mehr"]
)
def test_a_plain_stop_needs_no_person(text):
    assert read_consent(text) is Consent.STOP
