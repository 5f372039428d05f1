"""Rows that are no distribution, or have none: finding them, and saying which they are."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ._reductions import FEW, largest, row_max, row_sum, smallest, within
from ._types import Array

# How far from 1 a distribution may sum, by its item size: half its digits must be right.
ALLOWANCE = {2: 2**-5, 4: 2**-11.5, 8: 2**-26, 12: 2**-26, 16: 2**-26}


class RowError(ValueError):
    """A fault in one row of the argument `name`, at the index `row` of its leading axes."""

    def __init__(self, name: str, row: list[int], fault: str) -> None:
        super().__init__(name, row, fault)
        self.name, self.row, self.fault = name, row, fault

    def along(self, axis: int, ndim: int) -> ValueError:
        """Word the error for the caller's array, whose rows lie along `axis`."""
        if ndim == 1:
            return ValueError(f"{self.name} {self.fault}")
        if ndim == 2:
            line = "row" if axis else "column"
            return ValueError(f"In {self.name}, {line} {self.row[0]} {self.fault}")
        index = [*map(str, self.row), ":"]
        index[axis], index[-1] = index[-1], index[axis]
        return ValueError(f"{self.name}[{', '.join(index)}] {self.fault}")


def with_infinities(
    formula: Callable[..., tuple[Array, ...]], name: str, z: Array, *target: NDArray
) -> tuple[Array, ...]:
    """Apply a formula that normalises the scores `z`, to rows with an infinite maximum too."""
    if not z.shape[-1]:
        raise ValueError(f"{name} has no classes, so it has no distribution.")
    results = formula(z, *target)
    # An infinite maximum leaves inf - inf in the normaliser, and so NaN all along its row.
    first = results[0]
    if math.isnan(largest(first if first.size < FEW else first[..., 0])):
        top = row_max(z)
        if np.isinf(top).any():
            return formula(_limit(z, top, name), *target)
    return results


def _limit(z: Array, top: Array, name: str) -> Array:
    """Replace each row that holds +inf by scores that put all the probability on that class."""
    _refuse(top == -np.inf, name, "is all -inf, so it has no distribution. Leave a class unmasked.")
    certain, winner = top == np.inf, z == np.inf
    tied = certain & (winner.sum(axis=-1, keepdims=True) > 1)
    _refuse(tied, name, "has more than one +inf, so it has no distribution.")
    limit = np.where(certain, -np.inf, z)
    limit[certain & winner] = 0
    return limit


def check_distribution(p: Array, name: str, given_as: np.dtype) -> None:
    """Require each row to be non-negative and to sum to 1. A NaN passes, and spoils its row."""
    total, allowance = row_sum(p), ALLOWANCE[given_as.itemsize]
    if smallest(p) >= 0 and within(total, 1 - allowance, 1 + allowance):
        return
    lowest = np.fmin.reduce(p, -1, keepdims=True, initial=0)
    _refuse(lowest < 0, name, "has the negative entry {}, so it is no distribution.", lowest)
    fault = "sums to {}, not 1, so it is no distribution. Divide it by its sum."
    _refuse(abs(total - 1) > allowance, name, fault, total)


def _refuse(wrong: NDArray[np.bool_], name: str, fault: str, values: Array | None = None) -> None:
    if np.count_nonzero(wrong):
        first = tuple(np.argwhere(wrong)[0].tolist())
        raise RowError(
            name, list(first[:-1]), fault if values is None else fault.format(str(values[first]))
        )
