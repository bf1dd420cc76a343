"""Train the classifier and write its weights: `python -m training.train`."""

import hashlib
from collections import Counter

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from playbook.vocabulary import EXCEPTION_STATUSES
from rules.notes.classifier import SCALE, WEIGHTS, mark_negation, note_features, pack, word_features
from rules.notes.labels import LABELS
from rules.notes.words import split_routine, split_words
from training.corpus import Example, examples

INVERSE_PENALTY = 2.0
SMALLEST_WEIGHT = 0.02


def train(notes: list[Example]) -> bytes:
    vectorizer = DictVectorizer()
    counts = vectorizer.fit_transform(map(_features, notes)).tocsr()
    counts.indices, counts.indptr = counts.indices.astype(np.int32), counts.indptr.astype(np.int32)
    names = vectorizer.feature_names_
    emphasis = np.array([_emphasis(name) for name in names])
    columns = [_fit(counts, emphasis, np.array([label in note.labels for note in notes])) for label in LABELS]
    weights = np.column_stack(columns)
    weights[abs(weights) < SMALLEST_WEIGHT] = 0
    rows = dict(zip(names, np.rint(weights * SCALE).astype(int).tolist(), strict=True))
    return pack(fingerprint(notes), {name: row for name, row in rows.items() if any(row) or name.isalpha()})


def fingerprint(notes: list[Example]) -> str:
    """Changes with the notes, their labels, or the way that they are turned into features."""
    seen = [(sorted(note.labels), sorted(_features(note).items())) for note in notes]
    return hashlib.sha256(repr((LABELS, seen)).encode()).hexdigest()


def _features(note: Example) -> Counter[str]:
    split = split_words if note.status in EXCEPTION_STATUSES else split_routine
    marked = mark_negation(split(note.note))
    of_words = (feature for word in set(marked) for feature in word_features(word))
    return Counter([*set(note_features(note.status, marked)), *of_words])


def _emphasis(name: str) -> float:
    """A word has many letter n-grams, so each counts for less."""
    if name.isupper():
        return 2.0
    return {"#": 0.3, "@": 1.3}.get(name[0], 0.6 if " " in name else 1.0)


def _fit(counts: csr_matrix, emphasis: np.ndarray, positive: np.ndarray) -> np.ndarray:
    # Scaling each feature by how unevenly it falls between the classes helps on short texts.
    inside, outside = (np.asarray(counts[rows].sum(axis=0)).ravel() + 1 for rows in (positive, ~positive))
    scale = emphasis * np.sqrt(abs(np.log(inside / inside.sum() / (outside / outside.sum()))))
    model = LogisticRegression(C=INVERSE_PENALTY, solver="liblinear", fit_intercept=False, random_state=0)
    return model.fit(counts.multiply(scale).tocsr(), positive).coef_[0] * scale


if __name__ == "__main__":
    WEIGHTS.write_bytes(train(examples()))
