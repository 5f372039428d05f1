"""Exponential families: what a generalised linear model needs to know about its response."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from softmaxbook.linear.curvature import Curvature, ScalarCurvature, SoftmaxCurvature
from softmaxbook.linear.validation import Array, require_rows
from softmaxbook.special import (
    cross_entropy_with_gradient,
    log_sigmoid,
    logsumexp,
    sigmoid,
    softmax,
)
from softmaxbook.special._shortcuts import log1p

__all__ = ["Bernoulli", "Categorical", "Family", "Gaussian", "Poisson"]


class Family(ABC):
    r"""A distribution :math:`p(y \mid \eta) = b_0(y) \exp(\eta T(y) - A(\eta))`.

    A subclass gives :math:`A` and its first two derivatives. Everything else follows from them,
    and is overridden only where the plain formula would lose digits. The natural parameters
    ``eta`` have one row for each example.
    """

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one example's natural parameter."""
        return ()

    @abstractmethod
    def log_partition(self, eta: Array) -> Array:
        r"""Return :math:`A(\eta)`."""

    @abstractmethod
    def mean(self, eta: Array) -> Array:
        r"""Return :math:`A'(\eta) = E[T(y)]`."""

    @abstractmethod
    def variance(self, eta: Array) -> Array:
        r"""Return :math:`A''(\eta) = \operatorname{Var}[T(y)]`."""

    def statistic(self, y: Array) -> Array:
        """Return :math:`T(y)`."""
        return y

    def loss_and_residual(self, eta: Array, y: Array) -> tuple[Array, Array]:
        r"""Return each loss :math:`A(\eta) - \eta T(y)`, and its derivative in :math:`\eta`.

        The loss is :math:`-\log p(y \mid \eta)` up to a term that depends on :math:`y` alone.
        """
        target = self.statistic(y)
        return self.log_partition(eta) - eta * target, self.mean(eta) - target

    def curvature(self, eta: Array, y: Array, residual: Array, weight: Array) -> Curvature:
        """Return the weighted variances, in a form that is quick to multiply by."""
        return ScalarCurvature(weight * self.variance(eta))

    def constant_fit(self, y: Array, weight: Array) -> Array | float:
        """Return a good natural parameter for all the examples alike, for a solver to start at."""
        return 0.0

    def loss_rounding(self, y: Array, weight: Array) -> float:
        """Return the summed loss that rounding alone may leave in a perfect fit."""
        return 0.0

    def importance(self, y: Array, weight: Array) -> Array:
        """Return how much each example deserves a place in a sample."""
        return weight

    def check(self, y: ArrayLike) -> Array:
        """Return the responses as an array, or raise `ValueError` if one is impossible."""
        y = np.asarray(y, dtype=float)
        require_rows(np.isfinite(y), y, "y must be finite")
        return y

    def as_classes(self, y: Array) -> tuple[Array, Array] | None:
        """Return rows and labels whose separation leaves the likelihood with no maximum.

        Label 1 means that the row's loss rises without bound as its score falls, and label 0 as
        its score rises. A row may have both. `None` says that a maximum always exists.
        """
        return None


@dataclass(frozen=True)
class Bernoulli(Family):
    """A response of 0 or 1: logistic regression.

    Examples
    --------
    >>> Bernoulli().mean(np.log([1.0, 3.0]))
    array([0.5 , 0.75])
    """

    def log_partition(self, eta: Array) -> Array:
        return -log_sigmoid(-eta)

    def mean(self, eta: Array) -> Array:
        return sigmoid(eta)

    def variance(self, eta: Array) -> Array:
        return sigmoid(eta) * sigmoid(-eta)

    def loss_and_residual(self, eta: Array, y: Array) -> tuple[Array, Array]:
        # In terms of the odds against the label, a tiny loss is not rounded away.
        sign = 1 - 2 * y
        against = sign * eta
        odds = np.exp(np.minimum(against, 80))
        return np.maximum(log1p(odds), against), sign * odds / (1 + odds)

    def curvature(self, eta: Array, y: Array, residual: Array, weight: Array) -> Curvature:
        miss = np.abs(residual)
        return ScalarCurvature(weight * miss * (1 - miss))

    def constant_fit(self, y: Array, weight: Array) -> float:
        return log_or_zero(weight @ y) - log_or_zero(weight @ (y == 0))

    def importance(self, y: Array, weight: Array) -> Array:
        return weight * np.abs(y - weight @ y / weight.sum())  # Equal shares for the two classes.

    def check(self, y: ArrayLike) -> Array:
        y = super().check(y)
        require_rows((y == 0) | (y == 1), y, "y must be 0 or 1")
        return y

    def as_classes(self, y: Array) -> tuple[Array, Array]:
        return np.arange(len(y)), y.astype(np.intp)


