"""Firth's (1993) correction: the logistic likelihood times Jeffreys' prior, sqrt(det I)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from softmaxbook._threads import map_threads
from softmaxbook.linear.expansion import BlockedObjective, Expansion
from softmaxbook.linear.factor import hessian_factor
from softmaxbook.linear.validation import Array


@dataclass
class FirthExpansion(Expansion):
    """The value, gradient and curvature of ``-log L - log(det I) / 2``."""

    whitening: Array  # T such that T.T @ I @ T is the identity.
    slopes: list[Array]  # For each block, the derivative of the weighted variance in the score.
    bends: list[Array]  # Its second derivative, times x.T @ inv(I) @ x.

    def hessian_product(self, direction: Array) -> Array:
        blocks = self.source.blocks
        changes = [block.X @ direction for block in blocks]
        information_change = np.zeros_like(self.whitening)
        for block, slope, change in zip(blocks, self.slopes, changes, strict=True):
            Z = block.X @ self.whitening
            information_change += (Z.T * (slope * change)) @ Z
        product = super().hessian_product(direction)
        for block, slope, bend, change in zip(
            blocks, self.slopes, self.bends, changes, strict=True
        ):
            Z = block.X @ self.whitening
            leverage_fall = np.einsum("ij,ij->i", Z @ information_change, Z)
            product += block.X.T @ (slope * leverage_fall - bend * change) / 2
        return product


class FirthObjective(BlockedObjective):
    """A Bernoulli objective with Firth's penalty added."""

    def expand(self, theta: Array, caution: float = 0.0) -> Expansion:
        plain = super().expand(theta)
        factor = hessian_factor(plain)
        whitening, _ = lapack.dtrtri(factor)

        def derivatives(position: int) -> tuple[Array, Array, Array]:
            block = self.blocks[position]
            variance = plain.curvatures[position].diagonal(theta.dtype).ravel()
            Z = block.X @ whitening
            spread = np.einsum("ij,ij->i", Z, Z)
            slope = -variance * np.tanh(block.X @ theta / 2)
            bend = variance * (1 - 6 * variance / block.weight) * spread
            return block.X.T @ (slope * spread), slope, bend

        found = map_threads(derivatives, range(len(self.blocks)), self.threads)
        parts, slopes, bends = zip(*found, strict=True)
        value = plain.value - np.log(np.abs(np.diagonal(factor))).sum()
        gradient = plain.gradient - sum(parts) / 2
        return FirthExpansion(
            self, theta, value, gradient, plain.curvatures, whitening, list(slopes), list(bends)
        )
