"""Finding columns that are linear combinations of one another, up to rounding."""

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import diags_array
from scipy.sparse.linalg import lsqr

from softmaxbook.linear.columns import Names, list_columns
from softmaxbook.linear.coordinates import Coordinates
from softmaxbook.linear.curvature import ScalarCurvature
from softmaxbook.linear.design import Design
from softmaxbook.linear.factor import (
    LEAST_RECIPROCAL_CONDITION,
    absorb_rows,
    column_lengths,
    trusted_cholesky,
)
from softmaxbook.linear.sampling import thinning
from softmaxbook.linear.validation import Array

FACTOR_ROUNDING = 1e-13
MANY_COLUMNS = 500


def require_independent(X: Design, coordinates: Coordinates, rounding: float, names: Names) -> None:
    """Raise `ValueError` if the columns of X, each known to a relative `rounding`, are collinear.

    X is in the given coordinates.
    """
    m, n = X.shape
    if n > m:
        raise ValueError(
            f"{list_columns(names, np.arange(n - X.intercept))} must be collinear: there are {n}"
            f" parameters for each class and only {m} rows. Set weight_decay > 0."
        )
    offset = np.r_[np.zeros(X.intercept), np.abs(coordinates.shift) / coordinates.scale]
    if not (involved := dependent_columns(X, offset, rounding)).any():
        return
    columns = np.flatnonzero(involved[X.intercept :])
    if len(columns) > 1:
        fault = "are collinear"
    else:
        fault = f"is {'constant' if X.intercept else 'all zeros'}, and so collinear"
    if X.intercept and (involved[0] or len(columns) == 1):
        fault += " with the intercept"
    raise ValueError(
        f"{list_columns(names, columns)} {fault}: no one set of coefficients fits best."
        " Drop a column or set weight_decay > 0."
    )


def dependent_columns(X: Design, offset: Array | float, rounding: float) -> Array:
    """Say for each column, the intercept's included, whether it is a combination of others."""
    null = null_space(X, np.broadcast_to(offset, X.shape[1]), rounding)
    return np.linalg.norm(null, axis=0) > np.sqrt(max(rounding, FACTOR_ROUNDING))


def null_space(X: Design, offset: Array, rounding: float) -> Array:
    """Return, as rows, combinations of unit-length columns that are zero within rounding."""
    many_sparse = X.is_sparse and X.shape[1] > MANY_COLUMNS
    if many_sparse and (probed := by_probing(X, offset, rounding)) is not None:
        return probed
    # Columns that are independent in some rows are so in all, which spares a tall X.
    for stride in thinning(*X.shape):
        if not (null := by_factoring(X[::stride], offset, rounding)).size:
            break
    return null


def by_factoring(X: Design, offset: Array, rounding: float) -> Array:
    """Return the whole null space, from a triangular factor of X."""
    m, n = X.shape
    factor = column_factor(X)
    length = column_lengths(factor)
    length[length == 0] = 1
    noise = column_noise(length, np.sqrt(m) * offset, rounding)
    factor /= noise
    if lapack.dtrcon(factor)[0] * lapack.dlange("1", factor) > 10 * np.sqrt(n):
        return np.empty((0, n))
    _, sizes, combinations = np.linalg.svd(factor)
    null = combinations[sizes < 1] * length / noise
    return null / np.linalg.norm(null, axis=1, keepdims=True)


def column_factor(X: Design) -> Array:
    """Return an upper triangular R such that ``R.T @ R`` is ``X.T @ X``."""
    n, ones = X.shape[1], np.ones(X.shape[0])
    if (factor := trusted_cholesky(X.gram(ones), LEAST_RECIPROCAL_CONDITION)) is not None:
        return factor
    return absorb_rows(np.zeros((n, n), order="F"), [(X, ScalarCurvature(ones))], 1)


def by_probing(X: Design, offset: Array, rounding: float) -> Array | None:
    """Return one row of the null space, or none, from sparse products, or `None` if in doubt.

    Least squares recovers a random combination of the columns, but for its part in the null space.
    """
    (m, n), whole = X.shape, X.sparse()
    length = np.sqrt(whole.power(2).sum(axis=0))
    length[length == 0] = 1
    noise = (
        100 * FACTOR_ROUNDING + (column_noise(length, np.sqrt(m) * offset, rounding) / length).max()
    )
    unit = whole @ diags_array(1 / length)
    probe = np.random.default_rng(0).normal(size=n)
    target = unit @ probe
    goal = noise / np.linalg.norm(target) / 100
    lost = probe - lsqr(unit, target, atol=0, btol=goal, conlim=0, iter_lim=2000)[0]
    size = np.linalg.norm(lost)
    if size < 1e-5:
        return np.empty((0, n))
    return lost[None] / size if np.linalg.norm(unit @ lost) < noise * size else None


def column_noise(length: Array, offset: Array, rounding: float) -> Array:
    """Return how far rounding may have moved columns of this length, before or after their shift."""
    return FACTOR_ROUNDING * length + 2 * rounding * (length + offset)
