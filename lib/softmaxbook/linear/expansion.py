"""An objective near one point, computed in blocks of rows that fit the cache."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import starmap
from operator import iadd
from typing import TypeVar

import numpy as np

from softmaxbook._threads import equal_runs, map_threads
from softmaxbook.linear.curvature import Curvature
from softmaxbook.linear.deferred import DOUBLE, FEW_ENTRIES, SINGLE
from softmaxbook.linear.design import Design, scale_rows
from softmaxbook.linear.families import Family
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.validation import Array

Result = TypeVar("Result")

CACHED_ENTRIES = 4_000_000  # So many stay in the cache, and gain nothing from being cut up.
BLOCK_ENTRIES = 1_000_000
COPY_AFTER = 10  # With one score an example, a float32 copy takes this many passes to pay.


@dataclass
class Block:
    """Some consecutive rows of an objective."""

    X: Design
    y: Array
    weight: Array
    passes: int = 0

    @cached_property
    def single_responses(self) -> tuple[Array, Array]:
        y = self.y.astype(SINGLE) if self.y.dtype == DOUBLE else self.y
        return y, self.weight.astype(SINGLE)

    @cached_property
    def single_design(self) -> Design:
        return self.X.astype(SINGLE)

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.weight != 1).any())

    def design(self, dtype: np.dtype) -> Design:
        """Return X in this float type or better. Only a copy of half its size is kept."""
        X = self.X
        if dtype != SINGLE or (X.is_deferred and X.itemsize < 8):
            return X.astype(dtype)
        return self.single_design if X.is_deferred or self.passes >= COPY_AFTER else X

    def evaluate(
        self, family: Family, theta: Array, caution: float
    ) -> tuple[float, Array, Curvature]:
        """Return the summed loss, its gradient and its curvature, in the float type of `theta`."""
        single = theta.dtype == SINGLE
        self.passes += single
        X = self.design(theta.dtype)
        y, weight = self.single_responses if single else (self.y, self.weight)
        eta = (X @ theta).astype(theta.dtype, copy=False)
        loss, residual = family.loss_and_residual(eta, y)
        gradient = X.T @ (scale_rows(weight, residual) if self.is_weighted else residual)
        # `sum` adds pairwise, which keeps more of float32's digits than a dot product.
        total = float((weight * loss if self.is_weighted else loss).sum())
        if caution:
            residual *= 1 - caution
        return total, gradient, family.curvature(eta, y, residual, weight)

    def multiply(self, curvature: Curvature, direction: Array) -> Array:
        """Return ``X.T @ curvature @ X @ direction``, in the direction's float type or better."""
        self.passes += 1
        X = self.design(direction.dtype)
        return X.T @ curvature.times(X @ direction)


class BlockedObjective:
    """An objective cut into blocks of rows, which threads share."""

    def __init__(self, objective: Objective, threads: int = 1) -> None:
        self.objective, self.threads = objective, threads
        X, y, weight = objective.X, objective.y, objective.weight
        (m, n), K = X.shape, objective.width
        # Each block gives n by K partial sums, which must stay few beside its own entries.
        most = X.entries // (n * (16 if X.is_sparse else 64))
        entries = X.entries + 8 * m * K
        count = min(entries / BLOCK_ENTRIES, most) if entries > CACHED_ENTRIES else 1
        if X.is_deferred or (X.dtype == SINGLE and not X.is_sparse):
            # Each thread holds a float64 copy of its block. Together they take 2/3 of X at most.
            count = max(count, min(X.entries / FEW_ENTRIES, threads * 12 / X.itemsize))
        cuts = equal_runs(m, count, threads)
        self.blocks = [Block(X[cut] if cuts[1:] else X, y[cut], weight[cut]) for cut in cuts]
        if K > 1:
            self.expect_many_passes()

    def expect_many_passes(self) -> None:
        """Let the first pass in float32 make a float32 copy of X."""
        for block in self.blocks:
            block.passes = COPY_AFTER

    def map(self, work: Callable[[Block], Result]) -> list[Result]:
        return map_threads(work, self.blocks, self.threads)

    def expand(self, theta: Array, caution: float = 0.0) -> "Expansion":
        """Evaluate at `theta`, in its float type.

        A confidently wrong example has a slope but almost no curvature, and makes a Newton step
        overshoot. So the curvature is taken at probabilities moved towards the labels, by the
        fraction `caution` of the way. The value and the gradient are exact.
        """
        family, dtype = self.objective.family, theta.dtype
        gradient = self.objective.decay.astype(dtype) * theta
        value, curvatures = float((gradient * theta).sum()) / 2, []
        for loss, part, curvature in self.map(lambda block: block.evaluate(family, theta, caution)):
            value += loss
            gradient += part
            curvatures.append(curvature)
        return Expansion(self, theta, value, gradient, curvatures)


@dataclass
class Expansion:
    """The value, gradient and curvature of an objective at `theta`."""

    source: BlockedObjective
    theta: Array
    value: float
    gradient: Array
    curvatures: list[Curvature]

    @property
    def pieces(self) -> list[tuple[Block, Curvature]]:
        return list(zip(self.source.blocks, self.curvatures, strict=True))

    def distance(self, decrement: float) -> float:
        """Return roughly how far a step with this decrement moves, from 0 to 1."""
        return min(decrement / abs(self.value), 1.0) ** 0.5 if self.value else 0.0

    def total(self, term: Callable[[Block, Curvature], Array]) -> Array:
        """Sum a new array over the blocks, with no more of them alive than two for each thread."""
        pieces, threads = self.pieces, self.source.threads
        shares = [pieces[first::threads] for first in range(min(threads, len(pieces)))]
        sums = map_threads(lambda share: reduce(iadd, starmap(term, share)), shares, threads)
        return reduce(iadd, sums)

    def hessian_product(self, direction: Array) -> Array:
        """Return the Hessian times a direction, computed in the direction's float type."""
        product = self.source.objective.decay.astype(direction.dtype) * direction
        product += self.total(lambda block, curvature: block.multiply(curvature, direction))
        return product
