"""The plain formulas, with a slower second pass over the few rows where they lose their digits."""

import math

import numpy as np

from . import core
from ._extended import logsumexp_near_zero
from ._reductions import expectation, largest, row_max, row_sum, smallest, sum_in_pieces, within
from ._shortcuts import balance_rows
from ._types import Array

# How small a result may be, beside the terms that cancel in it, and still be accurate: by item size.
LEAST_SHARE = {4: 0.125, 8: 0.01, 12: 0.01, 16: 0.01}


def logsumexp(z: Array) -> Array:
    """Compute `core.logsumexp`, also where the maximum is infinite or cancels the logarithm."""
    if not z.shape[-1]:
        return np.full((*z.shape[:-1], 1), -np.inf, z.dtype)
    result = core.logsumexp(z)
    # The logarithm is at most log K, so a result of this size cannot have cancelled.
    if smallest(abs(result)) > 2 * LEAST_SHARE[z.itemsize] * math.log(z.shape[-1]):
        return result
    top = row_max(z)
    np.copyto(result, top, where=np.isinf(top))
    if z.itemsize <= 8:
        _redo_cancelled(result, z, top * LEAST_SHARE[z.itemsize])
    return result


def _redo_cancelled(result: Array, z: Array, bound: Array) -> None:
    """Sum again, with twice the digits, the rows whose result is nearer to 0 than `bound` < 0."""
    if not np.count_nonzero(cancelled := (abs(result) < -bound)[..., 0]):
        return
    rows = z[cancelled].astype(np.float64, copy=False)
    if z.itemsize == 8:
        finer = logsumexp_near_zero(rows)
    else:  # What were float32 scores can now lose nine digits and still have enough.
        _redo_cancelled(finer := core.logsumexp(rows), rows, 1e-9 * row_max(rows))
    result[cancelled] = finer


def soft_cross_entropy(z: Array, y: Array) -> Array:
    """Compute `core.soft_cross_entropy`, also where z - max(z) overflows."""
    losses = core.soft_cross_entropy(z, y)
    if not largest(losses) < math.inf:
        _mend_overflow(losses, z, y)
    return abs(losses)  # A certain, right prediction has the loss 0, not -0.


def soft_cross_entropy_with_gradient(z: Array, y: Array) -> tuple[Array, Array]:
    """Compute the same with its gradient, also where a probability and its target are near 1."""
    losses, gradient = core.soft_cross_entropy_with_gradient(z, y)
    nearly_one = 1 - LEAST_SHARE[z.itemsize] / 2
    if not largest(y) <= nearly_one:
        # Each row of the gradient sums to 0, so the small entries give the one that cancels.
        balance_rows(gradient, y > nearly_one)
    if not largest(losses) < math.inf:
        _mend_overflow(losses, z, y)
        gradient[np.isnan(losses[:, 0])] = np.nan
    return abs(losses), gradient


def _mend_overflow(losses: Array, z: Array, y: Array) -> None:
    infinite = np.isinf(losses[:, 0])
    z, y = z[infinite], y[infinite]
    top = row_max(z)
    losses[infinite] = 2 * expectation(y, top / 2 - z / 2) + core.log_normaliser(z - top)


def entropy(p: Array) -> Array:
    """Compute `core.entropy`, also where rounding has left a certain class just above 1."""
    result = sum_in_pieces(core.entropy, p)
    if not smallest(result) > 0:
        result[result <= 0] = 0
    return result


def kl_divergence(p: Array, q: Array) -> Array:
    """Compute `core.kl_divergence`, also where p is close to q or p / q overflows."""
    result = sum_in_pieces(core.kl_divergence, p, q)
    least = LEAST_SHARE[result.itemsize] / 2
    if within(result, least, math.inf):
        return result
    doubtful = ~((least < result) & (result < np.inf))[..., 0]
    if doubtful.all():
        return sum_in_pieces(_kl_by_terms, p, q)
    result[doubtful] = sum_in_pieces(_kl_by_terms, p[doubtful], q[doubtful])
    return result


def _kl_by_terms(p: Array, q: Array) -> Array:
    """Sum the terms p log(p / q) - (p - q), each accurate beside its own size."""
    gap = p - q
    # A q of -0 passes for a probability, but would make p / q negative.
    p, q = p.astype(gap.dtype, copy=False), np.abs(q, dtype=gap.dtype)
    # log(p / q) = 2 (v + v^3/3 + v^5/5 + ...), whose first term cancels against p - q on paper.
    v = gap / (p + q)
    square = v * v
    series = np.zeros_like(v)
    for n in range(np.finfo(v.dtype).precision // 2 + 2, 0, -1):
        series += 2 / (2 * n + 1)
        series *= square
    terms = v * (gap + p * series)
    near = square < 0.04
    if not near.all():
        plain = core.kl_divergence(p[..., None], q[..., None])[..., 0]
        if (huge := np.isinf(plain)).any():
            plain[huge] = p[huge] * (np.log(p[huge]) - np.log(q[huge])) - gap[huge]
        terms = np.where(near, terms, plain)
    return row_sum(terms)
