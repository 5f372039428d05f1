"""Scoring rows in blocks, so that X is read once and nothing but the answer is ever whole."""

from collections.abc import Callable

import numpy as np

from softmaxbook._threads import equal_runs, map_threads
from softmaxbook.linear.blas import serial_blas
from softmaxbook.linear.columns import Names
from softmaxbook.linear.design import take_rows
from softmaxbook.linear.validation import Array, Matrix, require_finite

BLOCK_SCORES = 125_000
BLOCK_ENTRIES = 1_000_000
MANY_CLASSES = 32


@np.errstate(all="ignore")
def map_scores(
    finish: Callable[[Array], Array], X: Matrix, coef: Array, intercept: Array, names: Names
) -> Array:
    """Return ``finish(X @ coef.T + intercept)``, for a `finish` that treats each row apart."""
    m, K, dense = X.shape[0], len(coef), isinstance(X, np.ndarray)
    slopes = coef.T if dense else np.ascontiguousarray(coef.T)
    # A value that is not finite spoils its row's scores, unless BLAS skips a coefficient of zero.
    if dense and not coef.all():
        require_finite(X, names)

    def answer(block: Matrix) -> Array:
        if dense and K <= MANY_CLASSES:  # Class by class, so that sums over classes have long runs.
            scores = (coef @ block.astype(float, copy=False).T).T
        else:
            scores = block @ slopes
        if not np.isfinite(scores[:, 0]).all():
            require_finite(X, names)
        scores += intercept
        return finish(scores.ravel() if K == 1 else scores)

    # A float32 block is widened, and the copy should stay in the cache.
    entries = BLOCK_ENTRIES // (4 if dense and X.dtype != float else 1)
    if (count := max(m * K / BLOCK_SCORES, X.size / entries)) <= (1 if dense else 2):
        return answer(X)
    first = answer(take_rows(X, slice(1)))
    result = np.empty((m, *first.shape[1:]), first.dtype)

    def fill(rows: slice) -> None:
        result[rows] = answer(take_rows(X, rows))

    with serial_blas() as threads:
        map_threads(fill, equal_runs(m, count, threads), threads)
    return result
