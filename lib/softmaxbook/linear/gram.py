"""Inner products of columns, summed in place and tile by tile, so that no temporary is large."""

from itertools import combinations, combinations_with_replacement

import numpy as np

from softmaxbook._threads import equal_runs, map_threads
from softmaxbook.linear.validation import Array

TILE = 400


def product(left: Array, right: Array) -> Array:
    """Return ``left @ right``, where `right` is large and the result may be small."""
    # `matmul` keeps other threads waiting if its result is small; `dot` copies strided input.
    return np.dot(left, right) if right.flags.forc else left @ right


def add_products(total: Array, columns: Array, subtract: bool = False, threads: int = 1) -> None:
    """Add ``columns.T @ columns`` to `total`, or subtract it. Only the lower triangle is whole."""
    combine = np.subtract if subtract else np.add
    if len(total) <= TILE:
        combine(total, product(columns.T, columns), out=total)
        return

    def add(runs: tuple[slice, slice]) -> None:
        left, right = runs
        combine(total[right, left], columns[:, right].T @ columns[:, left], out=total[right, left])

    map_threads(add, list(combinations_with_replacement(tile_runs(len(total)), 2)), threads)


def mirror(total: Array) -> None:
    """Fill in the tiles that `add_products` leaves out."""
    for left, right in combinations(tile_runs(len(total)), 2):
        total[left, right] = total[right, left].T


def tile_runs(size: int) -> list[slice]:
    return equal_runs(size, size / TILE, 1)
