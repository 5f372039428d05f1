"""Firth's (1993) correction: the logistic likelihood times Jeffreys' prior, sqrt(det I)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from softmaxbook._threads import map_threads
from softmaxbook.linear.deferred import DOUBLE
from softmaxbook.linear.expansion import BlockedObjective, Expansion
from softmaxbook.linear.factor import hessian_factor
from softmaxbook.linear.validation import Array


@dataclass
class FirthExpansion(Expansion):
    """The value, gradient and curvature of ``-log L - log(det I) / 2``."""

    whitening: Array  # T such that T.T @ I @ T is the identity.
    slope: Array  # For each row, the derivative of the weighted variance in the score.
    bend: Array  # Its second derivative, times x.T @ inv(I) @ x.

    def hessian_product(self, direction: Array) -> Array:
        X = self.source.objective.X
        information_change = np.zeros_like(self.whitening)
        for rows, part in X.parts(dense=True):
            Z = part @ self.whitening
            information_change += (Z.T * (self.slope[rows] * (part @ direction))) @ Z
        product = super().hessian_product(direction)
        for rows, part in X.parts(dense=True):
            Z = part @ self.whitening
            leverage_fall = np.einsum("ij,ij->i", Z @ information_change, Z)
            terms = self.slope[rows] * leverage_fall - self.bend[rows] * (part @ direction)
            product += part.T @ terms / 2
        return product


class FirthObjective(BlockedObjective):
    """A Bernoulli objective with Firth's penalty added."""

    def expand(self, theta: Array, caution: float = 0.0) -> Expansion:
        plain = super().expand(theta)
        factor = hessian_factor(plain)
        value = plain.value - np.log(np.abs(np.diagonal(factor))).sum()
        whitening, _ = lapack.dtrtri(factor, overwrite_c=True)
        variance = np.concatenate([each.diagonal(theta.dtype).ravel() for each in plain.curvatures])
        X, slope = self.objective.X, np.empty_like(variance)
        bend = variance * (1 - 6 * variance / self.objective.weight)

        def derivatives(rows: slice) -> Array:
            part = X[rows].astype(DOUBLE)
            Z = part @ whitening
            spread = np.einsum("ij,ij->i", Z, Z)
            slope[rows] = -variance[rows] * np.tanh(part @ theta / 2)
            bend[rows] *= spread
            return part.T @ (slope[rows] * spread)

        gradient = (
            plain.gradient - sum(map_threads(derivatives, X.runs(dense=True), self.threads)) / 2
        )
        return FirthExpansion(
            self, theta, value, gradient, plain.curvatures, whitening, slope, bend
        )
