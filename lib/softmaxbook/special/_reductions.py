"""Reductions along the last axis, which they keep with length 1."""

import functools
import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from softmaxbook._threads import map_threads

from ._threads import threads_for
from ._types import Array

# An array of this size, with a formula's few temporaries, stays in the processor's cache.
BLOCK_BYTES = 2**19
# Up to this size, cutting an array into blocks costs more than the cache gives back.
WHOLE_BYTES = 2**22
# Twice this many float32 terms can be added one after another within a relative 2e-6.
RUN = 32
# A dot product keeps many running sums, and so adds this many within the same error.
DOT = 1024
# On fewer entries than this, the cost of a NumPy call is mostly in starting it.
FEW = 4096
_START = np.zeros(1, np.intp)

Sums = TypeVar("Sums")


def row_max(x: Array) -> Array:
    """Return each row's largest entry."""
    if x.strides[-1] == x.itemsize:
        return np.maximum.reduceat(x, _START, -1)  # It starts a row in half the time of `reduce`.
    if x.shape[-1] <= 2 * RUN or x.strides[-1] >= 2 * RUN * x.itemsize:
        return np.maximum.reduce(x, -1, keepdims=True)  # Its steps are few, or each is long.
    return _fold(np.maximum, x)


def row_sum(x: Array) -> Array:
    """Return each row's sum, with a rounding error that grows as the log of its length."""
    if x.strides[-1] != x.itemsize:
        return _fold(np.add, x)
    length = x.shape[-1]
    if length <= DOT:
        return np.vecdot(x, ones(length, x.dtype))[..., None]
    count, spare = divmod(length, DOT)
    total = row_sum(row_sum(x[..., spare:].reshape(*x.shape[:-1], count, DOT))[..., 0])
    return total + row_sum(x[..., :spare]) if spare else total


@functools.lru_cache
def ones(length: int, dtype: np.dtype) -> Array:
    """Return the vector whose dot product sums a row."""
    return np.ones(length, dtype)


def _fold(operation: np.ufunc, x: Array) -> Array:
    """Reduce rows that lie across memory, by folding each on to a 32nd of itself until it is short.

    NumPy would take their entries one at a time, which lets rounding errors pile up and is slow
    when the rows are few.
    """
    length = x.shape[-1]
    if length <= 2 * RUN:
        return operation.reduce(x, -1, keepdims=True)
    if x.size <= 2 * FEW:
        return operation.reduceat(x, _START, -1)  # It takes a row at a time, and adds pairwise.
    width = -(-length // RUN)
    count, spare = divmod(length, width)
    folded = operation.reduce(x[..., spare:].reshape(*x.shape[:-1], count, width), -2)
    if spare:
        operation(folded[..., :spare], x[..., :spare], out=folded[..., :spare])
    return _fold(operation, folded)


def sum_in_pieces(formula: Callable[..., Sums], *arrays: Array) -> Sums | Array:
    """Evaluate a formula that sums over each row, on as many columns at a time as fit the cache."""
    first = arrays[0]
    if first.nbytes <= WHOLE_BYTES:
        return formula(*arrays)
    length = first.shape[-1]
    width = max(length * BLOCK_BYTES // first.nbytes // RUN, 1) * RUN
    pieces = [[x[..., k : k + width] for x in arrays] for k in range(0, length, width)]
    parts = map_threads(lambda piece: formula(*piece), pieces, threads_for(first.nbytes))
    return row_sum(np.moveaxis(np.array(parts)[..., 0], 0, -1))


def expectation(p: Array, values: Array) -> Array:
    """Return each row's sum of ``p * values``, in which 0 times infinity counts as 0."""
    total = sum_in_pieces(row_dot, p, values)
    if math.isnan(largest(total)):
        total = sum_in_pieces(row_dot, p, np.where(p == 0, 0, values))
    return total


def row_dot(x: Array, y: Array) -> Array:
    """Return each row's sum of ``x * y``."""
    if x.shape[-1] <= DOT and x.strides[-1] == y.strides[-1] == x.itemsize:
        return np.vecdot(x, y)[..., None]
    return row_sum(x * y)


def largest(x: Array) -> float:
    """Return the largest of all entries, or NaN if there is one."""
    return x.item(x.argmax()) if 0 < x.size < FEW else x.max() if x.size else -math.inf


def smallest(x: Array) -> float:
    """Return the smallest of all entries, or NaN if there is one."""
    return x.item(x.argmin()) if 0 < x.size < FEW else x.min() if x.size else math.inf


def within(x: Array, low: float, high: float) -> bool:
    """Say whether every entry lies strictly between the bounds, which a NaN does not."""
    if x.size >= FEW:
        return low < x.min().item() and x.max().item() < high
    if x.size > 12:
        return low < x.item(x.argmin()) and x.item(x.argmax()) < high
    for entry in x.ravel().tolist():  # noqa: SIM110 (a generator takes twice as long)
        if not low < entry < high:
            return False
    return True
