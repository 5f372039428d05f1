"""Steps from a preconditioner alone, corrected as limited-memory BFGS does."""

from collections import deque

import numpy as np
from scipy.linalg import get_blas_funcs

from softmaxbook.linear.expansion import Expansion
from softmaxbook.linear.solver.preconditioners import Preconditioner
from softmaxbook.linear.solver.steps import Step
from softmaxbook.linear.validation import Array

MEMORY = 5
NEAR = 1000  # The end is in sight once a decrement is only this many times a negligible one.


class Secants:
    """The last few moves, with the change that each made in the gradient."""

    def __init__(self, point: Expansion | None = None) -> None:
        self.last = (point.theta, point.gradient) if point else None
        self.pairs: deque[tuple[Array, Array, float]] = deque(maxlen=MEMORY)

    def step(
        self, point: Expansion, inverse: Preconditioner, previous: float, negligible: float
    ) -> Step:
        """Take in the move to this point, and return the step from it."""
        self.remember(point, inverse)
        direction = self.solve(np.negative(point.gradient, dtype=inverse.dtype, order="C"), inverse)
        decrement = -float(np.vdot(direction, point.gradient))
        remainder = abs(decrement)
        if inverse.close and decrement > 0 and previous < np.inf:
            # Such a step shrinks the decrement about as much as the one before it did.
            remainder *= min(max(4 * decrement / previous, 0.01), 1.0)
        elif not inverse.close and decrement < NEAR * negligible:
            remainder = max(remainder, inverse.worst_case(point.gradient, decrement) / 5)
        return Step(direction, decrement, remainder, loose=not inverse.close)

    def remember(self, point: Expansion, inverse: Preconditioner) -> None:
        if self.last:
            move = (point.theta - self.last[0]).astype(inverse.dtype, copy=False)
            change = (point.gradient - self.last[1]).astype(inverse.dtype, copy=False)
            if (curvature := float(np.vdot(move, change))) > 0:
                self.pairs.append((move.ravel(), change.ravel(), curvature))
                if not inverse.close and inverse.scale is None:
                    inverse.scale = float(curvature / np.vdot(change, inverse(change)))
        self.last = point.theta, point.gradient

    def solve(self, rest: Array, inverse: Preconditioner) -> Array:
        """Return the corrected inverse times an array, which is overwritten."""
        if not self.pairs:
            return inverse(rest)
        add, shape, rest = get_blas_funcs("axpy", dtype=rest.dtype), rest.shape, rest.ravel()
        shares = []
        for move, change, curvature in reversed(self.pairs):
            shares.append(move.dot(rest) / curvature)
            rest = add(change, rest, a=-shares[-1])
        result = inverse(rest.reshape(shape)).ravel()
        if inverse.scale:
            result *= inverse.scale
        for move, change, curvature in self.pairs:
            result = add(move, result, a=shares.pop() - change.dot(result) / curvature)
        return result.reshape(shape)
