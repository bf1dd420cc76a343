from collections import Counter

import pytest

from playbook.loader import default_policy
from playbook.vocabulary import Status
from rules.notes.hours import delay_hours
from rules.notes.lexicon import topics_for
from rules.notes.model import TRAITS, on_any_scan, shipped
from rules.notes.reader import read_with
from rules.notes.wordlists import sections
from rules.notes.words import fold
from rules.trained.meanings import FOLDER, meanings
from rules.trained.model import load
from training.corpus import Example, examples, read_examples
from training.train import fingerprint, train

IN_NOTES = {name for name, reason in default_policy().reasons.items() if reason.in_notes}
TOO_BIG = ["oversize for the van", "crate is oversize", "too long to load, oversize", "oversize freight, will not fit"]


def test_the_shipped_weights_were_trained_from_the_present_notes():
    assert shipped().about["trained_on"] == fingerprint(examples()), "run: make train"


def test_the_shipped_weights_know_which_reasons_can_spoil_a_routine_scan():
    expected = {name for name, reason in default_policy().reasons.items() if reason.on_any_scan}
    assert on_any_scan(shipped()) == expected, "run: make train"


def test_the_weights_stay_under_15_mb():
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) < 15_000_000


def test_every_reason_has_200_training_notes():
    counts = Counter(reason for note in examples() for reason in note.reasons)
    assert counts.keys() == IN_NOTES
    assert min(counts.values()) >= 200


def test_a_reason_added_to_the_policy_and_the_notes_is_read(tmp_path):
    playbook = tmp_path / "policy.yaml"
    playbook.write_text("reasons: {oversize: {means: Too big to carry, handling: unexplained}}")
    added = [Example(Status.EXCEPTION, frozenset({"oversize"}), None, "d", "en", note) for note in TOO_BIG]
    train([*examples()[::60], *added * 3], playbook).save(tmp_path / "weights.npz")
    first, *_ = read_with(load(tmp_path / "weights.npz", TRAITS), Status.EXCEPTION, "this crate is oversize for my van")
    assert first.reasons == {"oversize"}


def test_training_twice_gives_the_same_readers():
    first, second = (train(examples()[::150]) for _ in range(2))
    assert (first.classifier.weights == second.classifier.weights).all()
    assert (first.network.layers.votes == second.network.layers.votes).all()


def test_a_label_that_is_no_reason_is_refused():
    with pytest.raises(ValueError, match="the policy lacks: wether"):
        train([Example(Status.DELAYED, frozenset({"wether"}), None, "d", "en", "snow")])


def test_a_broken_line_of_notes_is_named(tmp_path):
    (tmp_path / "ours.tsv").write_text("status\tlabels\tvoice\tlanguage\tnote\nLATE\tdelay\td\ten\tflat tyre\n")
    with pytest.raises(ValueError, match=r"ours\.tsv, line 2"):
        read_examples(tmp_path / "ours.tsv")


@pytest.mark.parametrize("word", ["hund", "chien", "perro", "cachorro", "schaferhunde"])
def test_a_word_lies_nearer_to_its_meaning_than_to_another(word):
    vector = meanings().of(word)
    assert vector @ meanings().of("dog") > 2 * abs(vector @ meanings().of("invoice"))


def test_every_heading_in_the_lexicon_names_a_reason():
    topics = {topic for status in Status for topic in topics_for(status)}
    headings = {heading for topic in topics for heading, _ in sections(topic)} - {"hedged"}
    named = {name for each in headings for name in (each.split()[1:] if each.startswith("not ") else each.split()[:1])}
    assert named <= IN_NOTES


def test_no_labelled_delay_is_put_on_the_wrong_side_of_four_hours():
    read = ((note, next(iter(delay_hours(fold(note.note))))) for note in examples() if note.hours)
    assert [note.note for note, hours in read if hours and (hours >= 4) != (note.hours >= 4)] == []
