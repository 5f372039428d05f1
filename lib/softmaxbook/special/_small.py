"""Small arrays, where starting a NumPy call costs more than its arithmetic.

SciPy has some whole formulas in one call, and its result stands if a quick test finds no fault.
"""

import functools
import math
from types import ModuleType

import numpy as np

from ._reductions import DOT, FEW, RUN, ones, within
from ._rows import ALLOWANCE
from ._types import Array

# The types that SciPy has, each with the score below which its sigmoid soon overflows to give 0.
LOWEST = {np.dtype(np.float32): -88.0, np.dtype(np.float64): -709.0}


@functools.cache
def scipy_special() -> ModuleType:
    """Import SciPy's functions, which takes twice as long as NumPy and is often not needed."""
    import scipy.special

    return scipy.special


def has_small_rows(x: Array, axis: int) -> bool:
    """Say whether `x` is small, with rows (or a matrix's columns) that a dot product sums well."""
    return (
        0 < x.size <= FEW
        and x.dtype in LOWEST
        and type(axis) is int
        and (x.ndim > 0 if axis == -1 else 0 <= axis < x.ndim <= 2)
        and (x.itemsize == 8 or x.shape[axis] <= (DOT if x.strides[axis] == 4 else 2 * RUN))
    )


def checked_sum(terms: Array, axis: int, least: float, *distributions: Array) -> Array | None:
    """Sum each row, provided that all sums are finite and over `least` and the input is valid.

    SciPy's terms are infinite where a probability is negative, so that needs no test of its own.
    """
    one, allowance = ones(terms.shape[axis], terms.dtype), ALLOWANCE[terms.itemsize]
    # The quicker `dot` can round two equal rows differently, so it serves only to check the input.
    if not within(result := np.vecdot(terms if axis else terms.T, one), least, math.inf):
        return None
    for p in distributions:
        if not within(p.dot(one) if axis else one.dot(p), 1 - allowance, 1 + allowance):
            return None
    return result
