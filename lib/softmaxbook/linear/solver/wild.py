"""Guards against a wild row: one so far out that it holds nearly all of some curvature.

Newton's decrement is then tiny, however far the other rows are from their best fit.
"""

import numpy as np

from softmaxbook.linear.expansion import Block, Expansion
from softmaxbook.linear.validation import Array

SAMPLE_ROWS = 100
UNDERFLOW = 750  # exp(-750) is 0 in float64.


def is_short(point: Expansion, step: Array, most: float) -> bool:
    """Say whether a step changes no score that still matters by as much as `most`."""
    X = point.source.objective.X
    if np.abs(step[: X.intercept]).sum() + X.reach * np.linalg.norm(step[X.intercept :]) < most:
        return True

    def in_block(block: Block) -> bool:
        change = block.design(step.dtype) @ step
        if np.abs(change).max() < most:
            return True
        scores = block.design(point.theta.dtype) @ point.theta
        if scores.ndim == 2:
            best = np.arange(len(scores)), scores.argmax(axis=1)
            scores, change = scores - scores[best][:, None], change - change[best][:, None]
        # A score may move freely for as long as its probability still underflows.
        room = np.maximum(np.abs(scores) - UNDERFLOW, 0) / 2
        return bool((np.abs(change) < most + room).all())

    return all(point.source.map(in_block))


def ordinary_curvature(point: Expansion) -> Array:
    """Estimate the Hessian's diagonal, shaped like `theta`, as if no value were wild."""
    objective = point.source.objective
    sample = objective.X[:: max(1, len(objective.y) // SAMPLE_ROWS)]
    sizes = np.abs(sample.with_ones(next(sample.chunks(sample.shape[0]))[1]))
    often = np.sort(sizes, axis=0)[len(sizes) * 9 // 10 - 1]
    totals = sum(
        curvature.diagonal(point.theta.dtype).sum(axis=0) for curvature in point.curvatures
    )
    diagonal = np.outer(often**2, totals).reshape(point.theta.shape)
    return diagonal + objective.decay + np.finfo(float).tiny


def may_hide_more(point: Expansion, decrement: float) -> bool:
    """Say whether the gradient is too steep for this decrement, given only ordinary curvature."""
    squares, objective = point.gradient**2, point.source.objective
    if squares.sum() <= objective.decay[objective.X.intercept :].min() * decrement:
        return False
    return bool(np.sum(squares / ordinary_curvature(point)) > decrement)
