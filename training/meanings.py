"""Distil the table of word meanings from a multilingual encoder: `python -m training.meanings`."""

import numpy as np
from wordfreq import top_n_list

from rules.notes.words import fold
from rules.trained.meanings import SCALE, VECTORS, WORDS
from training.encoder import Encoder

# How many of each language's commonest words are kept.
LANGUAGES = {"en": 30_000, "es": 12_000, "fr": 12_000, "de": 14_000, "it": 8_000, "pt": 8_000, "nl": 8_000, "pl": 8_000}
WIDTH = 128

CREDIT = """\
These words were selected from the lists of wordfreq, by Robyn Speer (https://github.com/rspeer/wordfreq), and folded.
That page credits its sources, which include Wikipedia, OpenSubtitles, Google Books and SUBTLEX (Marc Brysbaert et al.).
This file is shared under the same licence, CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/).
meanings.npy has a row for each, derived from sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 (Apache 2.0).
"""


def common_words() -> dict[str, str]:
    """Each word as the readers fold it, and as it is spelt. Where two fold alike, the commoner stands."""
    ranked = [
        (rank / count, word)
        for language, count in LANGUAGES.items()
        for rank, word in enumerate(top_n_list(language, count))
    ]
    words: dict[str, str] = {}
    for _, word in sorted(ranked):
        if word.isalpha() and fold(word).isascii():
            words.setdefault(fold(word), word)
    return dict(sorted(words.items()))


def narrowed(vectors: np.ndarray) -> np.ndarray:
    """Keeps the directions in which words differ most, and evens them out halfway."""
    centred = vectors - vectors.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    narrow = centred @ directions[:, -WIDTH:] / variances[-WIDTH:] ** 0.25
    return np.clip(np.rint(narrow / narrow.std() * SCALE / 2), -127, 127).astype(np.int8)


def main() -> None:
    words = common_words()
    np.save(VECTORS, narrowed(Encoder().encode(list(words.values()))))
    WORDS.write_text(f"{CREDIT}\n" + "".join(f"{word}\n" for word in words), encoding="utf-8")


if __name__ == "__main__":
    main()
