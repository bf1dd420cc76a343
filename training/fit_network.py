"""Fits the reader of meaning, by Adam with words and patterns dropped at random."""

import numpy as np

from rules.notes.clues import GROUPS
from rules.notes.network import Layers, Network, word_vector
from training.descent import Lessons

BLENDED = 128
PATTERNS = 512
PASSES = 12
BATCH = 64
RATE = 0.003
DECAY = 0.25
WORDS_DROPPED = 0.04
INPUTS_DROPPED = 0.12
PATTERNS_DROPPED = 0.3


def fit_network(lessons: Lessons) -> Network:
    random = np.random.default_rng(0)
    places = {
        word: place for place, word in enumerate(sorted({word for clues in lessons.clues for word in clues.words}))
    }
    vectors = np.array([word_vector(word) for word in places])
    notes = [np.array([places[word] for word in clues.words]) for clues in lessons.clues]
    groups = np.array([GROUPS.index(clues.group) for clues in lessons.clues])
    layers = _untrained(vectors.shape[1], lessons.members.shape[1], random)
    means, squares = ([np.zeros_like(part) for part in layers] for _ in range(2))
    for step, (batch, left) in enumerate(lessons.batches(PASSES, BATCH, random), start=1):
        slopes = _slopes(layers, lessons, batch, [vectors[notes[at]] for at in batch], groups[batch], random)
        rate = RATE * left * min(1, step / 100)
        for part, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            part -= rate * (mean / (np.sqrt(square) + 1e-6) + DECAY * part)
    return Network(layers)


def _untrained(width: int, labels: int, random: np.random.Generator) -> Layers:
    def noise(rows: int, columns: int) -> np.ndarray:
        return random.standard_normal((rows, columns), np.float32) / rows**0.5

    return Layers(
        blend=noise(width, BLENDED),
        detectors=noise(3 * BLENDED, PATTERNS),
        thresholds=np.zeros((len(GROUPS), PATTERNS), np.float32),
        votes=noise(PATTERNS, labels) / 2,
        leanings=np.zeros((len(GROUPS), labels), np.float32),
    )


def _slopes(
    layers: Layers,
    lessons: Lessons,
    batch: np.ndarray,
    notes: list[np.ndarray],
    groups: np.ndarray,
    random: np.random.Generator,
) -> Layers:
    """`Network.scores` for many notes laid end to end, then back again by the chain rule."""
    lengths = np.array([len(note) for note in notes])
    ends = lengths.cumsum()
    words = np.concatenate(notes)
    words *= _mask(words.shape, INPUTS_DROPPED, random)
    words *= random.random((len(words), 1)) > WORDS_DROPPED
    blended = words @ layers.blend
    threes = np.hstack([blended[:-2], blended[1:-1], blended[2:]])
    matches = threes @ layers.detectors
    patterns = np.arange(PATTERNS)
    best = np.array(
        [start + matches[start : end - 2].argmax(axis=0) for start, end in zip(ends - lengths, ends, strict=True)]
    )
    strongest = matches[best, patterns] + layers.thresholds[groups]
    passed = (strongest > 0) * _mask(strongest.shape, PATTERNS_DROPPED, random)
    found = strongest * passed
    errors = lessons.errors(batch, found @ layers.votes + layers.leanings[groups])

    by_pattern = errors @ layers.votes.T * passed
    by_match = np.zeros_like(matches)
    by_match[best, patterns] = by_pattern
    before, own, after = np.split(by_match @ layers.detectors.T, 3, axis=1)
    by_word = np.zeros((len(words), BLENDED), np.float32)
    by_word[:-2] += before
    by_word[1:-1] += own
    by_word[2:] += after
    in_group = np.eye(len(GROUPS), dtype=np.float32)[groups].T
    return Layers(words.T @ by_word, threes.T @ by_match, in_group @ by_pattern, found.T @ errors, in_group @ errors)


def _mask(shape: tuple[int, ...], dropped: float, random: np.random.Generator) -> np.ndarray:
    return (random.random(shape, np.float32) > dropped) / np.float32(1 - dropped)
