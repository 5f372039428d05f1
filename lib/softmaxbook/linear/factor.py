"""A triangular factor of the whole Hessian that stays accurate when the Hessian itself is not.

With several classes, the first is the reference: its parameters are left out, which removes the
directions in which the loss is flat.
"""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import blas, lapack

from softmaxbook.linear.curvature import Curvature, ScalarCurvature, SoftmaxCurvature
from softmaxbook.linear.deferred import DOUBLE, FEW_ENTRIES
from softmaxbook.linear.design import CHUNK_ENTRIES, Design, centred, centring
from softmaxbook.linear.expansion import Expansion
from softmaxbook.linear.gram import TILE
from softmaxbook.linear.validation import Array

# Forming the Hessian squares the condition number. Beyond this, too few digits are left.
LEAST_RECIPROCAL_CONDITION = 1e-5
ROUGH_CONDITION = 1e-6  # This leaves four digits, which is enough for a step or a bound.


def hessian_factor(point: Expansion, least: float = LEAST_RECIPROCAL_CONDITION) -> Array:
    """Return an upper triangular R such that ``R.T @ R`` is the Hessian, class by class.

    It takes the cheapest way whose reciprocal condition number is above `least`.
    """
    factor = trusted_cholesky(lower_hessian(point), least)
    if factor is None and point.source.objective.width > 2:
        factor = whitened_factor(point, least)
    return orthogonal_factor(point) if factor is None else factor


def trusted_cholesky(matrix: Array, least: float) -> Array | None:
    """Overwrite a matrix with its upper factor, reading its lower triangle.

    Return `None` if the factor's scaled reciprocal condition number is below `least`.
    """
    lengths = np.sqrt(matrix.diagonal())
    factor, failed = lapack.dpotrf(matrix.T, overwrite_a=True)
    if failed:
        return None
    factor /= lengths
    trusted = lapack.dtrcon(factor)[0] > least
    factor *= lengths
    return factor if trusted else None


def column_lengths(factor: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", factor, factor))


def free_entries(gradient: Array) -> Array:
    """Return a gradient's entries in the order of the factor's columns."""
    return gradient if gradient.ndim == 1 else gradient[:, 1:].T.ravel()


def solve(factor: Array, gradient: Array) -> Array:
    """Return the inverse Hessian times a gradient, centred over the classes if there are any."""
    free, _ = lapack.dpotrs(factor, free_entries(gradient))
    if gradient.ndim == 1:
        return free
    step = np.zeros(gradient.shape)
    step[:, 1:] = free.reshape(-1, len(gradient)).T
    return centred(step)


def lower_hessian(point: Expansion) -> Array:
    """Return the Hessian. Only its lower triangle is whole."""
    source, decay = point.source, point.source.objective.decay.ravel()
    n, K = len(decay), source.objective.width
    shape = (n * max(K - 1, 1),) * 2
    # Summing apart, a thread holds its sum, a term of it, and about as much again.
    if 3 * source.threads * 8 * shape[0] ** 2 < source.objective.room:
        hessian = point.total(
            lambda block, curvature: curvature.add_hessian(np.zeros(shape), block.X)
        )
    else:
        hessian = np.zeros(shape)
        for block, curvature in point.pieces:
            curvature.add_hessian(hessian, block.X, source.threads)
    if K == 1:
        hessian.flat[:: n + 1] += decay
    else:
        # Decay acts on the parameters centred over all K classes, and so couples the free ones.
        diagonals = np.einsum("kjlj->klj", hessian.reshape(K - 1, n, -1, n))  # A view.
        diagonals += centring(K, DOUBLE)[1:, 1:, None] * decay
    return hessian


def whitened_factor(point: Expansion, least: float) -> Array | None:
    """Return the factor by way of orthogonal features, if only the columns made it ill-conditioned.

    With K classes this takes about 1 / (2K) of the arithmetic of `orthogonal_factor`.
    """
    source, K = point.source, point.source.objective.width
    pooled = (
        (block.X, ScalarCurvature(each.diagonal(DOUBLE).mean(axis=1)))
        for block, each in point.pieces
    )
    roots = np.sqrt(source.objective.decay.ravel())
    n, basis = len(roots), absorb_rows(np.diag(roots).T, pooled, 1)

    def whiten(rows: Array) -> Array:
        return blas.dtrsm(1.0, basis, rows, side=1, overwrite_b=True)

    hessian = np.zeros(((K - 1) * n,) * 2)
    for block, curvature in point.pieces:
        assert isinstance(curvature, SoftmaxCurvature)
        for rows, features in block.X.chunks(max(FEW_ENTRIES // n, TILE)):
            whitened = Design(whiten(block.X.with_ones(features)), intercept=False)
            curvature[rows].add_hessian(hessian, whitened, source.threads)
    decay = whiten(np.diag(roots))
    decay = decay.T @ decay
    for coupling, band in zip(centring(K, DOUBLE)[1:, 1:], np.split(hessian, K - 1), strict=True):
        band += np.kron(coupling, decay)
    if (factor := trusted_cholesky(hessian, least)) is not None:
        for columns in np.split(factor, K - 1, axis=1):
            columns[:] = blas.dtrmm(1.0, basis, columns, side=1, overwrite_b=True)
    return factor


def orthogonal_factor(point: Expansion) -> Array:
    """Return the factor by QR of the Hessian's square root, a few rows at a time."""
    objective, K = point.source.objective, point.source.objective.width
    coupling = np.linalg.qr(centring(K, DOUBLE)[:, 1:]).R if K > 1 else np.eye(1)
    # Transposed twice, it is stored column by column, and LAPACK can update it in place.
    factor = np.kron(coupling.T, np.diag(np.sqrt(objective.decay.ravel()))).T
    return absorb_rows(factor, ((block.X, each) for block, each in point.pieces), K)


def absorb_rows(factor: Array, pieces: Iterable[tuple[Design, Curvature]], K: int) -> Array:
    """Overwrite a triangular factor with the one whose square has these rows' Hessian added."""
    size, free = len(factor), slice(int(K > 1), None)
    for X, curvature in pieces:
        for rows, features in X.chunks(max(CHUNK_ENTRIES // size, TILE) // K + 1):
            root = curvature.root(rows)[:, :, free]
            below = np.einsum("irk,ij->irkj", root, X.with_ones(features)).reshape(-1, size)
            factor = lapack.dtpqrt(0, min(size, 32), factor, below, overwrite_a=True)[0]
    return factor
