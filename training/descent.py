"""What the training of both readers shares."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rules.trained.shown import Shown, Traits


class Lessons(NamedTuple):
    texts: list[Shown]
    traits: Traits
    answers: np.ndarray  # for each text, the place of its right answer
    weights: np.ndarray  # how much each text counts
    members: np.ndarray  # for each possible answer, 1 under each of its labels
    priors: np.ndarray  # for each possible answer, a score that it starts with

    def errors(self, batch: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """The slope of the cross-entropy, for each of these texts and each label's score."""
        totals = scores @ self.members.T + self.priors
        chances = np.exp(totals - totals.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        chances[np.arange(len(batch)), self.answers[batch]] -= 1
        return chances @ self.members * self.weights[batch, None]

    def batches(self, passes: int, size: int, random: np.random.Generator) -> Iterator[tuple[np.ndarray, float]]:
        """The places of some texts, and the share of the training that is left."""
        count = len(self.texts)
        order = np.concatenate([random.permutation(count) for _ in range(passes)])
        for start in range(0, len(order), size):
            yield order[start : start + size], 1 - start / len(order)
