"""Quick ways through steps of the formulas that would otherwise cost as much as the exponential.

An array that is changed here came from a ufunc, so it is contiguous and ``ravel("K")`` is a view.
"""

import numpy as np
from numpy.typing import NDArray

from ._reductions import FEW, row_sum, within
from ._types import Array, Labels


def is_moderate(z: Array) -> bool:
    """Say whether the exponentials of all scores, their sums and their ratios are in range."""
    bound = 30.0 if z.itemsize == 4 else 300.0
    return within(z, -bound, bound)


def log1p(x: Array) -> Array:
    """Compute log(1 + x) for finite x >= 0, from `np.log`, which more processors vectorise."""
    if x.size < 128 * x.itemsize:
        return np.log1p(x)
    total = 1 + x
    # What rounding took from the total comes back through the slope of the logarithm.
    return np.log(total) + (x - (total - 1)) / total


def flat_places(array: Array, labels: Labels) -> Labels:
    """Say where each row's label is in ``array.ravel("K")``, for a matrix or an array in C order."""
    if array.flags.c_contiguous:
        starts = np.arange(0, array.size, array.shape[-1]).reshape(labels.shape)
        return (starts + labels)[..., None]
    return (np.arange(len(array)) + len(array) * labels)[:, None]


def split_sum(terms: Array) -> tuple[Array, Array]:
    """Sum rows of terms whose largest is 1 in two parts: one or more of the 1s, and the rest."""
    if terms.size > FEW and terms.flags.c_contiguous:
        entries, at_top = terms.ravel(), flat_places(terms, terms.argmax(-1))
        top = entries[at_top]
        ones = np.floor(top)
        entries[at_top] = top - ones
        rest = row_sum(terms)
        entries[at_top] = top
        return ones, rest
    whole = np.floor(terms)
    return row_sum(whole), row_sum(np.subtract(terms, whole, out=whole))


def balance_rows(matrix: Array, chosen: NDArray[np.bool_]) -> None:
    """Give the chosen entries, at most one in a row, the values that make their rows sum to 0."""
    if matrix.flags.c_contiguous:
        places = chosen.ravel("C").nonzero()[0]
        rows = places // matrix.shape[1]
    else:
        places = chosen.ravel("F").nonzero()[0]
        rows = places % len(matrix)
    entries = matrix.ravel("K")
    entries[places] = 0
    entries[places] -= row_sum(matrix).take(rows)
