"""The two trained readers together, and the file that `make train` keeps them in."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from rules.notes.classifier import Classifier
from rules.notes.clues import Clues
from rules.notes.meanings import FOLDER, Floats
from rules.notes.network import Layers, Network, times

WEIGHTS = FOLDER / "readers.npz"
NOTHING = "-"  # the label of a note that gives no reason

Reasons = frozenset[str]

# Chosen on training notes that were held back, and on training/development.tsv.
_TRUST_IN_WORDING = 0.72
_TRUST_IN_MEANING = 0.55


@dataclass(frozen=True, eq=False)
class Choices:
    """Each set of reasons that a training note has. A note is read as one of them."""

    sets: list[Reasons]
    priors: Floats  # the score that each starts with

    @property
    def labels(self) -> list[str]:
        return [NOTHING, *sorted(frozenset().union(*self.sets))]

    @property
    def members(self) -> Floats:
        """A row for each set, with 1 under each of its labels."""
        labels = self.labels
        return np.array([[label in (each or {NOTHING}) for label in labels] for each in self.sets], np.float32)


class Model:
    def __init__(
        self, choices: Choices, classifier: Classifier, network: Network, on_any_scan: Reasons, trained_on: str
    ) -> None:
        self.choices = choices
        self.classifier = classifier
        self.network = network
        self.on_any_scan = on_any_scan
        self.trained_on = trained_on
        self._sets_by_label = choices.members.T.copy()

    def chances(self, clues: Clues) -> Floats:
        """For each of the choices. It is high only where neither reader speaks against it."""
        scores = _TRUST_IN_WORDING * self.classifier.scores(clues) + _TRUST_IN_MEANING * self.network.scores(clues)
        totals = times(scores, self._sets_by_label) + self.choices.priors
        odds = np.exp(totals - totals.max())
        chances: Floats = odds / odds.sum()
        return chances

    def save(self, file: Path) -> None:
        about = {
            "sets": [sorted(each) for each in self.choices.sets],
            "features": self.classifier.features,
            "on_any_scan": sorted(self.on_any_scan),
            "trained_on": self.trained_on,
        }
        np.savez_compressed(
            file,
            allow_pickle=False,
            about=np.frombuffer(json.dumps(about).encode(), np.uint8),
            priors=self.choices.priors,
            classifier=self.classifier.weights,
            **{name: part.astype(np.float16) for name, part in self.network.layers._asdict().items()},
        )


def load(file: Path) -> Model:
    with np.load(file) as saved:
        about = json.loads(saved["about"].tobytes())
        return Model(
            Choices([frozenset(each) for each in about["sets"]], saved["priors"]),
            Classifier(about["features"], saved["classifier"]),
            Network(Layers(*(saved[name].astype(np.float32) for name in Layers._fields))),
            frozenset(about["on_any_scan"]),
            about["trained_on"],
        )


@cache
def shipped() -> Model:
    return load(WEIGHTS)
