"""The two trained readers together, and the file that `make train` keeps them in."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rules.trained.classifier import Classifier
from rules.trained.meanings import Floats
from rules.trained.network import Layers, Network, times
from rules.trained.shown import Shown, Traits

NOTHING = "-"  # the label of a text that has no other

Labels = frozenset[str]

# Chosen on training notes that were held back, and on training/development.tsv.
_TRUST_IN_WORDING = 0.72
_TRUST_IN_MEANING = 0.55
_NEGLIGIBLE = 0.001


@dataclass(frozen=True, eq=False)
class Choices:
    """Each set of labels that a training text has. A text is read as one of them."""

    sets: list[Labels]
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
    def __init__(self, choices: Choices, classifier: Classifier, network: Network, about: dict[str, Any]) -> None:
        """`about` is whatever else its training wants kept, as JSON."""
        self.choices = choices
        self.classifier = classifier
        self.network = network
        self.about = about
        self._sets_by_label = choices.members.T.copy()

    def chances(self, text: Shown) -> dict[Labels, float]:
        """A chance is high only where neither reader speaks against it. Those too small to matter are left out."""
        scores = _TRUST_IN_WORDING * self.classifier.scores(text) + _TRUST_IN_MEANING * self.network.scores(text)
        totals = times(scores, self._sets_by_label) + self.choices.priors
        odds = np.exp(totals - totals.max())
        chances = odds / odds.sum()
        return {self.choices.sets[place]: float(chances[place]) for place in (chances > _NEGLIGIBLE).nonzero()[0]}

    def save(self, file: Path) -> None:
        about = {
            "sets": [sorted(each) for each in self.choices.sets],
            "features": self.classifier.features,
            **self.about,
        }
        np.savez_compressed(
            file,
            allow_pickle=False,
            about=np.frombuffer(json.dumps(about).encode(), np.uint8),
            priors=self.choices.priors,
            classifier=self.classifier.weights,
            **{name: part.astype(np.float16) for name, part in self.network.layers._asdict().items()},
        )


def load(file: Path, traits: Traits) -> Model:
    with np.load(file) as saved:
        about = json.loads(saved["about"].tobytes())
        return Model(
            Choices([frozenset(each) for each in about.pop("sets")], saved["priors"]),
            Classifier(about.pop("features"), saved["classifier"], traits),
            Network(Layers(*(saved[name].astype(np.float32) for name in Layers._fields)), traits),
            about,
        )
