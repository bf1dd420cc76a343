"""The multilingual sentence encoder that the table of meanings is distilled from, run in numpy."""

from collections import defaultdict

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # Apache 2.0
LAYERS = 12
HEADS = 12
WIDTH = 384
BATCH = 128


class Encoder:
    def __init__(self) -> None:
        self._weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self._tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()

    def encode(self, texts: list[str]) -> np.ndarray:
        """A row for each text. Texts of one length go through together, so none needs padding."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)
        for place, ids in enumerate(tokens):
            by_length[len(ids)].append(place)
        vectors = np.empty((len(texts), WIDTH), np.float32)
        for places in by_length.values():
            for start in range(0, len(places), BATCH):
                batch = places[start : start + BATCH]
                vectors[batch] = self._forward(np.array([tokens[place] for place in batch]))
        return vectors

    def _forward(self, ids: np.ndarray) -> np.ndarray:
        texts, length = ids.shape
        state = self._weights["embeddings.word_embeddings.weight"][ids]
        state += self._weights["embeddings.position_embeddings.weight"][:length]
        state += self._weights["embeddings.token_type_embeddings.weight"][0]
        state = self._normalised("embeddings", state.reshape(-1, WIDTH))
        for number in range(LAYERS):
            layer = f"encoder.layer.{number}"
            attended = self._attend(f"{layer}.attention.self", state, length)
            state += self._linear(f"{layer}.attention.output.dense", attended)
            state = self._normalised(f"{layer}.attention.output", state)
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", state))
            state += self._linear(f"{layer}.output.dense", widened)
            state = self._normalised(f"{layer}.output", state)
        return state.reshape(texts, length, WIDTH).mean(axis=1)

    def _attend(self, name: str, state: np.ndarray, length: int) -> np.ndarray:
        size = WIDTH // HEADS
        query, key, value = (
            self._linear(f"{name}.{part}", state).reshape(-1, length, HEADS, size).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / size**0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        return (shares @ value).swapaxes(1, 2).reshape(-1, WIDTH)

    def _linear(self, name: str, state: np.ndarray) -> np.ndarray:
        return state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalised(self, name: str, state: np.ndarray) -> np.ndarray:
        standard = (state - state.mean(axis=1, keepdims=True)) / state.std(axis=1, keepdims=True)
        return standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(x: np.ndarray) -> np.ndarray:
    return 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))
