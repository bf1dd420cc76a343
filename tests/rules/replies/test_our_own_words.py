import pytest

from playbook.wording.phrasebook import shipped
from tests.rules.replies.scoring import taken_as

DIGITS = [
    ("damaged", "as_it_is", "1"),
    ("damaged", "replacement", "2"),
    ("at a locker", "redeliver", "1"),
    ("missed twice", "locker", "2"),
]


@pytest.mark.parametrize("language", ["en", "es", "fr", "de"])
@pytest.mark.parametrize(("context", "choice", "digit"), DIGITS)
def test_a_choice_in_the_words_that_we_offered_it_in_is_as_good_as_its_digit(language, context, choice, digit):
    assert taken_as(shipped(language)["choices"][choice], context) == taken_as(digit, context)
