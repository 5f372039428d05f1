"""Cutting a matrix into runs of rows that fit the cache, for threads to share."""

import math

from softmaxbook._threads import equal_runs
from softmaxbook.linear.validation import Matrix

BLOCK_ENTRIES = 2**18


def row_blocks(X: Matrix, threads: int, extra: int = 1, least: int = 0) -> list[slice]:
    """Cut the rows into equal runs of at most about `BLOCK_ENTRIES` stored entries, or `least`.

    Each row counts for `extra` entries more than it has. Unless the work is too little to share,
    every thread gets the same number of runs.
    """
    blocks = (X.size + extra * X.shape[0]) / max(BLOCK_ENTRIES, least)
    return equal_runs(X.shape[0], blocks, min(threads, math.ceil(4 * blocks)))
