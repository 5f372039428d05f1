"""Fitting wide data in the span of its rows.

Weight decay removes any part of the coefficients that no example can see. So with more features
than rows, the features can be replaced by each row's coordinates in an orthonormal basis of the
rows: a square problem with the same minimum.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import iadd
from typing import TypeAlias

import numpy as np
from scipy.linalg import qr, solve_triangular

from softmaxbook._threads import equal_runs, map_threads
from softmaxbook.linear.coordinates import Coordinates
from softmaxbook.linear.deferred import FEW_ENTRIES, Deferred
from softmaxbook.linear.design import Design, take_columns
from softmaxbook.linear.factor import trusted_cholesky
from softmaxbook.linear.gram import TILE, add_products
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.validation import Array

# New features, and the map from their parameters to those of the original ones.
Change: TypeAlias = tuple[Array, Callable[[Array], Array]]

MOST_ROWS = 4000


def is_wide(objective: Objective) -> bool:
    """Say whether the square problem is worth the cost of forming it."""
    m, n = objective.X.shape
    return not objective.X.is_sparse and n > max(2 * m, 100) and m <= MOST_ROWS


@dataclass(frozen=True)
class RowSpace:
    """The square problem, and the map from its parameters to those of the wide one."""

    objective: Objective
    restore: Callable[[Array], Array]

    @classmethod
    def of(cls, wide: Objective, threads: int) -> "RowSpace":
        light = by_inner_products(wide.X, wide, threads) or by_parting(wide, threads)
        features, restore = light or by_reflections(wide.X)
        square = copy.copy(wide)
        square.X = Design(features, bool(wide.X.intercept))
        square.shape = (square.X.shape[1], *wide.family.shape)
        square.decay = wide.decay[: square.X.shape[1]]
        held = features.nbytes + (0 if light else 8 * wide.X.entries)
        square.room = max(wide.room - held, square.X.room)
        return cls(square, restore)


def by_inner_products(X: Design, wide: Objective, threads: int) -> Change | None:
    """Find the coordinates of X's rows by Cholesky's method, unless that would lose digits."""
    (m, n), first = X.features.shape, X.intercept
    runs = equal_runs(n, min(m * n / FEW_ENTRIES / 2, n / TILE), threads)

    def columns(run: slice) -> Array:
        return np.asarray(take_columns(X.features, run), float)

    def inner_products(share: list[slice]) -> Array:
        total = np.zeros((m, m))
        for run in share:
            add_products(total, columns(run).T, threads=threads)
        return total

    count = threads if 2 * threads * 8 * m**2 < wide.room else 1
    gram = reduce(iadd, map_threads(inner_products, [runs[i::count] for i in range(count)], count))
    # Centred rows are dependent. A constant feature mends that, and the intercept makes it idle.
    gram += first * gram.diagonal().mean() / m
    # Other dependence is mended by a ridge just above rounding, if the decay makes that harmless.
    ridge, steepest = 1e-15 * gram.trace(), wide.weight.max() * max(1, np.abs(wide.y).max())
    if harmless := ridge * steepest < 1e-7 * wide.decay.max():
        gram.flat[:: m + 1] += ridge
    if (factor := trusted_cholesky(gram, 0 if harmless else 1e-4)) is None:
        return None

    def restore(theta: Array) -> Array:
        row_weights = solve_triangular(factor, theta[first:], check_finite=False)
        slopes = map_threads(lambda run: (row_weights.T @ columns(run)).T, runs, threads)
        return np.concatenate([theta[:first], *slopes])

    return factor.T, restore


def by_parting(wide: Objective, threads: int) -> Change | None:
    """Try Cholesky's method without the offsets, keeping as they are any columns that dwarf the rest."""
    X, m, first = wide.X, len(wide.y), wide.X.intercept
    shift = Coordinates.suited_to(wide).shift.astype(X.dtype)
    size = column_sizes(X, shift)
    large = size > np.linalg.norm(np.sort(size)[: len(size) - m // 2]) / 3
    if not (large.any() or shift.any()):
        return None
    shift[large] = 0
    rest = Deferred.of(X.features, shift=shift, scale=np.where(large, np.inf, 1))
    if (found := by_inner_products(Design(rest, first), wide, threads)) is None:
        return None
    features, restore_rest = found

    def restore(theta: Array) -> Array:
        whole = restore_rest(theta[: first + m])
        whole[first:][large] = theta[first + m :]
        whole[:first] -= shift @ whole[first:]
        return whole

    return np.hstack([features, take_columns(X.features, np.flatnonzero(large))]), restore


def column_sizes(X: Design, shift: Array) -> Array:
    """Return how far each column reaches from its shift."""
    return reduce(np.maximum, (np.abs(part.features - shift).max(axis=0) for _, part in X.parts()))


def by_reflections(X: Design) -> Change:
    """Find the coordinates by QR. With pivoting and the largest features first, none is lost."""
    first = X.intercept
    shift = np.asarray(X.features[:1], float)[0] * first
    order, rows = np.argsort(-column_sizes(X, shift)), np.empty(X.features.shape)
    for run, part in X.parts():
        rows[run] = (part.features - shift)[:, order]
    basis, factor, pivots = qr(rows.T, overwrite_a=True, mode="economic", pivoting=True)

    def restore(theta: Array) -> Array:
        slopes = (basis @ theta[first:])[np.argsort(order)]
        return np.concatenate([theta[:first] - shift @ slopes, slopes])

    return factor.T[np.argsort(pivots)], restore
