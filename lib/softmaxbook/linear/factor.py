"""A triangular factor of the whole Hessian that stays accurate when the Hessian itself is not.

With several classes, the first is the reference: its parameters are left out, which removes the
directions in which the loss is flat.
"""

import numpy as np
from scipy.linalg import lapack

from softmaxbook.linear.design import DOUBLE, centred, centring
from softmaxbook.linear.expansion import Expansion
from softmaxbook.linear.validation import Array

# Forming the Hessian squares the condition number. Beyond this, too few digits are left.
LEAST_RECIPROCAL_CONDITION = 1e-5


def hessian_factor(point: Expansion) -> Array:
    """Return an upper triangular R such that ``R.T @ R`` is the Hessian, class by class."""
    factor = trusted_cholesky(upper_hessian(point), LEAST_RECIPROCAL_CONDITION)
    return orthogonal_factor(point) if factor is None else factor


def trusted_cholesky(matrix: Array, least: float) -> Array | None:
    """Return the upper factor, unless its scaled reciprocal condition number is below `least`."""
    factor, failed = lapack.dpotrf(matrix)
    if failed or not lapack.dtrcon(factor / np.sqrt(matrix.diagonal()))[0] > least:
        return None
    return factor


def solve(factor: Array, gradient: Array, noise: Array | float = 0.0) -> Array:
    """Return the inverse Hessian times a gradient, centred over the classes if there are any."""
    if gradient.ndim == 1:
        return lapack.dpotrs(factor, gradient + noise)[0]
    free, _ = lapack.dpotrs(factor, gradient[:, 1:].T.ravel() + noise)
    step = np.zeros(gradient.shape)
    step[:, 1:] = free.reshape(-1, len(gradient)).T
    return centred(step)


def upper_hessian(point: Expansion) -> Array:
    """Return the Hessian. Its blocks below the diagonal may be left out."""
    source, decay = point.source, point.source.objective.decay.ravel()
    hessian = point.total(lambda block, curvature: curvature.hessian(block.X))
    n, K = len(decay), source.objective.width
    if K == 1:
        hessian.flat[:: n + 1] += decay
    else:
        # Decay acts on the parameters centred over all K classes, and so couples the free ones.
        diagonals = np.einsum("kjlj->klj", hessian.reshape(K - 1, n, -1, n))  # A view.
        diagonals += centring(K, DOUBLE)[1:, 1:, None] * decay
    return hessian


def orthogonal_factor(point: Expansion) -> Array:
    """Return the factor by QR of the Hessian's square root, a few rows at a time."""
    objective = point.source.objective
    K, free = objective.width, slice(objective.width > 1, None)
    coupling = centring(K, DOUBLE) if K > 1 else np.eye(1)
    factor = np.kron(coupling[:, free], np.diag(np.sqrt(objective.decay.ravel())))
    size = factor.shape[1]
    for block, curvature in zip(point.source.blocks, point.curvatures, strict=True):
        for rows, features in block.X.chunks(max(size, 200_000 // size) // K + 1):
            root, X = curvature.root(rows)[:, :, free], block.X.with_ones(features)
            below = np.einsum("irk,ij->irkj", root, X).reshape(-1, size)
            factor = np.asarray(np.linalg.qr(np.vstack([below, factor]), mode="r"))
    return factor
