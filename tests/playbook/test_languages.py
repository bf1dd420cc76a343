"""What holds for the wording of every language that ships."""

import pytest

from playbook.loader import load_policy, policy_with
from playbook.vocabulary import Channel, Tone
from playbook.wording.phrasebook import ENGLISH, Phrasebook, shipped, shipped_languages
from playbook.wording.validation import entries_in, entry_faults
from rules.languages.phrases import languages, phrases
from rules.messages.checks import wording_faults
from rules.messages.samples import samples
from rules.messages.script import Cause, Promise, Script, Wording
from rules.messages.sms import is_gsm
from rules.messages.templates import template_for
from rules.replies.consent import read_consent
from rules.replies.routing import parcels_meant

POLICY = load_policy(None)
every_language = pytest.mark.parametrize("language", shipped_languages())


def test_each_language_that_we_write_is_one_that_we_read():
    assert shipped_languages() == languages() == ("en", "de", "es", "fr")


@every_language
def test_it_has_every_entry_with_the_same_placeholders(language):
    assert entries_in(shipped(language)).keys() == entries_in(shipped(ENGLISH)).keys()
    assert list(entry_faults(shipped(language), language)) == []


@every_language
def test_it_has_every_list_that_the_reader_needs(language):
    needed = {"courtesy", "doubt", "negation", "automatic", "not_received", "day_refused", "leave", "every_one"}
    assert needed <= phrases(language, "replies").data.keys()


@every_language
def test_every_text_fits_two_segments_with_a_long_company_name(language):
    for sample in samples(policy_with({"company": "Northwind Outdoor Supply"}), language):
        assert sample.fits, sample.name
        assert is_gsm(sample.sms), sample.name


@every_language
def test_a_text_that_asks_for_details_or_names_a_day_has_room_for_the_link(language):
    asking = ("redeliver", "confirmed", "ask_access", "ask_address", "ask_day", "locker")
    wanted = [sample for sample in samples(POLICY, language) if set(sample.name.split(" + ")) & set(asking)]
    assert wanted
    assert [sample.name for sample in wanted if not sample.has_link] == []


def test_the_preview_has_every_cause_and_promise():
    shown = {name for sample in samples(POLICY, ENGLISH) for name in sample.name.split(" + ")}
    assert {*shipped(ENGLISH)["happened"], *shipped(ENGLISH)["promised"]} <= shown


@every_language
def test_our_own_words_quoted_back_are_not_a_stop(language):
    assert read_consent(f"?? {next(samples(POLICY, language)).sms}") is None


@every_language
def test_the_word_that_we_offer_for_all_parcels_is_read(language):
    word = Phrasebook(POLICY, language).template("replies.which_parcel").split()[-1]
    assert parcels_meant(word, ["S1", "S2"]) == ["S1", "S2"]


@pytest.mark.parametrize(
    ("language", "added", "fault"),
    [
        *((language, "", None) for language in shipped_languages()),
        ("es", "Llegará mañana.", "invents a date"),
        ("es", "Le daremos un reembolso.", "invents an amount"),
        ("fr", "Il arrivera aujourd’hui.", "invents a date"),
        ("fr", "Vous serez remboursé.", "invents an amount"),
        ("de", "Es kommt nächste Woche.", "invents a date"),
        ("de", "Sie erhalten einen Gutschein.", "invents an amount"),
        ("de", "Antworten Sie mit STOP.", "invents a word that would unsubscribe the customer"),
        ("de", "We are sorry, and it is with our driver for you.", "is not in the customer's language"),
    ],
)
def test_a_models_wording_is_checked_in_its_own_language(language, added, fault):
    script = Script(Cause.MISSED, Promise.REDELIVER, Tone.FORMAL, Channel.EMAIL, language)
    wording = Wording(script, f"{template_for(script, POLICY)} {added}".strip())
    assert wording_faults(wording, POLICY) == ([fault] if fault else [])
