from datetime import date
from pathlib import Path

import pytest

from rules.instructions import Instruction
from rules.replies.by_phrases import in_likely_languages
from rules.replies.meaning import Meaning
from rules.replies.model import shipped
from rules.replies.reading import read_reply
from tests.rules.replies.scoring import score
from training.reply_corpus import OFFERS, examples, read_examples
from training.train_replies import fingerprint, train

FRIDAY = date(2026, 3, 6)


def by_phrases(text, context="missed"):
    return in_likely_languages(text, OFFERS[context])[0].by_phrases


def read(text, context="missed"):
    return read_reply(text, OFFERS[context])


def test_the_shipped_weights_were_trained_from_the_present_replies_and_phrases():
    assert {model.about["trained_on"] for model in shipped()} == {fingerprint(examples())}, "run: make train"


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.tsv")), ids=lambda path: path.name)
def test_replies_that_were_never_trained_on_are_mostly_read_and_seldom_misread(path):
    found = score(path)
    assert found["unaided"] >= 0.7 * found["requests"]
    assert found["right"] >= 0.75 * found["replies"]
    assert found.get("wrong", 0) < 0.02 * found["replies"]


@pytest.mark.parametrize(
    "text",
    [
        "Friday would suit me down to the ground",
        "échenle ganas y tráiganmelo el viernes",
        "vendredi ça m'irait nickel chrome",
        "Freitag wäre mir am allerliebsten",
    ],
)
def test_wording_that_no_phrase_fits_is_read(text):
    assert by_phrases(text).meaning is Meaning.UNCLEAR
    assert read(text).instruction == Instruction(day=FRIDAY)
    assert read(text).meaning is Meaning.INSTRUCTION


@pytest.mark.parametrize(
    "text", ["Die Nachbarn sind bis Samstag verreist", "Friday we were out and number 10 refused to take it"]
)
def test_what_the_phrases_misread_goes_to_a_person_and_to_no_model(text):
    assert by_phrases(text).meaning is Meaning.INSTRUCTION
    assert (read(text).meaning, read(text).doubted) == (Meaning.UNCLEAR, True)


@pytest.mark.parametrize(
    "text",
    [
        "Bring it Thurs at 4 and hand it to Tom",
        "Vous pouvez repasser vendredi matin svp",
        "Samstagvormittag bitte",
        "el viernes por la tarde porfa",
        "I'm off to Spain on Saturday so deliver the day before",
        "could you deliver on Friday the thirteenth",
        "leave it in the porch, it's my insulin",
        "Leave it in the shed, its my heart pills",
        "If it is small leave it in the mailbox",
    ],
)
def test_a_time_of_day_a_day_worked_out_a_medicine_or_a_condition_is_for_a_person(text):
    assert read(text).meaning is Meaning.UNCLEAR


@pytest.mark.parametrize(
    ("text", "context"),
    [
        ("Sorry I gave you the wrong street, its Birch Road not Alder Way, number 9, apt 2", "address"),
        ("stick it in the shed at my allotment on Marsh Road", "missed"),
        ("Its Larkspur Drive 77, Dayton, blue door", "address"),
        ("Number 9 on Birch Road, blue door, ring the bell", "address"),
        ("leave it in the porch at Rose Cottage, Mill Lane, Dayton", "missed"),
        ("Leave it with my friend Dave, he lives across town on Birch Road at number 9", "missed"),
    ],
)
def test_another_street_is_never_passed_on_as_directions(text, context):
    assert read(text, context).meaning in (Meaning.UNCLEAR, Meaning.NEW_ADDRESS)


@pytest.mark.parametrize(
    "text", ["Im driving. Dont come tomorrow, will reply later", "Im driving right now. Dont deliver, will reply later"]
)
def test_a_request_that_sounds_automatic_is_not_dropped(text):
    assert read(text).meaning in (Meaning.UNCLEAR, Meaning.INSTRUCTION)


@pytest.mark.parametrize("text", ["Picked it up from the locker, thanks", "Found it behind the bins, thanks"])
@pytest.mark.parametrize("context", ["on its way", "missed twice"])
def test_a_report_of_what_has_happened_asks_for_nothing(text, context):
    assert read(text, context).meaning in (Meaning.UNCLEAR, Meaning.THANKS)


def test_a_safe_place_that_is_acted_on_holds_no_day_that_could_go_out_of_date():
    reading = read("We are away in Spain till Thursday so come Friday and bung it in the coal bunker")
    assert reading.meaning is Meaning.UNCLEAR or "Friday" not in reading.instruction.safe_place


def test_details_that_are_remembered_hold_no_day():
    instruction = read("Code 4471, come Friday, we're off to a wedding Thursday", "access").instruction
    assert instruction == Instruction(day=FRIDAY, details="Code 4471")


def test_training_twice_gives_the_same_readers():
    first, second = (train(examples()[::60]).requests for _ in range(2))
    assert (first.classifier.weights == second.classifier.weights).all()
    assert (first.network.layers.votes == second.network.layers.votes).all()


@pytest.mark.parametrize("row", ["missed\tday\t\tFriday", "missed\tdya\t\tFriday", "lost\tperson\t\tWhere is it?"])
def test_a_broken_line_of_replies_is_named(tmp_path, row):
    (tmp_path / "ours.tsv").write_text(f"context\texpect\tday\ttext\n{row}\n")
    with pytest.raises(ValueError, match=r"ours\.tsv, line 2"):
        read_examples(tmp_path / "ours.tsv")
