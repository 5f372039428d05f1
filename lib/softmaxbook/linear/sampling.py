"""Choosing a few rows to stand for all of them."""

import numpy as np

from softmaxbook.linear.validation import Array

# Fractions spread evenly by the golden ratio. Their number is prime, so periodic data are not aliased.
OFFSETS = (np.arange(16381) * 0.6180339887498949 + 0.5) % 1


def important_rows(importance: Array, size: int) -> tuple[Array, Array]:
    """Choose about `size` rows, with chances in proportion to their importance.

    Return the rows, and the inverse of each one's chance: the number of rows that it stands for.
    """
    if size >= len(importance):
        return np.arange(len(importance)), np.ones(len(importance), importance.dtype)
    m, gap = len(importance), importance.sum() / size
    marks = (gap * OFFSETS[:m]).astype(importance.dtype)
    rows = np.flatnonzero(importance > (marks if len(marks) == m else np.resize(marks, m)))
    return rows, np.maximum(gap / importance[rows], 1)


def thinning(rows: int, parameters: int) -> list[int]:
    """Return the strides at which to try a test on the rows: a sample first, if they are many."""
    stride = rows // max(30 * parameters, 1000) | 1  # Odd, for data whose classes alternate.
    return [stride, 1] if stride > 3 else [1]
