"""Approximations to the Hessian, from cheap and rough to dear and exact.

Each is built at a point and multiplies by its inverse. `cost` estimates the time to build it, in
microseconds, and `memory` its bytes.
"""

from abc import ABC, abstractmethod
from functools import reduce
from operator import iadd

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from softmaxbook._threads import equal_runs, map_threads
from softmaxbook.linear.curvature import FEW_COLUMNS, Curvature
from softmaxbook.linear.deferred import DOUBLE
from softmaxbook.linear.design import FEW_CLASSES, centred
from softmaxbook.linear.expansion import Block, Expansion
from softmaxbook.linear.factor import ROUGH_CONDITION, hessian_factor, solve
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.sampling import important_rows
from softmaxbook.linear.solver.costs import THREAD_MICROSECONDS, gram_cost, product_cost
from softmaxbook.linear.solver.wild import ordinary_curvature
from softmaxbook.linear.validation import Array


class Preconditioner(ABC):
    """An approximate inverse of the Hessian."""

    dtype: np.dtype  # The float type in which products with this Hessian can be trusted.
    close = False  # Whether it is near enough to the Hessian to stand in for it.
    scale: float | None = None  # If it is not, the factor that fits it to the first move it met.

    @abstractmethod
    def __init__(self, point: Expansion, dtype: np.dtype) -> None: ...

    @abstractmethod
    def __call__(self, residual: Array) -> Array:
        """Return the approximate inverse times a residual."""

    @abstractmethod
    def worst_case(self, residual: Array, estimate: float) -> float:
        """Return how large ``r @ inv(H) @ r`` may be, given its value under the approximation."""

    @staticmethod
    @abstractmethod
    def cost(objective: Objective) -> float: ...

    @staticmethod
    @abstractmethod
    def memory(objective: Objective) -> float: ...


class Diagonal(Preconditioner):
    """The Hessian's diagonal, as it would be if each class's features were centred.

    Given `rows`, it looks at about that many rows of a dense matrix for each class.
    """

    def __init__(self, point: Expansion, dtype: np.dtype, rows: int | None = None) -> None:
        source, self.first = point.source, point.source.objective.X.intercept
        X, K = source.objective.X, source.objective.width
        stride = X.shape[0] // (rows * K) | 1 if rows and not X.is_sparse else 1

        def moments(block: Block, curvature: Curvature) -> Array:
            X, weight = block.design(dtype), curvature.diagonal(dtype)
            if stride > 1:
                X, weight = X[::stride], weight[::stride] * stride
            X = X.astype(dtype)
            return np.array([X.T @ weight, X.squared().T @ weight])

        sums, squares = point.total(moments)
        decay = source.objective.decay.reshape(-1, 1).astype(dtype)
        limits = np.finfo(dtype)
        diagonal = squares * (1 + 16 * limits.eps) + (decay + limits.tiny)
        self.means = sums / diagonal[0] if self.first else np.zeros_like(sums)
        self.means[0] = 0
        diagonal -= self.means * sums
        self.inverse = 1 / diagonal
        # Correlated columns can leave a direction with no more curvature than the decay.
        total = diagonal @ np.ones((K, 1), dtype)
        self.least = np.maximum(decay, 1e-14 * total)
        self.least[: self.first] = diagonal[: self.first].min(initial=np.inf)
        self.dtype = dtype if np.max(total / self.least) < 1e9 else DOUBLE

    def __call__(self, residual: Array) -> Array:
        columns = residual.reshape(self.means.shape)
        result = self.about_means(columns)
        result *= self.inverse
        if 1 < result.shape[1] <= FEW_CLASSES:
            result[0] -= (self.means.T @ result).diagonal()
        else:
            result[0] -= np.einsum("jk,jk->k", self.means, result)
        return centred(result.reshape(residual.shape))

    def worst_case(self, residual: Array, estimate: float) -> float:
        columns = self.about_means(residual.reshape(self.means.shape))
        return float(np.vdot(columns, columns / self.least))

    def about_means(self, columns: Array) -> Array:
        """Return what a gradient would be with the features centred."""
        few = 1 < columns.shape[1] <= FEW_CLASSES
        shift = self.means @ np.diag(columns[0]) if few else self.means * columns[0]
        return np.subtract(columns, shift, out=shift)

    @staticmethod
    def cost(objective: Objective) -> float:
        return 2 * product_cost(objective)

    @staticmethod
    def memory(objective: Objective) -> float:
        return 0


