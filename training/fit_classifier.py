"""Fits the reader of wording, by Adagrad with features dropped at random."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_matrix, diags

from rules.trained.classifier import SCALE, Classifier, loudness
from rules.trained.shown import Shown, Traits
from training.descent import Lessons

PASSES = 8
BATCH = 128
RATE = 0.15
DROPPED = 0.2
SMALLEST_WEIGHT = 0.03


def fit_classifier(lessons: Lessons) -> Classifier:
    features = [_features(text, lessons.traits) for text in lessons.texts]
    seen = Counter(name for text in features for name in text)
    names = sorted(name for name, times in seen.items() if times > 2 or name.isalpha())
    counts = _counts(features, names)
    emphasis = np.array(list(map(_emphasis, names, _one_sidedness(counts, lessons))), np.float32)
    by_length = np.array([loudness(text) for text in lessons.texts], np.float32)
    weights = _descend(csr_matrix(diags(by_length) @ counts @ diags(emphasis)), lessons) * emphasis[:, None]
    weights[abs(weights) < SMALLEST_WEIGHT] = 0
    whole = np.clip(np.rint(weights * SCALE), -127, 127).astype(np.int8)
    kept = [place for place, name in enumerate(names) if name.isalpha() or whole[place].any()]
    return Classifier([names[place] for place in kept], whole[kept], lessons.traits)


def _features(text: Shown, traits: Traits) -> Counter[str]:
    of_words = (feature for word in set(text.words) for feature in traits.features(word))
    return Counter([*text.features, *of_words])


def _emphasis(name: str, one_sidedness: float) -> float:
    """A word has many runs of letters, so each counts for less."""
    if name.isupper():
        return 2.0
    return one_sidedness * {"#": 0.35, "@": 1.0, "=": 1.5}.get(name[0], 0.8 if " " in name else 1.0)


def _one_sidedness(counts: csr_matrix, lessons: Lessons) -> np.ndarray:
    """How far each feature's labels are from those of all texts. Stressing it helps on short texts."""
    labels = lessons.members[lessons.answers]
    usual = np.maximum(labels.sum(axis=0), 1) / labels.sum()
    seen = counts.sign().T @ (labels * lessons.weights[:, None]) + usual
    shares = seen / seen.sum(axis=1, keepdims=True)
    return np.sqrt((shares * np.log(shares / usual)).sum(axis=1) + 0.1)


def _counts(features: list[Counter[str]], names: list[str]) -> csr_matrix:
    places = {name: place for place, name in enumerate(names)}
    cells = [(row, places[name], n) for row, text in enumerate(features) for name, n in text.items() if name in places]
    rows, columns, counts = np.array(cells, np.int32).T
    return csr_matrix((counts, (rows, columns)), (len(features), len(names)), np.float32)


def _descend(counts: csr_matrix, lessons: Lessons) -> np.ndarray:
    random = np.random.default_rng(0)
    weights = np.zeros((counts.shape[1], lessons.members.shape[1]), np.float32)
    squares = np.full_like(weights, 0.1)
    for batch, _ in lessons.batches(PASSES, BATCH, random):
        rows = counts[batch]
        present, columns = np.unique(rows.indices, return_inverse=True)
        kept = random.random(rows.nnz, np.float32) > DROPPED
        shown = csr_matrix((rows.data * kept / (1 - DROPPED), columns, rows.indptr), (len(batch), len(present)))
        slope = shown.T @ lessons.errors(batch, shown @ weights[present])
        squares[present] += slope**2
        weights[present] -= RATE * slope / np.sqrt(squares[present])
    return weights
