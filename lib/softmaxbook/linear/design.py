"""The design matrix: the features, behind a column of ones that is never stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from softmaxbook.linear.validation import Array, Matrix, measured_features

SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)
CHUNK_ENTRIES = 100_000
FEW_CLASSES = 16  # Along rows this short, NumPy broadcasts more slowly than BLAS multiplies.


def scale_rows(weight: Array, values: Array) -> Array:
    """Multiply each row of a vector or matrix by its weight."""
    return (weight * values.T).T


def take_rows(X: Matrix, rows: slice | Array) -> Matrix:
    """Return ``X[rows]``, by a quicker way where there is one."""
    if isinstance(X, np.ndarray):
        return X[rows] if isinstance(rows, slice) or not X.flags.c_contiguous else X.take(rows, 0)
    if not isinstance(rows, slice) or rows.step not in (None, 1):
        return X[rows]
    start, stop, _ = rows.indices(X.shape[0])
    ends = X.indptr[start : stop + 1]
    stored = slice(ends[0], ends[-1])
    parts = X.data[stored], X.indices[stored], ends - ends[0]
    return sparse.csr_array(parts, (stop - start, X.shape[1]))


def centred(values: Array) -> Array:
    """Remove the change common to every class, which alters no probability. It may overwrite."""
    if values.ndim == 2:
        K = values.shape[1]
        if K <= FEW_CLASSES:
            return values @ centring(K, values.dtype)
        values -= (values @ np.full(K, 1 / K, values.dtype))[:, None]
    return values


@cache
def centring(K: int, dtype: np.dtype) -> Array:
    """Return the matrix that takes their mean from K numbers."""
    return (np.eye(K) - 1 / K).astype(dtype)


class Design:
    """Acts as the matrix ``[1, features]``, or as `features` alone if there is no intercept."""

    reach = np.inf  # No row of features is longer.

    def __init__(self, features: Matrix, intercept: int, reach: float = np.inf) -> None:
        m, n = features.shape
        self.features, self.intercept, self.reach = features, int(intercept), reach
        self.is_sparse = not isinstance(features, np.ndarray)
        self.shape = (m, n + self.intercept)
        self.entries = features.size + m * self.intercept  # Those not known to be zero.

    @classmethod
    def checked(cls, X: Matrix, intercept: int) -> "Design":
        """Return the design for what a caller passed, or raise an error that names its fault."""
        features, reach = measured_features(X)
        return cls(features, intercept, reach)

    def __getitem__(self, rows: slice | Array) -> "Design":
        return Design(take_rows(self.features, rows), self.intercept, self.reach)

    def __matmul__(self, theta: Array) -> Array:
        slopes = theta[self.intercept :]
        # A dense product comes out class by class, so that sums over classes have long runs.
        scores = self.features @ slopes if self.is_sparse else (slopes.T @ self.features.T).T
        if self.intercept:
            scores += theta[0]
        return scores

    @cached_property
    def T(self) -> "Transpose":
        return Transpose(self.features.T, self.intercept, np.ones(self.shape[0], self.dtype))

    @property
    def dtype(self) -> np.dtype:
        return self.features.dtype

    @property
    def is_thin(self) -> bool:
        """Whether so many entries are zero that a sparse matrix product beats a dense one."""
        return self.is_sparse and self.shape[0] * self.shape[1] > 25 * self.entries + CHUNK_ENTRIES

    def astype(self, dtype: DTypeLike) -> "Design":
        return self if self.dtype == dtype else self.with_values(self.values.astype(dtype))

    def squared(self) -> "Design":
        return self.with_values(np.square(self.values))

    @property
    def values(self) -> Array:
        """The entries that are stored."""
        return self.features.data if self.is_sparse else self.features

    def with_values(self, values: Array) -> "Design":
        """Return the matrix that stores these entries instead."""
        X = self.features
        if self.is_sparse:
            return Design(sparse.csr_array((values, X.indices, X.indptr), X.shape), self.intercept)
        return Design(values, self.intercept)

    def sparse(self) -> Matrix:
        """Return the whole matrix in CSR form."""
        ones = sparse.csr_array(np.ones((self.shape[0], self.intercept)))
        return sparse.hstack([ones, sparse.csr_array(self.features)], format="csr")

    def chunks(self, size: int, chosen: Array | None = None) -> Iterator[tuple[slice, Array]]:
        """Yield `size` at a time of all or the chosen rows: their places among those, and features."""
        for start in range(0, self.shape[0] if chosen is None else len(chosen), size):
            rows = slice(start, start + size)
            features = take_rows(self.features, rows if chosen is None else chosen[rows])
            yield rows, features.toarray() if self.is_sparse else features

    def with_ones(self, features: Array) -> Array:
        """Return some rows of features behind their ones, stored column by column."""
        whole = np.ones((len(features), self.shape[1]), order="F")
        whole[:, self.intercept :] = features
        return whole

    def gram(self, weight: Array, chosen: Array | None = None) -> Array:
        """Return ``X.T @ diag(weight) @ X`` over all or the chosen rows, for weights of one sign."""
        if self.is_sparse and chosen is not None:
            return self[chosen].gram(weight)
        if self.is_thin:
            whole = self.sparse()
            return (whole.T @ (sparse.diags_array(weight) @ whole)).toarray().astype(weight.dtype)
        n, first = self.shape[1], self.intercept
        roots, total = np.sqrt(np.abs(weight)), weight.sum()
        gram = np.zeros((n, n), weight.dtype)
        for rows, features in self.chunks(max(CHUNK_ENTRIES // n, n), chosen):
            scaled = features.astype(roots.dtype, copy=False) * roots[rows, None]
            gram[first:, first:] += np.dot(scaled.T, scaled)
            gram[:first, first:] += np.dot(roots[rows], scaled)
        if first:
            gram[1:, 0], gram[0, 0] = gram[0, 1:], abs(total)
        return gram if total >= 0 else np.negative(gram, out=gram)


@dataclass
class Transpose:
    """The transpose of a `Design`, to multiply by."""

    features: Matrix
    intercept: int
    ones: Array

    def __matmul__(self, values: Array) -> Array:
        if not isinstance(self.features, np.ndarray):
            product = self.features @ values
        else:
            # `matmul` keeps other threads waiting if its result is small; `dot` copies strided input.
            multiply = np.dot if self.features.flags.forc else np.matmul
            product = multiply(values.T, self.features.T).T
        if not self.intercept:
            return product
        whole = np.empty_like(product, shape=(len(product) + 1, *product.shape[1:]))
        whole[0], whole[1:] = np.dot(self.ones, values), product
        return whole
