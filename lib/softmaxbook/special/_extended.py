"""Sums of exponentials to about 31 digits, from NumPy's `exp` and the error that it made."""

import functools
from decimal import Context

import numpy as np
from numpy.typing import NDArray

from ._reductions import row_dot, row_sum, smallest, sum_in_pieces
from ._types import Array

# The first table holds the logarithms of all floats up to 1 with this many bits after the leading 1.
COARSE = 5
# The second holds those of the multiples of 2**-FINE that lie up to REACH steps from 1.
FINE = 20
REACH = 2 ** (FINE - COARSE - 1)
# The tables are built in integers, with this as their 1.
UNIT = 2**140


def logsumexp_near_zero(z: Array) -> Array:
    """Compute log(sum(exp(z))), for float64 rows of negative scores whose sum is near 1."""
    high, middle, low = sum_in_pieces(_sum_in_parts, z)
    return np.log1p(high - 1 + middle + low)


def _sum_in_parts(z: Array) -> tuple[Array, Array, Array]:
    """Sum exp(z) in three parts. The first two lie on grids, where adding loses nothing."""
    if smallest(z) < -700:
        z = np.maximum(z, -700)  # Keep the terms normal numbers.
    terms = np.exp(z)
    # exp(z) = terms * exp(gap), and the gap is so small that exp(gap) = 1 + gap.
    correction = row_dot(terms, _gap(z, terms))
    high = _rounded(terms, 51)
    terms -= high
    middle = _rounded(terms, 77)
    terms -= middle
    return row_sum(high), row_sum(middle), row_sum(terms) + correction


def _gap(z: Array, terms: Array) -> Array:
    """Compute z - log(terms) within about 2**-101 (1 + |z|), by writing terms = a b (1 + e).

    The factors a and b come from the tables. They and the head of e have so few bits that their
    products are exact, and the large parts of the logarithm cancel against z without rounding.
    """
    i = (terms.view(np.int64) + 2 ** (51 - COARSE)) >> (52 - COARSE)
    product = (i << (52 - COARSE)).view(np.float64)  # This is a, so far.
    b = _rounded(terms / product, FINE)
    j = (b * 2**FINE - (2**FINE - REACH)).astype(np.intp)
    product *= b
    excess = terms - product
    e = excess / product
    head = _rounded(e, FINE + 27)
    tail = (excess - head * product) / product
    (log_a, log_a_low), (log_b, log_b_low) = _coarse_table(), _fine_table()
    gap = z - log_a.take(i) - log_b.take(j) - head + 0.5 * head * head - tail
    gap -= log_a_low.take(i)
    # What is left of log(1 + e) = e - e^2/2 + e^3/3 - e^4/4.
    return gap + ((e + head) * tail * 0.5 + (0.25 * e - 1 / 3) * e * e * e - log_b_low.take(j))


def _rounded(x: Array, bits: int) -> Array:
    """Round to multiples of 2**-bits, by passing through a number that has no finer digits."""
    large = 1.5 * 2.0 ** (52 - bits)
    return x + large - large


@functools.cache
def _coarse_table() -> tuple[Array, Array]:
    context, count = Context(prec=50), 2**COARSE
    points = [context.divide(n, count) for n in range(count, 2 * count + 1)]
    logs = np.array([int(context.multiply(context.ln(x), UNIT)) for x in points], object)
    exponents = np.arange(-1023, 1).astype(object)
    return _high_and_low(np.add.outer(exponents * logs[-1], logs[:-1]).ravel())


@functools.cache
def _fine_table() -> tuple[Array, Array]:
    # log(n) - log(n - 1) = 2 (1/u + 1/3u^3 + 1/5u^5 + ...), with u = 2n - 1.
    u = 2 * np.arange(2**FINE - REACH, 2**FINE + REACH + 1).astype(object) - 1
    logs = np.cumsum(sum(2 * UNIT // (k * u**k) for k in (1, 3, 5)))
    return _high_and_low(logs - logs[REACH])


def _high_and_low(integers: NDArray[np.object_]) -> tuple[Array, Array]:
    """Give the nearest floats to ``integers / UNIT``, and what they leave out."""
    high = integers.astype(np.float64)
    low = (integers - np.frompyfunc(int, 1, 1)(high)).astype(np.float64)
    return high / float(UNIT), low / float(UNIT)
