"""The first point: the model with an intercept alone or, for tall data, a fit to a sample of rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from softmaxbook.linear.expansion import BlockedObjective, Expansion
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.sampling import important_rows
from softmaxbook.linear.solver.costs import product_cost
from softmaxbook.linear.validation import Array

# With passes shorter than this, a fit to the sample costs more than it saves.
TALL_MICROSECONDS = 400


@dataclass(frozen=True)
class Start:
    point: Expansion
    fall: float = 0.0  # How far it lies below the intercept-only model.
    sample: Objective | None = None  # The rows that it was fitted to, weighted to stand for all.


def start(
    problem: BlockedObjective,
    dtype: np.dtype,
    fit: Callable[[Objective], tuple[Array, float]] | None,
) -> Start:
    """Return the first point. `fit` gives rough parameters for a sample, and their objective."""
    objective = problem.objective
    family, m = objective.family, len(objective.y)
    theta = np.zeros(objective.shape, dtype)
    theta[: objective.X.intercept] = family.constant_fit(objective.y, objective.weight)
    size = sample_size(m, theta.size)
    if fit and m >= 5 * size and product_cost(objective) > TALL_MICROSECONDS:
        rows, counts = important_rows(family.importance(objective.y, objective.weight), size)
        sample = objective.batch(rows)
        # More decay keeps features that are rare in the sample from being fitted to its noise.
        sample.weight, sample.decay = objective.weight[rows] * counts, objective.decay * (m / size)
        rough, value = fit(sample)
        scores = np.full((len(rows), *family.shape), theta[0])
        constant = float(sample.weight @ family.loss_and_residual(scores, sample.y)[0])
        if np.isfinite(rough).all():
            point = problem.expand(rough.astype(dtype), 0.01)
            if point.value < constant + 0.05 * abs(constant):
                sample.decay = objective.decay
                return Start(point, max(constant - value, 0.0), sample)
    problem.expect_many_passes()
    return Start(problem.expand(theta, 0.25))


def sample_size(m: int, parameters: int) -> int:
    """Return how many of m rows to fit first."""
    # Both the sample's fit and its Hessian improve with its size. At this one, two passes over all
    # the rows end an easy fit, however many they are.
    ample = 800 * parameters
    return max(max(ample, m // 50) if m >= 10 * ample else m // 20, 40 * parameters, 2000)
