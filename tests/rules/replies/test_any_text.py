"""Anyone can text the number, so the readers must end, and end well, on anything."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.languages.words import LONGEST_TEXT
from rules.replies.consent import read_consent
from rules.replies.routing import Candidate, match_reply, parcels_meant
from training.reply_corpus import FOLDER, OFFERS, read_examples

REPLIES = [example.text for example in read_examples(FOLDER / "varied.tsv")]
WORDS = sorted({word for text in REPLIES for word in re.findall(r"\w+|\S", text)})


def read_every_way(text):
    read_consent(text)
    assert set(parcels_meant(text, ["S(1", "2"])) <= {"S(1", "2"}
    offers = {name: OFFERS[name] for name in ("missed twice", "access")}
    for match in match_reply(text, [Candidate(name, offer, True) for name, offer in offers.items()]).found:
        assert match.reading.choice in (None, *offers[match.shipment_id].choices)


@given(st.text(max_size=300))
def test_any_text_is_read_and_only_what_was_offered_is_chosen(text):
    read_every_way(text)


def test_so_is_any_jumble_of_words_that_the_readers_know():
    chance = random.Random(5)
    for _ in range(150):
        read_every_way(" ".join(chance.choices(chance.choice([WORDS, REPLIES]), k=chance.choice([2, 3, 6, 40]))))


@pytest.mark.timeout(120)  # a pattern that backtracked without bound would take years
@pytest.mark.parametrize("length", [238, LONGEST_TEXT])
def test_a_near_miss_repeated_to_the_limit_does_not_hang(length):
    units = [
        "1",
        "1 ",
        "1-",
        "1.",
        "# ",
        "* ",
        "s",
        "f",
        "stop the ",
        "stop fing ",
        "dont ",
        "ok ",
        "thanks ",
        "\n",
        "ﷺ",
    ]
    units += [
        "i want 2 is fine for ",
        "home ",
        "apt 4 and ",
        "code 1234 then ",
        "1 a ",
        "it is ",
        "the locker ",
        "can i ",
        "friday and ",
        "says delivered ",
        "leave it on the ",
        "thanks for texting ",
    ]
    for unit in units:
        read_every_way((unit * length)[: length - 2] + " ~")