class ClassBlocks(Preconditioner):
    """The Hessian's block for each class, from the rows that give that class most curvature."""

    def __init__(self, point: Expansion, dtype: np.dtype, rows: int | None = None) -> None:
        objective = point.source.objective
        n, size = len(point.theta), rows or self.sample_size(objective)
        weights = np.concatenate([curvature.diagonal(dtype).T for curvature in point.curvatures], 1)
        cholesky = get_lapack_funcs("potrf", dtype=dtype)
        limits, decay = np.finfo(dtype), objective.decay.ravel()
        ridge, threads = 16 * limits.eps, point.source.threads
        if objective.width == 1 and gram_cost(objective, size) < THREAD_MICROSECONDS:
            threads = 1
        # Threads share the classes, or else the rows, or else the tiles of the one block.
        has_room = threads * dtype.itemsize * n**2 < objective.room
        shares = threads if objective.width == 1 and has_room else 1

        def factorise(weight: Array) -> tuple[Array, bool]:
            rows, counts = important_rows(weight + limits.tiny, size)
            weight = weight[rows] * counts

            def gram(run: slice) -> Array:
                return objective.X.add_gram(
                    np.zeros((n, n), dtype), weight[run], rows[run], threads
                )

            block = reduce(iadd, map_threads(gram, equal_runs(len(rows), 1, shares), shares))
            diagonal = (block.diagonal() + decay) * (1 + ridge) + limits.tiny
            block.flat[:: n + 1] = diagonal
            factor, failed = cholesky(block.T, clean=False, overwrite_a=True)
            if failed:
                return np.diag(np.sqrt(diagonal, dtype=dtype)).T, False
            return factor, (factor.diagonal() ** 2 / diagonal).min() > 30 * ridge

        self.factors, resolved = zip(*map_threads(factorise, list(weights), threads), strict=True)
        self.solve = get_blas_funcs("trsv", dtype=dtype)
        self.resolved, self.dtype = all(resolved), dtype
        self.close = self.resolved and objective.width == 1 and size >= min(50 * n, len(weights.T))
        self.least_decay = decay[objective.X.intercept :].min()
        # A wild row that is torn between two classes fills both their blocks, yet resists no move
        # that they make together.
        self.ordinary = ordinary_curvature(point) if objective.width > 1 else np.inf

    def __call__(self, residual: Array) -> Array:
        rows = residual.reshape(len(residual), -1).T.copy()
        for factor, row in zip(self.factors, rows, strict=True):
            row[:] = self.solve(factor, self.solve(factor, row, trans=True))
        return centred(rows.T.reshape(residual.shape))

    def worst_case(self, residual: Array, estimate: float) -> float:
        ordinary = 10 * float(np.vdot(residual, residual / self.ordinary))
        if self.resolved:
            return max(ordinary, estimate * (10 if residual.ndim == 1 else 100))
        bound = np.vdot(residual, residual) / self.least_decay
        return max(ordinary, float(np.clip(bound, estimate, 1e10 * estimate)))

    @staticmethod
    def sample_size(objective: Objective) -> int:
        """Return a few rows for each feature, or more if they cost little beside one product."""
        m, n = objective.X.shape
        cheap = m * product_cost(objective) / (2 * objective.width * gram_cost(objective, m))
        return min(m, max(3 * n, 100, int(cheap)))

    @classmethod
    def cost(cls, objective: Objective, rows: int | None = None) -> float:
        (m, n), size = objective.X.shape, rows or cls.sample_size(objective)
        return objective.width * (70 + 3e-3 * m + 1.5 * gram_cost(objective, size) + 4e-6 * n**3)

    @staticmethod
    def memory(objective: Objective) -> float:
        return 4 * objective.width * objective.X.shape[1] ** 2


class WholeBlocks(ClassBlocks):
    """The blocks from every row. Under weak decay, a row that a sample would skip can matter."""

    @staticmethod
    def sample_size(objective: Objective) -> int:
        return len(objective.y)


class Exact(Preconditioner):
    """The whole Hessian."""

    close = True

    def __init__(self, point: Expansion, dtype: np.dtype) -> None:
        self.factor, self.dtype = hessian_factor(point, ROUGH_CONDITION), DOUBLE

    def __call__(self, residual: Array) -> Array:
        return solve(self.factor, residual)

    def worst_case(self, residual: Array, estimate: float) -> float:
        return estimate

    @staticmethod
    def cost(objective: Objective) -> float:
        (m, n), free = objective.X.shape, max(objective.width - 1, 1)
        forming = free * (free + 1) * 0.75 * gram_cost(objective, m)
        if free > 1 and n <= FEW_COLUMNS:
            forming = 30 + m * free * n * (2e-3 + 1e-5 * free * n)
        return 20 + forming + 7e-6 * (free * n) ** 3

    @staticmethod
    def memory(objective: Objective) -> float:
        return 8 * (max(objective.width - 1, 1) * objective.X.shape[1]) ** 2
