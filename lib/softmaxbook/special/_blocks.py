"""Running a formula over a large array in blocks that fit the processor's cache."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import NDArray

from softmaxbook._threads import map_threads

from ._reductions import BLOCK_BYTES, FEW, WHOLE_BYTES
from ._rows import RowError
from ._threads import threads_for
from ._types import Array

# Transposing fewer rows than this costs more than it saves.
MANY = 400
# NumPy pays a fixed price for each run along the innermost axis, which shows below this length.
SHORT = 48
# With its default buffer, NumPy copies runs of a few thousand entries in order to join them.
BUFFER = 1024
LABEL = np.dtype(np.intp)

# The formulas underflow by design, and what they cannot handle is found from their results.
quietly = np.errstate(all="ignore")

# Until glibc has seen a large array freed, it hands each block's temporaries back to the system
# and faults them in again, which takes four times as long as the arithmetic. Freeing one, never
# touched, raises its thresholds: see M_MMAP_THRESHOLD in mallopt(3).
np.empty(2**24, np.uint8)

Formula = Callable[..., tuple[Array, ...]]
Block = tuple[slice, ...]
Order = Literal["F", "K"]


@quietly
def by_entries(formula: Callable[[Array], Array], z: Array) -> Array:
    """Apply a formula that treats each entry on its own."""
    if z.nbytes <= BLOCK_BYTES:
        return formula(z) if z.itemsize > 2 else formula(_widen(z)).astype(z.dtype)
    result = np.empty_like(z)

    def fill(block: Block) -> None:
        result[block] = formula(_widen(z[block]))

    map_threads(
        fill, _blocks(z[..., None], BLOCK_BYTES // max(z.itemsize, 4)), threads_for(z.nbytes)
    )
    return result


@quietly  # This also puts back the buffer size that `_plan` sets.
def by_rows(formula: Formula, axis: int, dtype: np.dtype, *arrays: NDArray) -> Sequence[Array]:
    """Apply a formula that treats each row on its own, and give its results the type `dtype`.

    The rows lie along `axis`. A scalar counts as a row of one entry.
    """
    if not isinstance(axis, (int, np.integer)):
        raise TypeError(f"axis must be one integer, not {axis!r}.")
    if not (ndim := arrays[0].ndim):
        ndim, arrays = 1, tuple(x[None] for x in arrays)
    axis = normalize_axis_index(axis, ndim)
    try:
        if axis == ndim - 1:
            return _along_last_axis(formula, dtype, arrays)
        results = _along_last_axis(formula, dtype, [x.swapaxes(axis, -1) for x in arrays])
        return [result.swapaxes(axis, -1) for result in results]
    except RowError as error:
        raise error.along(axis, ndim) from None


def _along_last_axis(
    formula: Formula, dtype: np.dtype, arrays: Sequence[NDArray]
) -> Sequence[Array]:
    first = arrays[0]
    if first.size > MANY and first.ndim > 1 and (first.size > 2 * FEW or _is_narrow(first)):
        rows, order = _plan(first)
        if order == "F" or rows * first.shape[-1] < first.size:
            return _by_blocks(formula, dtype, arrays, rows, order)
    if first.dtype == dtype and first.itemsize > 2 and arrays[-1].dtype in (dtype, LABEL):
        return formula(*arrays)
    return [result.astype(dtype, copy=False) for result in formula(*map(_widen, arrays))]


def _is_narrow(array: Array) -> bool:
    """Say whether the rows are short, many and lie along memory, so that transposing them pays."""
    length, step = array.shape[-1], abs(array.strides[-1])
    return step < SHORT * array.itemsize and length <= SHORT and array.size >= MANY * length


def _plan(array: Array) -> tuple[int, Order]:
    """Choose how many rows a block holds, and the memory order that gives it long runs."""
    rows = max(BLOCK_BYTES // (array.shape[-1] * max(array.itemsize, 4)), 1)
    if _is_narrow(array):
        # With an odd count, the columns do not all compete for the same lines of the cache.
        return rows | 1, "F"
    if array.size > 4 * FEW:
        np.setbufsize(BUFFER)
    if array.nbytes <= WHOLE_BYTES:
        return array.size, "K"
    if rows >= BUFFER:
        return rows, "K"
    # Long rows that are interleaved in memory stay together: parting them would leave short runs.
    leading = zip(array.shape[:-1], array.strides[:-1], strict=True)
    interleaved = math.prod(n for n, stride in leading if abs(stride) < abs(array.strides[-1]))
    return max(rows, interleaved), "K"


def _by_blocks(
    formula: Formula, dtype: np.dtype, arrays: Sequence[NDArray], rows: int, order: Order
) -> list[Array]:
    first = arrays[0]
    results: dict[int, Array] = {}

    def fill(block: Block) -> None:
        try:
            parts = formula(*[_widen(array[block], order) for array in arrays])
        except RowError as error:
            error.row = [i + span.start for i, span in zip(error.row, block, strict=True)]
            raise
        for place, part in enumerate(parts):
            if place not in results:
                shape = (*first.shape[:-1], part.shape[-1])
                # If two threads get here together, both keep the first one's array.
                results.setdefault(place, np.empty_like(first, dtype, shape=shape))
            results[place][block] = part

    map_threads(fill, _blocks(first, rows), threads_for(first.nbytes))
    return list(results.values())


def _blocks(array: Array, rows: int) -> list[Block]:
    """Cut the leading axes into boxes of about `rows` rows that are neighbours in memory."""
    spans: list[list[slice]] = [[] for _ in array.shape[:-1]]
    for axis in sorted(range(len(spans)), key=lambda axis: abs(array.strides[axis])):
        step = min(array.shape[axis], rows)
        rows //= step
        spans[axis] = [slice(start, start + step) for start in range(0, array.shape[axis], step)]
    return list(itertools.product(*spans))


def _widen(block: NDArray, order: Order = "K") -> NDArray:
    """Lay a block out in `order`, with float16 as float32."""
    return np.asarray(block, np.float32 if block.itemsize == 2 else None, order)
