"""Train the readers on notes, and write their weights: `python -m training.train`."""

import argparse
import hashlib
from pathlib import Path

from playbook.loader import PolicyError, load_policy
from rules.notes.clues import Clues, clues_from, words_of
from rules.notes.model import TRAITS, WEIGHTS, shown
from rules.notes.wordlists import kinds
from rules.trained.meanings import WORDS
from rules.trained.model import Model
from training.corpus import Example, examples
from training.fit import Labelled, fit
from training.variations import variations

PATTERNS = 512


def train(notes: list[Example], playbook: Path | None = None) -> Model:
    reasons = load_policy(playbook).reasons
    if unknown := {reason for note in notes for reason in note.reasons} - reasons.keys():
        raise ValueError(f"the training notes have reasons that the policy lacks: {', '.join(sorted(unknown))}")
    on_any_scan = frozenset(name for name, reason in reasons.items() if reason.on_any_scan)

    notes = [note for note in notes if len(words_of(note.status, note.note)) > 2]
    written = list(map(_labelled, notes))
    varied = list(map(_labelled, variations(notes, on_any_scan)))
    about = {"on_any_scan": sorted(on_any_scan), "trained_on": fingerprint(notes)}
    return fit(written, varied, TRAITS, PATTERNS, about)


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


def _labelled(note: Example) -> Labelled:
    return Labelled(shown(_clues(note)), note.reasons)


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
