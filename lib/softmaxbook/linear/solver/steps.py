"""A step, and the search along it for a lower point."""

from dataclasses import dataclass

import numpy as np

from softmaxbook.linear.deferred import DOUBLE, SINGLE
from softmaxbook.linear.design import centred
from softmaxbook.linear.expansion import Expansion
from softmaxbook.linear.validation import Array

ROUNDING = 1e-14  # Of the objective, relative to its size.
LONGEST = 16  # In steps.


@dataclass(frozen=True)
class Step:
    """A direction, and the fall in the objective's linear part along it."""

    direction: Array
    decrement: float
    remainder: float  # The decrement that may be left after it. A negligible one ends the fit.
    error: float = 0.0  # The relative residual of Newton's equations.
    solved: bool = True
    products: int = 0
    loose: bool = False  # Whether it only resembles Newton's step.


def line_search(point: Expansion, step: Step, dtype: np.dtype) -> Expansion | None:
    """Return a lower point along the step, in this float type, or `None` if none can be found."""
    if not 0 < step.decrement < np.inf:
        return None
    size = abs(point.value)
    caution = min(0.25, 2 * step.decrement / size) if size else 0.0

    def move(length: float) -> tuple[Expansion, float]:
        theta = np.add(point.theta, length * step.direction, dtype=dtype)
        trial = point.source.expand(centred(theta) if dtype == DOUBLE else theta, caution)
        return trial, float(np.vdot(trial.gradient, step.direction)) / step.decrement

    # A loose step that promises far more than there is to gain is too long.
    length = min(1.0, 3 * size / step.decrement) if step.loose else 1.0
    rough = SINGLE in (dtype, point.theta.dtype)
    noise, tries = (3e-6, 4) if rough else (1e-7, 100)
    for _ in range(tries):
        trial, slope = move(length)
        fall, promised = point.value - trial.value, length * step.decrement
        # The slope still tells of progress when the fall is lost in the value's rounding.
        if fall >= 1e-4 * promised or (slope <= 0.5 and fall >= -noise * size):
            break
        length *= min(0.5, max(0.1, promised / (2 * (promised - fall))))
    else:
        return None
    # Where the loss decays exponentially, Newton's steps are too short. A far longer one could
    # land where every probability of some class underflows, and the Hessian is singular.
    steep = -0.7 if step.loose else -0.25
    while 1 <= length < LONGEST and slope < steep and step.decrement > ROUNDING * size:
        length *= 2
        further, slope = move(length)
        if not further.value < trial.value:
            break
        trial = further
    return trial
