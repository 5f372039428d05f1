"""Cross-entropy, entropy and the Kullback-Leibler divergence."""

from __future__ import annotations  # Or each call would evaluate those of its inner functions.

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _careful, core
from ._blocks import by_rows
from ._inputs import as_floats, as_scores, as_target
from ._rows import check_distribution, with_infinities
from ._small import checked_sum, has_small_rows, scipy_special
from ._types import Array


def cross_entropy(logits: ArrayLike, target: ArrayLike) -> Array:
    r"""Compute each row's loss :math:`-\sum_k y_k \log a_k`, with :math:`a` the softmax of `logits`.

    Parameters
    ----------
    logits : array_like, shape (m, K)
        The scores. ``-inf`` masks a class, and a single ``inf`` takes all the probability.
    target : array_like, shape (m,) or (m, K)
        A label from 0 to K - 1 for each row, or a distribution :math:`y` over its classes.

    Returns
    -------
    ndarray, shape (m,)
        The losses in nats, in the float type of `logits`. A target on a masked class gives ``inf``.

    Raises
    ------
    ValueError
        If the shapes do not match, a label is out of range, a row of `target` is negative or does
        not sum to 1, or a row of `logits` is all ``-inf`` or has more than one ``inf``.

    Examples
    --------
    >>> cross_entropy([[0, 0], [0, 800]], [1, 0])
    array([6.93147181e-01, 8.00000000e+02])
    >>> cross_entropy([[0, 800]], [[0.25, 0.75]])
    array([200.])
    """
    return _cross_entropy(logits, target, gradient=False)[0][:, 0]


def cross_entropy_with_gradient(logits: ArrayLike, target: ArrayLike) -> tuple[Array, Array]:
    r"""Compute `cross_entropy` and its gradient in the logits, :math:`a - y`, in one pass.

    Parameters
    ----------
    logits : array_like, shape (m, K)
        The scores. ``-inf`` masks a class, and a single ``inf`` takes all the probability.
    target : array_like, shape (m,) or (m, K)
        A label from 0 to K - 1 for each row, or a distribution :math:`y` over its classes.

    Returns
    -------
    losses : ndarray, shape (m,)
        The losses in nats.
    gradient : ndarray, shape (m, K)
        The gradient of each row's loss in that row's logits.

    Raises
    ------
    ValueError
        As for `cross_entropy`.

    Notes
    -----
    With labels, each entry of the gradient is accurate relative to its own size. With
    distributions, an entry where :math:`a_k` nearly equals :math:`y_k` is accurate relative to the
    smaller of :math:`y_k` and :math:`1 - y_k`.

    Examples
    --------
    >>> cross_entropy_with_gradient([[45, 0, -1]], [0])[1]
    array([[-3.91558032e-20,  2.86251858e-20,  1.05306174e-20]])
    """
    losses, gradient = _cross_entropy(logits, target, gradient=True)
    return losses[:, 0], gradient


def _cross_entropy(logits: ArrayLike, target: ArrayLike, gradient: bool) -> Sequence[Array]:
    z = as_scores(logits, "logits", -1)
    y = as_target(target, z)

    def on_labels(z: Array, labels: NDArray) -> tuple[Array, ...]:
        if gradient:
            return core.cross_entropy_with_gradient(z, labels)
        return (core.cross_entropy(z, labels),)

    def on_distributions(z: Array, rows: Array) -> tuple[Array, ...]:
        check_distribution(rows, "target", y.dtype)
        if gradient:
            return _careful.soft_cross_entropy_with_gradient(z, rows)
        return (_careful.soft_cross_entropy(z, rows),)

    formula = partial(with_infinities, on_labels if y.ndim == 1 else on_distributions, "logits")
    return by_rows(formula, -1, z.dtype, z, y)


def entropy(p: ArrayLike, axis: int = -1) -> Array:
    r"""Compute the entropy :math:`-\sum_k p_k \log p_k`, with :math:`0 \log 0 = 0`.

    Parameters
    ----------
    p : array_like
        The distributions.
    axis : int, default -1
        The axis that runs over the classes.

    Returns
    -------
    ndarray
        The entropy of each row, in nats.

    Raises
    ------
    ValueError
        If a row has a negative entry or does not sum to 1.

    Examples
    --------
    >>> entropy([[0, 0.5, 0.5], [1, 0, 0]])
    array([0.69314718, 0.        ])
    """
    p = as_floats(p, "p")
    if has_small_rows(p, axis):
        result = checked_sum(scipy_special().entr(p), axis, 0.0, p)
        if result is not None:
            return result

    def formula(rows: Array) -> tuple[Array]:
        check_distribution(rows, "p", p.dtype)
        return (_careful.entropy(rows),)

    return by_rows(formula, axis, p.dtype, p)[0].squeeze(axis)[()]


def kl_divergence(p: ArrayLike, q: ArrayLike, axis: int = -1) -> Array:
    r"""Compute the divergence :math:`\sum_k p_k \log(p_k / q_k)`, with :math:`0 \log 0 = 0`.

    Parameters
    ----------
    p, q : array_like
        The distributions. Their shapes must be equal, or broadcast together.
    axis : int, default -1
        The axis that runs over the classes, after broadcasting.

    Returns
    -------
    ndarray
        The divergence of each row in nats: never negative, and ``inf`` if `q` is 0 where `p` is not.

    Raises
    ------
    ValueError
        If the shapes do not match, or a row has a negative entry or does not sum to 1.

    Notes
    -----
    The terms summed are :math:`p_k \log(p_k / q_k) - p_k + q_k`. For exact distributions that is the
    same sum. For rounded ones, it keeps the rounding of their totals out of a tiny divergence.

    Examples
    --------
    >>> kl_divergence([0.5, 0.5], [[0.5 + 2**-30, 0.5 - 2**-30], [1, 0]])
    array([1.73472348e-18,            inf])
    """
    p, q = as_floats(p, "p"), as_floats(q, "q")
    if p.shape != q.shape:
        try:
            p, q = np.broadcast_arrays(p, q)
        except ValueError:
            shapes = f"p has shape {p.shape} and q has shape {q.shape}"
            raise ValueError(f"{shapes}, which do not broadcast together.") from None
    if has_small_rows(p, axis) and has_small_rows(q, axis) and p.dtype == q.dtype:
        least = _careful.LEAST_SHARE[p.itemsize] / 2
        result = checked_sum(scipy_special().kl_div(p, q), axis, least, p, q)
        if result is not None:
            return result

    def formula(p_rows: Array, q_rows: Array) -> tuple[Array]:
        check_distribution(p_rows, "p", p.dtype)
        check_distribution(q_rows, "q", q.dtype)
        return (_careful.kl_divergence(p_rows, q_rows),)

    return by_rows(formula, axis, np.promote_types(p.dtype, q.dtype), p, q)[0].squeeze(axis)[()]
