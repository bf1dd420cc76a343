import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.search_words import contact_words, fragments_of, key_of, parcel_words, readings_of


def is_found(typed, words):
    def has(term):
        return any(word.startswith(term.word) if term.is_a_start else word == term.word for word in words)

    return any(all(map(has, reading)) for reading in readings_of(typed))


@pytest.mark.parametrize(
    "spellings",
    [
        ("Siobhán O’Brien", "obrien siobhan", "O'BRIEN, Siobhan", "siobhan o brien"),
        ("Ann Smith-Jones", "jones smith ann", "smith–jones, ann"),
        ("Jürgen Müller", "juergen mueller", "MULLER jurgen"),
        ("Łukasz Søren", "lukasz soren"),
        ("Piet van Dijk", "piet vandijk"),
        ("14 Alder Street, IL 60601-1234", "14 alder st. 60601 il", "IL 606019999 alder ST 14"),
        ("2 Park Row LS2 7EW", "ls27ew park row 2"),
    ],
    ids=lambda spellings: spellings[0],
)
def test_each_spelling_finds_the_first_and_is_found_by_it(spellings):
    first, *others = spellings
    for other in others:
        assert is_found(other, parcel_words("S1", None, None, first)), other
        assert is_found(first, parcel_words("S1", None, None, other)), other


@pytest.mark.parametrize(
    ("phone", "typed"),
    [
        *(("+13125550142", each) for each in ("(312) 555-0142", "+1 312.555.0142", "555 0142", "0142")),
        *(("+447700900123", each) for each in ("07700 900123", "+44 (0)7700 900123", "0044 7700 900123")),
        ("+33612345678", "06 12 34 56 78"),
    ],
)
def test_a_phone_is_found_however_it_is_written(phone, typed):
    assert is_found(typed, contact_words(None, phone, None))


@pytest.mark.parametrize("typed", ["(212) 555-0142", "142", "ada smith", "bo@example.com", "15 alder way", "%", ""])
def test_someone_else_is_not_found(typed):
    words = parcel_words("PD-41137", "#1042", "C1", "14 Alder Way") + contact_words(
        "Ada", "+13125550142", "a@example.com"
    )
    assert not is_found(typed, words)


@given(st.text())
def test_any_id_finds_itself_and_no_word_needs_escaping(text):
    words = parcel_words(text, text, text, text) + contact_words(text, "+13125550142", text)
    assert key_of(text) in words
    assert is_found(text, words) or not readings_of(text)
    asked = [term.word for reading in readings_of(text) for term in reading]
    assert all(word.isascii() and word.isalnum() for word in [*words, *asked, *fragments_of(text)])
