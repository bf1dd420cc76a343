"""Fits the reader of meaning, by Adam with words and patterns dropped at random."""

from typing import NamedTuple

import numpy as np

from rules.trained.network import Layers, Network
from training.descent import Lessons

BLENDED = 96
PASSES = 12
BATCH = 128
RATE = 0.004
DECAY = 0.25
WORDS_DROPPED = 0.04
INPUTS_DROPPED = 0.12
PATTERNS_DROPPED = 0.3


class Batch(NamedTuple):
    """Some texts, laid end to end."""

    places: np.ndarray  # among the lessons
    groups: np.ndarray
    lengths: np.ndarray
    vectors: np.ndarray


def fit_network(lessons: Lessons, patterns: int) -> Network:
    random = np.random.default_rng(0)
    words = sorted({word for text in lessons.texts for word in text.words})
    rows = {word: row for row, word in enumerate(words)}
    vectors = np.array([lessons.traits.vector(word) for word in words])
    texts = [np.array([rows[word] for word in text.words]) for text in lessons.texts]
    lengths = np.array([len(text) for text in texts])
    groups = np.array([text.group for text in lessons.texts])

    layers = _untrained(vectors.shape[1], patterns, lessons, random)
    means, squares = ([np.zeros_like(part) for part in layers] for _ in range(2))
    for step, (places, left) in enumerate(lessons.batches(PASSES, BATCH, random), start=1):
        shown = np.concatenate([texts[place] for place in places])
        batch = Batch(places, groups[places], lengths[places], vectors[shown])
        rate = RATE * left * min(1, step / 100)
        for part, slope, mean, square in zip(
            layers, _slopes(layers, lessons, batch, random), means, squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            part -= rate * (mean / (np.sqrt(square) + 1e-6) + DECAY * part)
    return Network(layers, lessons.traits)


def _untrained(width: int, patterns: int, lessons: Lessons, random: np.random.Generator) -> Layers:
    groups, labels = lessons.traits.groups, lessons.members.shape[1]

    def noise(rows: int, columns: int) -> np.ndarray:
        return random.standard_normal((rows, columns), np.float32) / rows**0.5

    return Layers(
        blend=noise(width, BLENDED),
        detectors=noise(3 * BLENDED, patterns),
        thresholds=np.zeros((groups, patterns), np.float32),
        votes=noise(patterns, labels) / 2,
        leanings=np.zeros((groups, labels), np.float32),
    )


def _slopes(layers: Layers, lessons: Lessons, batch: Batch, random: np.random.Generator) -> Layers:
    """`Network.scores` for a whole batch, then back again by the chain rule."""
    is_shown = random.random(len(batch.vectors)) > WORDS_DROPPED
    vectors = batch.vectors * _mask(batch.vectors.shape, INPUTS_DROPPED, random) * is_shown[:, None]
    blended = vectors @ layers.blend
    threes = np.hstack([blended[:-2], blended[1:-1], blended[2:]])
    matches = threes @ layers.detectors
    ends = batch.lengths.cumsum()
    spans = zip(ends - batch.lengths, ends - 2, strict=True)
    best = np.array([start + matches[start:end].argmax(axis=0) for start, end in spans])
    strongest = np.take_along_axis(matches, best, axis=0) + layers.thresholds[batch.groups]
    passed = (strongest > 0) * _mask(strongest.shape, PATTERNS_DROPPED, random)
    found = strongest * passed
    errors = lessons.errors(batch.places, found @ layers.votes + layers.leanings[batch.groups])

    by_pattern = errors @ layers.votes.T * passed
    by_match = np.zeros_like(matches)
    np.put_along_axis(by_match, best, by_pattern, axis=0)
    before, own, after = np.split(by_match @ layers.detectors.T, 3, axis=1)
    by_word = np.zeros_like(blended)
    by_word[:-2] += before
    by_word[1:-1] += own
    by_word[2:] += after
    in_group = np.eye(lessons.traits.groups, dtype=np.float32)[batch.groups].T
    return Layers(
        blend=vectors.T @ by_word,
        detectors=threes.T @ by_match,
        thresholds=in_group @ by_pattern,
        votes=found.T @ errors,
        leanings=in_group @ errors,
    )


def _mask(shape: tuple[int, ...], dropped: float, random: np.random.Generator) -> np.ndarray:
    return (random.random(shape, np.float32) > dropped) / np.float32(1 - dropped)
