"""Each example's weighted second derivative in its scores, stored compactly."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from softmaxbook._threads import map_threads
from softmaxbook.linear.design import CHUNK_ENTRIES, Design
from softmaxbook.linear.gram import TILE, add_products
from softmaxbook.linear.validation import Array

FEW_COLUMNS = 32


@dataclass
class ScalarCurvature:
    """One number for each example."""

    variance: Array

    def times(self, change: Array) -> Array:
        return np.multiply(self.variance, change, out=change)

    def diagonal(self, dtype: np.dtype) -> Array:
        return self.variance.astype(dtype, copy=False)[:, None]

    def squared(self, unit: float) -> "ScalarCurvature":
        return ScalarCurvature((self.variance / unit) ** 2)

    def add_hessian(self, total: Array, X: Design, threads: int = 1) -> Array:
        return X.add_gram(total, self.variance.astype(float, copy=False), threads=threads)

    def root(self, rows: slice) -> Array:
        return np.sqrt(self.variance[rows])[:, None, None]


@dataclass
class SoftmaxCurvature:
    """The matrix ``weight * (diag(p) - p p.T)`` for each example, held as ``p - onehot(y)``.

    The residual keeps the digits of ``1 - p[y]`` that ``p[y]`` itself has lost.
    """

    residual: Array
    y: Array
    weight: Array

    def __getitem__(self, rows: slice) -> "SoftmaxCurvature":
        return SoftmaxCurvature(self.residual[rows], self.y[rows], self.weight[rows])

    @cached_property
    def single(self) -> "SoftmaxCurvature":
        residual, weight = self.residual.astype(np.float32), self.weight.astype(np.float32)
        return SoftmaxCurvature(residual, self.y, weight)

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.weight != 1).any())

    @cached_property
    def probabilities(self) -> Array:
        p = self.residual.astype(float)
        p[np.arange(len(p)), self.y] += 1
        return p

    def times(self, change: Array) -> Array:
        """Return ``weight * p * (change - p @ change)`` for each example, overwriting `change`."""
        if change.itemsize < self.residual.itemsize:
            return self.single.times(change)
        own = np.arange(len(change)), self.y
        excess = np.einsum("ik,ik->i", self.residual, change)  # Of p @ change over change[y].
        change -= (change[own] + excess)[:, None]
        change *= self.residual
        change[own] -= excess
        if self.is_weighted:
            change *= self.weight[:, None]
        return change

    def diagonal(self, dtype: np.dtype) -> Array:
        """Return every example's diagonal, as a row."""
        if dtype.itemsize < self.residual.itemsize:
            return self.single.diagonal(dtype)
        miss = np.abs(self.residual, dtype=dtype)
        miss *= 1 - miss
        if self.is_weighted:
            miss *= self.weight[:, None]
        return miss

    def squared(self, unit: float) -> "SoftmaxCurvature":
        """Return the curvature with each ``weight / unit`` and each rival's probability squared."""
        residual, own = self.residual**2, (np.arange(len(self.y)), self.y)
        residual[own] = 0
        residual[own] = -np.minimum(residual.sum(axis=1), 1)
        return SoftmaxCurvature(residual, self.y, (self.weight / unit) ** 2)

    def add_hessian(self, total: Array, X: Design, threads: int = 1) -> Array:
        """Add the loss's Hessian in every class but the first to the lower triangle of `total`."""
        p, variance = self.probabilities.T[1:], self.diagonal(np.dtype(float)).T[1:]
        K, n = len(p), X.shape[1]
        blocks, own = total.reshape(K, n, K, n), np.arange(K)

        def add_block(pair: tuple[int, int]) -> None:
            j, k = pair
            weight = variance[k] if k == j else -self.weight * p[k] * p[j]
            X.add_gram(blocks[k, :, j], weight, whole=k != j)

        if n > FEW_COLUMNS:
            map_threads(add_block, list(combinations_with_replacement(range(K), 2)), threads)
            return total
        # All the pairs at once take twice the arithmetic, but in one product that runs at speed.
        roots, diagonal = p * np.sqrt(self.weight), blocks[own, :, own].reshape(K * n, n)
        for rows, features in X.chunks(max(CHUNK_ENTRIES // (K * n), TILE)):
            columns = X.with_ones(features).T
            scaled = (roots[:, None, rows] * columns).reshape(K * n, -1)
            add_products(total, scaled.T, True, threads)
            diagonal += np.dot((variance[:, None, rows] * columns).reshape(K * n, -1), columns.T)
        blocks[own, :, own] = diagonal.reshape(K, n, n)
        return total

    def root(self, rows: slice) -> Array:
        """Return for each of these examples a matrix B such that ``B.T @ B`` is its curvature."""
        p = self.probabilities[rows]
        deviations = np.eye(p.shape[1]) - p[:, None, :]
        deviations[np.arange(len(p)), self.y[rows]] = -self.residual[rows]
        return np.sqrt(self.weight[rows, None] * p)[:, :, None] * deviations


Curvature = ScalarCurvature | SoftmaxCurvature
