"""Train the readers and write their weights: `python -m training.train`."""

import argparse
import hashlib
from collections import Counter
from math import log
from pathlib import Path

import numpy as np

from playbook.loader import PolicyError, load_policy
from rules.notes.classifier import Classifier
from rules.notes.clues import Clues, clues_from, words_of
from rules.notes.meanings import WORDS
from rules.notes.model import WEIGHTS, Choices, Model, Reasons
from rules.notes.wordlists import kinds
from training.corpus import Example, examples
from training.descent import Lessons
from training.fit_classifier import fit_classifier
from training.fit_network import fit_network
from training.variations import variations

WEIGHT_OF_A_VARIATION = 0.5


def train(notes: list[Example], playbook: Path | None = None) -> Model:
    reasons = load_policy(playbook).reasons
    if unknown := {reason for note in notes for reason in note.reasons} - reasons.keys():
        raise ValueError(f"the training notes have reasons that the policy lacks: {', '.join(sorted(unknown))}")
    on_any_scan = frozenset(name for name, reason in reasons.items() if reason.on_any_scan)

    notes = [note for note in notes if len(words_of(note.status, note.note)) > 2]
    varied = list(variations(notes, on_any_scan))
    shown = notes + varied
    choices = _choices(Counter(note.reasons for note in shown))
    places = {each: place for place, each in enumerate(choices.sets)}
    lessons = Lessons(
        clues=[_clues(note) for note in shown],
        answers=np.array([places[note.reasons] for note in shown]),
        weights=np.array([1] * len(notes) + [WEIGHT_OF_A_VARIATION] * len(varied), np.float32),
        members=choices.members,
        priors=choices.priors,
    )
    return Model(choices, Classifier(*fit_classifier(lessons)), fit_network(lessons), on_any_scan, fingerprint(notes))


def fingerprint(notes: list[Example]) -> str:
    """Changes with the notes, their labels, the word lists, or the way that notes are split into words."""
    lessons = [(sorted(note.reasons), _clues(note)) for note in notes]
    seen = [
        (reasons, group, words, sorted(found.labels.items()))
        for reasons, (group, words, found) in lessons
        if len(words) > 2
    ]
    groups = [(kind, sorted(words)) for kind, words in kinds().items()]
    return hashlib.sha256(repr((seen, groups, WORDS.read_text(encoding="utf-8"))).encode()).hexdigest()


def _clues(note: Example) -> Clues:
    return clues_from(note.status, words_of(note.status, note.note))


def _choices(seen: Counter[Reasons]) -> Choices:
    """Most notes report one thing, so two or more start behind, and the further the rarer they are together."""
    sets = sorted(seen, key=lambda each: (len(each), sorted(each)))
    priors = [0 if len(each) < 2 else log(seen[each] / 10) / 2 - 3 * (len(each) - 1) for each in sets]
    return Choices(sets, np.array(priors, np.float32))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--playbook", type=Path, help="a policy file that adds reasons")
    playbook = parser.parse_args().playbook
    try:
        train(examples(), playbook).save(WEIGHTS)
    except (ValueError, PolicyError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
