"""The one function that every linear model minimises."""

import copy
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from softmaxbook.linear.design import Design, scale_rows
from softmaxbook.linear.families import Family
from softmaxbook.linear.validation import (
    Array,
    Matrix,
    check_decay,
    check_features,
    check_length,
    check_weights,
)

__all__ = ["Objective"]


class Objective:
    r"""The negative log-likelihood of a generalised linear model, plus weight decay.

    .. math:: \sum_i w_i \left(A(\theta^T x^{(i)}) - \theta^T x^{(i)}\, T(y^{(i)})\right)
              + \frac{\lambda}{2} \sum_{j \ge 1} \theta_j^2

    It is a sum over the examples, not a mean. The parameters ``theta`` have a row for each
    feature, after a first row for the intercept if there is one. For `Categorical` they have a
    column for each class. For `Gaussian` each term has :math:`y^2/2` added, and so is half a
    squared error.

    Parameters
    ----------
    family : Family
        The distribution of the response.
    X : array-like, sparse matrix or data frame of shape (m, n)
        The features.
    y : array-like of shape (m,)
        The responses.
    weight_decay : float, default 0
        :math:`\lambda`. The intercept is not penalised.
    fit_intercept : bool, default True
        Whether to put a column of ones before the features.
    sample_weight : array-like of shape (m,), optional
        :math:`w`. By default each example counts once.

    Attributes
    ----------
    shape : tuple of int
        The shape of ``theta``.

    Raises
    ------
    ValueError
        If a value is not finite, the family cannot give a response, the lengths differ, or a
        weight or the decay is negative.

    Examples
    --------
    >>> from softmaxbook.linear import Bernoulli
    >>> objective = Objective(Bernoulli(), [[1.0], [3.0]], [0, 1])
    >>> objective.gradient(np.zeros(2))
    array([ 0., -1.])
    >>> objective.hessian(np.zeros(2))
    array([[0.5, 1. ],
           [1. , 2.5]])
    """

    def __init__(
        self,
        family: Family,
        X: Matrix,
        y: ArrayLike,
        weight_decay: float = 0.0,
        fit_intercept: bool = True,
        sample_weight: ArrayLike | None = None,
    ) -> None:
        if not isinstance(family, Family):
            raise TypeError(f"family must be a Family, such as Bernoulli(), not {family!r}.")
        self.family = family
        self.X = X if isinstance(X, Design) else Design(check_features(X), fit_intercept)
        check_length(np.asarray(y), "y", self.X.shape[0])
        self.y = family.check(y)
        self.weight = check_weights(sample_weight, len(self.y))
        self.shape = (self.X.shape[1], *family.shape)
        self.width = prod(family.shape)
        self.decay = np.full((self.shape[0],) + (1,) * len(family.shape), check_decay(weight_decay))
        self.decay[: self.X.intercept] = 0
        self.room = self.X.room  # It outlasts the changes that a fit makes to X.

    def scores(self, theta: Array) -> Array:
        r"""Return the natural parameters :math:`\eta = X\theta`, a row for each example."""
        if np.shape(theta) != self.shape:
            raise ValueError(f"theta must have the shape {self.shape}, not {np.shape(theta)}.")
        return self.X @ np.asarray(theta, dtype=float)

    def value(self, theta: Array) -> float:
        """Return the summed loss plus the penalty."""
        loss, _ = self.family.loss_and_residual(self.scores(theta), self.y)
        return float(self.weight @ loss + np.sum(self.decay * theta * theta) / 2)

    def gradient(self, theta: Array) -> Array:
        """Return the gradient, in the shape of `theta`."""
        residual = self.family.mean(self.scores(theta)) - self.family.statistic(self.y)
        return self.X.T @ scale_rows(self.weight, residual) + self.decay * theta

    def hessian(self, theta: Array) -> Array:
        """Return the Hessian: one block for each pair of classes, or a single block."""
        variance = scale_rows(self.weight, self.family.variance(self.scores(theta)))
        K = self.width
        pairs = variance.T.reshape(K, K, -1)  # pairs[k, l] holds a number for each example.
        blocks = np.block([[self.X.gram(entry) for entry in row] for row in pairs])
        return blocks + np.diag(np.tile(self.decay.ravel(), K))

    def batch(self, rows: slice | Array) -> "Objective":
        """Return the objective of some rows, weighted up so that it estimates the whole."""
        part = copy.copy(self)
        part.X, part.y = self.X[rows], self.y[rows]
        part.weight = self.weight[rows] * (len(self.y) / len(part.y))
        return part

    def counted(self) -> "Objective":
        """Return the same objective without its rows of weight 0."""
        if self.weight.all():
            return self
        rows, part = np.flatnonzero(self.weight), copy.copy(self)
        part.X, part.y, part.weight = self.X.lazily(rows), self.y[rows], self.weight[rows]
        return part
