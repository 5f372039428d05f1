"""From scores to probabilities and their logarithms."""

import math
from collections.abc import Callable
from functools import partial

from numpy.typing import ArrayLike

from . import _careful, core
from ._blocks import MANY, by_entries, by_rows, quietly
from ._inputs import as_floats, as_scores
from ._reductions import FEW, largest
from ._rows import with_infinities
from ._small import LOWEST, has_small_rows, scipy_special
from ._types import Array


def sigmoid(z: ArrayLike) -> Array:
    r"""Turn log-odds into probabilities: :math:`\sigma(z) = 1 / (1 + e^{-z})`.

    Parameters
    ----------
    z : array_like
        The log-odds.

    Returns
    -------
    ndarray
        The probabilities, in the shape of `z`.

    Examples
    --------
    >>> sigmoid([-100, 0, 100])
    array([3.72007598e-44, 5.00000000e-01, 1.00000000e+00])
    """
    z = as_floats(z, "z")
    if 0 < z.size <= FEW and z.item(z.argmin()) > LOWEST.get(z.dtype, math.inf):
        return scipy_special().expit(z)
    return by_entries(core.sigmoid, z)


def log_sigmoid(z: ArrayLike) -> Array:
    r"""Turn log-odds into log-probabilities: :math:`\log \sigma(z) = -\log(1 + e^{-z})`.

    Parameters
    ----------
    z : array_like
        The log-odds.

    Returns
    -------
    ndarray
        The log-probabilities, in the shape of `z`.

    Examples
    --------
    >>> log_sigmoid([-800, 50])
    array([-8.00000000e+02, -1.92874985e-22])
    """
    z = as_floats(z, "z")
    if z.size <= FEW and z.dtype in LOWEST:
        return scipy_special().log_expit(z)
    return by_entries(core.log_sigmoid, z)


def logsumexp(z: ArrayLike, axis: int = -1) -> Array:
    r"""Compute :math:`\log \sum_k e^{z_k}` without overflow.

    Parameters
    ----------
    z : array_like
        The scores.
    axis : int, default -1
        The axis to sum over.

    Returns
    -------
    ndarray
        One value for each row: ``-inf`` if it is empty or all ``-inf``, ``inf`` if it holds ``inf``.

    Notes
    -----
    On log-probabilities the result cancels to nearly 0. Such rows are summed again with up to 31
    digits, which is several times slower. The result is then within the usual relative tolerance, or
    within 1e-30 if that is more. Extended-precision input gets no second pass.

    Examples
    --------
    >>> logsumexp([[1000, 1000], [0, -50]])
    array([1.00069315e+03, 1.92874985e-22])
    """
    z = as_floats(z, "z")
    (result,) = by_rows(lambda rows: (_careful.logsumexp(rows),), axis, z.dtype, z)
    return result.squeeze(axis)[()]


def softmax(z: ArrayLike, axis: int = -1) -> Array:
    r"""Turn scores into probabilities: :math:`a_i = e^{z_i} / \sum_k e^{z_k}`.

    Parameters
    ----------
    z : array_like
        The scores. ``-inf`` masks a class, and a single ``inf`` takes all the probability.
    axis : int, default -1
        The axis that runs over the classes.

    Returns
    -------
    ndarray
        The probabilities, in the shape of `z`.

    Raises
    ------
    ValueError
        If a row is empty, is all ``-inf`` or has more than one ``inf``.

    Examples
    --------
    >>> from numpy import inf
    >>> softmax([[1000, 1000, -inf], [3, inf, 0]])
    array([[0.5, 0.5, 0. ],
           [0. , 1. , 0. ]])
    """
    return _normalise(core.softmax, as_scores(z, "z", axis), axis)


def log_softmax(z: ArrayLike, axis: int = -1) -> Array:
    r"""Turn scores into log-probabilities: :math:`\log a_i = z_i - \log \sum_k e^{z_k}`.

    Parameters
    ----------
    z : array_like
        The scores. ``-inf`` masks a class, and a single ``inf`` takes all the probability.
    axis : int, default -1
        The axis that runs over the classes.

    Returns
    -------
    ndarray
        The log-probabilities, in the shape of `z`.

    Raises
    ------
    ValueError
        If a row is empty, is all ``-inf`` or has more than one ``inf``.

    Examples
    --------
    >>> log_softmax([45, 0, -1])
    array([-3.91558032e-20, -4.50000000e+01, -4.60000000e+01])
    """
    return _normalise(core.log_softmax, as_scores(z, "z", axis), axis)


@quietly
def _normalise(formula: Callable[[Array], Array], z: Array, axis: int) -> Array:
    if has_small_rows(z, axis) and z.size < MANY * z.shape[axis]:
        result = formula(z) if axis else formula(z.T).T
        if not math.isnan(largest(result)):
            return result
    (result,) = by_rows(
        partial(with_infinities, lambda rows: (formula(rows),), "z"), axis, z.dtype, z
    )
    return result if z.ndim else result[0]
