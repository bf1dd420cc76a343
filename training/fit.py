"""Fit both readers to labelled texts."""

from collections import Counter
from collections.abc import Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np

from rules.trained.model import Choices, Labels, Model
from rules.trained.shown import Shown, Traits
from training.descent import Lessons
from training.fit_classifier import fit_classifier
from training.fit_network import fit_network

WEIGHT_OF_A_VARIATION = 0.5


class Labelled(NamedTuple):
    text: Shown
    labels: Labels


def fit(
    written: Sequence[Labelled], varied: Sequence[Labelled], traits: Traits, patterns: int, about: dict[str, Any]
) -> Model:
    """`varied` were made from `written`, and count for less. `patterns` is the size of the network."""
    shown = [*written, *varied]
    choices = _choices(Counter(each.labels for each in shown))
    places = {each: place for place, each in enumerate(choices.sets)}
    lessons = Lessons(
        texts=[each.text for each in shown],
        traits=traits,
        answers=np.array([places[each.labels] for each in shown]),
        weights=np.array([1] * len(written) + [WEIGHT_OF_A_VARIATION] * len(varied), np.float32),
        members=choices.members,
        priors=choices.priors,
    )
    return Model(choices, fit_classifier(lessons), fit_network(lessons, patterns), about)


def _choices(seen: Counter[Labels]) -> Choices:
    """Most texts say one thing, so two or more start behind, and the further the rarer they are together."""
    sets = sorted(seen, key=lambda each: (len(each), sorted(each)))
    priors = [0 if len(each) < 2 else log(seen[each] / 10) / 2 - 3 * (len(each) - 1) for each in sets]
    return Choices(sets, np.array(priors, np.float32))
