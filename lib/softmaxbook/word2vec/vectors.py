"""Look up trained vectors, and search them by cosine."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


class WordVectors:
    """Words and their vectors, which are read-only because their lengths are stored."""

    def __init__(self, words: list[str], vectors: Array) -> None:
        self.words, self.vectors = words, vectors
        self.vectors.flags.writeable = False
        self.rows = dict(zip(words, range(len(words)), strict=True))
        self._inverse_lengths = _inverse_lengths(vectors)

    def __reduce__(self) -> tuple[type["WordVectors"], tuple[list[str], Array]]:
        return type(self), (self.words, self.vectors)

    def row(self, word: str) -> int:
        if not isinstance(word, str):
            raise TypeError(f"A word must be a string, not {word!r:.60}.")
        if word not in self.rows:
            raise KeyError(
                f"{word!r} is not in the vocabulary: the corpus has it fewer than min_count times."
            )
        return self.rows[word]

    def direction(self, word: str) -> Array:
        """Return a word's vector, scaled to length 1."""
        row = self.row(word)
        return self.vectors[row] * self._inverse_lengths[row]

    def nearest(self, query: Array, k: int, without: Sequence[str]) -> list[tuple[str, float]]:
        """Return the `k` words with the largest cosines to `query`, of those not in `without`."""
        cosines = self.vectors @ (query * _inverse_lengths(query))
        cosines *= self._inverse_lengths
        left_out = set(without)
        for word in left_out:
            cosines[self.rows[word]] = -np.inf
        best = _largest(cosines, min(k, len(cosines) - len(left_out)))
        found = np.maximum(np.minimum(cosines[best], 1), -1).tolist()
        return list(zip([self.words[row] for row in best.tolist()], found, strict=True))


def _inverse_lengths(vectors: Array) -> Array:
    """Return 1 / length, kept finite so that a zero vector has cosine 0 with everything."""
    return (np.vecdot(vectors, vectors) + 1e-36) ** -0.5


def _largest(values: Array, k: int) -> NDArray[np.intp]:
    """Return the positions of the `k` largest values, largest first, ties in their own order."""
    # The k-th largest of a sample is a floor for the answer, and few values lie above it.
    sample = values[:: 16 if len(values) > 1024 * k else 1].copy()
    sample.partition(-k)
    (candidates,) = (values >= sample[-k]).nonzero()
    return candidates[(-values[candidates]).argsort(kind="stable")[:k]]