@dataclass(frozen=True)
class Gaussian(Family):
    """A real response with unit variance: least squares.

    Examples
    --------
    >>> Gaussian().log_partition(np.array([1.0, 4.0]))
    array([0.5, 8. ])
    """

    def log_partition(self, eta: Array) -> Array:
        return eta**2 / 2

    def mean(self, eta: Array) -> Array:
        return eta

    def variance(self, eta: Array) -> Array:
        return np.ones_like(eta)

    def loss_and_residual(self, eta: Array, y: Array) -> tuple[Array, Array]:
        # Adding y²/2 completes the square, so that two large terms need not cancel.
        return (eta - y) ** 2 / 2, eta - y

    def constant_fit(self, y: Array, weight: Array) -> float:
        return float(np.average(y, weights=weight))

    def loss_rounding(self, y: Array, weight: Array) -> float:
        return float(weight @ (1e-11 * y) ** 2)


@dataclass(frozen=True)
class Poisson(Family):
    """A count: Poisson regression.

    Examples
    --------
    >>> Poisson().mean(np.log([1.0, 2.0]))
    array([1., 2.])
    """

    def log_partition(self, eta: Array) -> Array:
        return np.exp(eta)

    def mean(self, eta: Array) -> Array:
        return np.exp(eta)

    def variance(self, eta: Array) -> Array:
        return np.exp(eta)

    def constant_fit(self, y: Array, weight: Array) -> float:
        return log_or_zero(np.average(y, weights=weight))

    def check(self, y: ArrayLike) -> Array:
        y = super().check(y)
        require_rows(y >= 0, y, "y must not be negative")
        return y

    def as_classes(self, y: Array) -> tuple[Array, Array]:
        rows, labels = np.nonzero(np.c_[y >= 0, y > 0])
        return rows, labels


@dataclass(frozen=True)
class Categorical(Family):
    """One of the classes ``0, ..., n_classes - 1``: softmax regression.

    ``eta`` has a column for each class, and the variance of an example is a matrix.

    Parameters
    ----------
    n_classes : int
        The number of classes, 2 or more.

    Examples
    --------
    >>> Categorical(2).variance(np.zeros(2))
    array([[ 0.25, -0.25],
           [-0.25,  0.25]])
    """

    n_classes: int

    def __post_init__(self) -> None:
        if self.n_classes < 2:
            raise ValueError(f"n_classes must be 2 or more, not {self.n_classes}.")

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.n_classes,)

    def log_partition(self, eta: Array) -> Array:
        return logsumexp(eta)

    def mean(self, eta: Array) -> Array:
        return softmax(eta)

    def variance(self, eta: Array) -> Array:
        p = softmax(eta)
        return p[..., :, None] * (np.eye(self.n_classes) - p[..., None, :])

    def statistic(self, y: Array) -> Array:
        return np.equal.outer(y, np.arange(self.n_classes)).astype(float)

    def loss_and_residual(self, eta: Array, y: Array) -> tuple[Array, Array]:
        return cross_entropy_with_gradient(eta, y)

    def curvature(self, eta: Array, y: Array, residual: Array, weight: Array) -> Curvature:
        return SoftmaxCurvature(residual, y, weight)

    def constant_fit(self, y: Array, weight: Array) -> Array:
        logs = log_or_zero(np.bincount(y, weight, self.n_classes))
        return logs - logs.mean()

    def importance(self, y: Array, weight: Array) -> Array:
        return weight / np.sqrt(np.bincount(y, weight))[y]

    def check(self, y: ArrayLike) -> Array:
        y = super().check(y)
        labels = (y >= 0) & (y < self.n_classes) & (y == np.floor(y))
        require_rows(labels, y, f"y must be a whole number from 0 to {self.n_classes - 1}")
        return y.astype(np.intp)

    def as_classes(self, y: Array) -> tuple[Array, Array]:
        return np.arange(len(y)), y


def log_or_zero(total: Any) -> Any:
    return np.log(total + (total == 0))
