from playbook.vocabulary import Status
from rules.notes.classifier import Classifier, shipped
from rules.notes.hours import delay_hours
from rules.notes.labels import LABELS
from rules.notes.lexicon import topics_for
from rules.notes.wordlists import sections
from rules.notes.words import fold, split_words
from training.corpus import examples
from training.train import fingerprint, train


def test_the_shipped_weights_were_trained_from_the_present_notes():
    assert shipped().trained_on == fingerprint(examples()), "run: python -m training.train"


def test_training_twice_gives_the_same_weights_and_they_read_new_notes():
    notes = examples()[::6]
    weights = train(notes)
    scores = Classifier(weights).log_odds(Status.DAMAGED, split_words("oily liquid leaking out"))
    assert train(notes) == weights
    assert max(scores, key=scores.get) == "damage:severe"


def test_every_heading_in_the_lexicon_names_a_label():
    topics = {topic for status in Status for topic in topics_for(status)}
    headings = {heading.split()[0] for topic in topics for heading, _ in sections(topic)}
    assert headings == {*LABELS, "not", "hedged"}


def test_no_labelled_delay_is_put_on_the_wrong_side_of_four_hours():
    read = ((note, next(iter(delay_hours(fold(note.note))))) for note in examples() if note.hours)
    assert [note.note for note, hours in read if hours and (hours >= 4) != (note.hours >= 4)] == []
