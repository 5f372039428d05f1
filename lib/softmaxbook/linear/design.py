"""The design matrix: the features, behind a column of ones that is never stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike
from scipy import sparse

from softmaxbook._threads import equal_runs
from softmaxbook.linear.deferred import DOUBLE, FEW_ENTRIES, Deferred, gather, stored
from softmaxbook.linear.gram import TILE, add_products, mirror, product
from softmaxbook.linear.validation import Array, Matrix, measured_features

CHUNK_ENTRIES = 100_000
ROOM = 1.5  # A fit may take 2.5 times the size of X, of which its passes over X take up to 1.
FEW_CLASSES = 16  # Along rows this short, NumPy broadcasts more slowly than BLAS multiplies.


def scale_rows(weight: Array, values: Array) -> Array:
    """Multiply each row of a vector or matrix by its weight."""
    return (weight * values.T).T


def take_rows(X: Matrix, rows: slice | Array) -> Matrix:
    """Return ``X[rows]``, by a quicker way where there is one."""
    if isinstance(X, np.ndarray):
        return X[rows] if isinstance(rows, slice) else gather(X, rows)
    if isinstance(X, Deferred) or not isinstance(rows, slice) or rows.step not in (None, 1):
        return X[rows]
    start, stop, _ = rows.indices(X.shape[0])
    ends = X.indptr[start : stop + 1]
    entries = slice(ends[0], ends[-1])
    parts = X.data[entries], X.indices[entries], ends - ends[0]
    return sparse.csr_array(parts, (stop - start, X.shape[1]))


def take_columns(X: Matrix, columns: slice | Array) -> Matrix:
    return X.columns(columns) if isinstance(X, Deferred) else X[:, columns]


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
    """Acts as the matrix ``[1, features]``, or as `features` alone if there is no intercept.

    A product computes `Deferred` features whole, so a fit multiplies by blocks or `parts`.
    """

    reach = np.inf  # No row of features is longer. Pickles from 0.1.0 lack their own.
    is_copy = False  # Whether the caller's features had to be gathered from a frame's columns.

    def __init__(self, features: Matrix, intercept: int, reach: float = np.inf) -> None:
        m, n = features.shape
        self.features, self.intercept, self.reach = features, int(intercept), reach
        self.is_sparse = not isinstance(features, np.ndarray | Deferred)
        self.shape = (m, n + self.intercept)
        self.entries = features.size + m * self.intercept  # Those not known to be zero.

    @classmethod
    def checked(cls, X: Matrix, intercept: int) -> "Design":
        """Return the design for what a caller passed, or raise an error that names its fault."""
        features, reach = measured_features(X)
        design = cls(features, intercept, reach)
        if isinstance(X, pd.DataFrame) and not design.is_sparse and design.entries > FEW_ENTRIES:
            design.is_copy = not np.may_share_memory(stored(features), X.iloc[:, 0].to_numpy())
        return design

    def __getitem__(self, rows: slice | Array) -> "Design":
        return Design(take_rows(self.features, rows), self.intercept, self.reach)

    def lazily(self, rows: Array) -> "Design":
        """Return ``self[rows]``, without copying a large dense matrix."""
        X = self.features
        if self.is_sparse:
            return self[rows]
        if self.is_deferred and X.rows is not None:
            rows = X.rows[rows]
        return Design(Deferred.of(X, rows=rows), self.intercept, self.reach)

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
    def is_deferred(self) -> bool:
        return isinstance(self.features, Deferred)

    @property
    def precision(self) -> np.dtype:
        """The float type to whose last digit the features are known."""
        return self.features.precision if self.is_deferred else self.dtype

    @property
    def itemsize(self) -> int:
        """The bytes in which the caller stores each feature."""
        return stored(self.features).dtype.itemsize

    @property
    def room(self) -> float:
        """The bytes that a fit can spare for square matrices. Integers count as float64."""
        return (ROOM - self.is_copy) * self.features.size * self.precision.itemsize + 2**20

    @property
    def is_thin(self) -> bool:
        """Whether so many entries are zero that a sparse matrix product beats a dense one."""
        return self.is_sparse and self.shape[0] * self.shape[1] > 25 * self.entries + CHUNK_ENTRIES

    def astype(self, dtype: DTypeLike) -> "Design":
        if self.dtype == dtype and not self.is_deferred:
            return self
        return self.with_values(np.asarray(self.values, dtype))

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
        return sparse.hstack([ones, sparse.csr_array(self.astype(DOUBLE).features)], format="csr")

    def runs(self, dense: bool = False) -> list[slice]:
        """Cut the rows into runs so short that a copy of one does not matter, even a `dense` one."""
        m, n = self.shape
        return equal_runs(m, (m * n if dense else self.entries) / FEW_ENTRIES, 1)

    def parts(self, dense: bool = False) -> Iterator[tuple[slice, "Design"]]:
        """Yield each of the `runs`, and its part of the matrix in float64."""
        for rows in (runs := self.runs(dense)):
            yield rows, (self[rows] if runs[1:] else self).astype(DOUBLE)

    def chunks(self, size: int, chosen: Array | None = None) -> Iterator[tuple[slice, Array]]:
        """Yield `size` at a time of all or the chosen rows: their places among those, and features."""
        for start in range(0, self.shape[0] if chosen is None else len(chosen), size):
            rows = slice(start, start + size)
            features = take_rows(self.features, rows if chosen is None else chosen[rows])
            yield rows, features.toarray() if self.is_sparse else np.asarray(features)

    def with_ones(self, features: Array) -> Array:
        """Return some rows of features behind their ones, stored column by column."""
        whole = np.ones((len(features), self.shape[1]), order="F")
        whole[:, self.intercept :] = features
        return whole

    def gram(self, weight: Array) -> Array:
        """Return ``X.T @ diag(weight) @ X``, for weights of one sign."""
        return self.add_gram(np.zeros((self.shape[1],) * 2, weight.dtype), weight, whole=True)

    def add_gram(
        self,
        total: Array,
        weight: Array,
        chosen: Array | None = None,
        threads: int = 1,
        whole: bool = False,
    ) -> Array:
        """Add the `gram` of all or the chosen rows to `total`: its lower triangle, or the `whole`."""
        if self.is_sparse and chosen is not None:
            return self[chosen].add_gram(total, weight, None, threads, whole)
        if self.is_thin:
            matrix = self.sparse()
            total += (matrix.T @ (sparse.diags_array(weight) @ matrix)).toarray()
            return total
        first, roots, mass = self.intercept, np.sqrt(np.abs(weight)), weight.sum()
        slopes, sums = total[first:, first:], 0.0
        for rows, features in self.chunks(max(CHUNK_ENTRIES // len(total), TILE), chosen):
            scaled = np.multiply(features, roots[rows, None], dtype=roots.dtype)
            add_products(slopes, scaled, mass < 0, threads)
            sums += np.dot(roots[rows], scaled)
        if first:
            total[0, 0] += mass
            total[0, 1:] = total[1:, 0] = total[1:, 0] + (-sums if mass < 0 else sums)
        if whole:
            mirror(slopes)
        return total


@dataclass
class Transpose:
    """The transpose of a `Design`, to multiply by."""

    features: Matrix
    intercept: int
    ones: Array

    def __matmul__(self, values: Array) -> Array:
        if isinstance(self.features, np.ndarray):
            slopes = product(values.T, self.features.T).T
        else:
            slopes = self.features @ values
        if not self.intercept:
            return slopes
        whole = np.empty_like(slopes, shape=(len(slopes) + 1, *slopes.shape[1:]))
        whole[0], whole[1:] = np.dot(self.ones, values), slopes
        return whole
