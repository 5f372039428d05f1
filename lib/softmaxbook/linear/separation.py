"""Deciding whether the likelihood has a maximum (Albert and Anderson, 1984).

It has none exactly when the classes are separated: some change of the parameters raises one
margin and lowers none, a margin being an example's own score less that of another class.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import NoReturn

import numpy as np
from scipy.linalg import lapack

from softmaxbook.linear.collinearity import dependent_columns
from softmaxbook.linear.columns import Names, list_columns
from softmaxbook.linear.coordinates import column_range
from softmaxbook.linear.deferred import DOUBLE
from softmaxbook.linear.design import Design, take_columns
from softmaxbook.linear.expansion import BlockedObjective, Expansion
from softmaxbook.linear.factor import ROUGH_CONDITION, column_lengths, free_entries, hessian_factor
from softmaxbook.linear.margins import margins, scores, separating_direction
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.sampling import thinning
from softmaxbook.linear.solver.iteration import Iterate
from softmaxbook.linear.solver.ladder import can_factor
from softmaxbook.linear.solver.steps import ROUNDING
from softmaxbook.linear.solver.wild import is_short
from softmaxbook.linear.validation import Array

__all__ = ["SeparationError"]

# Newton steps to wait for a verdict: more with many parameters, whose linear programme is slow.
PATIENCE, LONG_PATIENCE = 40, 150
FEW_PARAMETERS = 100
WIDE_MARGIN = 16  # Odds of ten million to one.
SHORT = 0.25  # A change in the scores that moves no margin by nearly 1.


class SeparationError(ValueError):
    """The classes are separated, so an unpenalised fit has no maximum-likelihood estimate.

    Examples
    --------
    >>> from softmaxbook.linear import LogisticRegression
    >>> try:
    ...     LogisticRegression(weight_decay=0).fit([[1], [2], [3], [4]], [0, 0, 1, 1])
    ... except SeparationError as error:
    ...     print(str(error).partition(",")[0])
    Column 0 separates the classes
    """


def watched(steps: Iterator[Iterate], objective: Objective, names: Names) -> Iterator[Iterate]:
    """Pass on a solver's iterates, and raise `SeparationError` once they can tell.

    An iterate near a maximum proves that there is one, so data that overlap cost next to nothing.
    """
    in_doubt = True
    # Every example is on its own side once the whole loss is less than one coin toss costs.
    coin_toss = np.log(2) * objective.weight.min()
    patience = PATIENCE if prod(objective.shape) <= FEW_PARAMETERS else LONG_PATIENCE
    for count, iterate in enumerate(steps):
        ripe = iterate.converged or 0 < iterate.point.value < coin_toss or count == patience
        if in_doubt and (ripe or runs_away(iterate)):
            require_overlap(iterate, names)
            in_doubt = False
        yield iterate
    if in_doubt:
        require_overlap(iterate, names)


def runs_away(iterate: Iterate) -> bool:
    """Say whether the scores still move although the objective no longer does."""
    point, step = iterate.point, iterate.step
    flat = not step.decrement > ROUNDING * abs(point.value)
    return flat and not is_short(point, step.direction, SHORT)


def require_overlap(iterate: Iterate, names: Names) -> None:
    """Raise `SeparationError` if the likelihood has no maximum, trying the cheap tests first."""
    iterate.release()
    point = iterate.point
    if point.theta.dtype != DOUBLE:
        point = point.source.expand(point.theta.astype(DOUBLE))
    objective, theta = point.source.objective, point.theta
    provable = can_factor(objective)
    if (provable and near_a_maximum(point)) or (classes := as_classes(objective)) is None:
        return
    X, labels = classes
    refuse_single_columns(objective, names)
    theta = theta if theta.ndim == 2 else np.c_[np.zeros(len(theta)), theta]
    every = np.arange(X.features.shape[1])
    # The linear programme is slow on many columns, so the fit itself is asked first.
    if theta.size > FEW_PARAMETERS:
        if len(suspects := free_columns(X, labels, theta)) < len(every):
            refuse_combinations(X, labels, theta, suspects, names)
            if iterate.converged and not provable:
                return
        if scores_separate(X, labels, theta):
            refuse(names, every, "together separate")
    refuse_combinations(X, labels, theta, every, names)


def free_columns(X: Design, labels: Array, theta: Array) -> Array:
    """Return the features whose coefficients can move without touching an example still in doubt.

    Once a fit has settled, a separating direction raises only margins that are already wide.
    """
    rows = np.flatnonzero(margins(X, labels, theta).max(axis=1) < WIDE_MARGIN)
    if len(rows) < X.shape[1]:
        return np.arange(X.features.shape[1])
    return np.flatnonzero(
        dependent_columns(X.lazily(rows), 0.0, np.finfo(float).eps)[X.intercept :]
    )


def refuse_combinations(
    X: Design, labels: Array, theta: Array, columns: Array, names: Names
) -> None:
    """Raise `SeparationError` if some of these columns together separate the classes."""
    if not len(columns):
        return
    if len(columns) < X.features.shape[1]:
        theta = np.concatenate([theta[: X.intercept], theta[X.intercept + columns]])
        X = Design(take_columns(X.features, columns), X.intercept)
    if (direction := separating_direction(X, labels, theta)) is not None:
        refuse(names, columns[direction[X.intercept :].any(axis=1)], "together separate")


def as_classes(objective: Objective) -> tuple[Design, Array] | None:
    """Return the classification that is separated exactly when the objective has no minimum."""
    if (classes := objective.family.as_classes(objective.y)) is None:
        return None
    rows, labels = classes
    return objective.X if len(rows) == len(objective.y) else objective.X.lazily(rows), labels


def refuse_single_columns(objective: Objective, names: Names) -> None:
    """Raise `SeparationError` if any column separates the classes by itself."""
    if (classes := as_classes(objective)) is not None:
        X, labels = classes
        if len(columns := np.flatnonzero(splits_a_class(X, labels))):
            refuse(names, columns, "each separate")


def scores_separate(X: Design, labels: Array, theta: Array) -> bool:
    """Say whether the scores at `theta` get every example right, or split off one class."""
    right = (margins(X, labels, theta) > 0).sum(axis=1) == theta.shape[1] - 1
    return bool(right.all() or splits_a_class(Design(scores(X, theta), X.intercept), labels).any())


def refuse(names: Names, columns: Array, verb: str) -> NoReturn:
    culprit = list_columns(names, columns) if len(columns) else "The intercept"
    raise SeparationError(
        f"{culprit} {verb if len(columns) > 1 else 'separates'} the classes, so the likelihood has"
        " no maximum. Set weight_decay > 0, or firth=True for two classes."
    )


def near_a_maximum(point: Expansion) -> bool:
    """Prove that a maximum exists, if the gradient at this point is small enough.

    A separating direction d raises each margin by some a >= 0. If r is that margin's weighted
    residual, the loss falls along d at the rate sum(r a), which is at least the length of the
    vector (r a). That length is at least ``|R @ d|``, where R is the Hessian's factor with every
    residual squared. So a gradient g with ``|inv(R.T) @ g| < 1`` rules d out. R may come from only
    some of the rows, which spares tall data. It must be far enough from singular that rounding
    cannot have hidden the slope.
    """
    objective = point.source.objective
    m, unit = len(objective.y), objective.weight.max()
    for stride in thinning(m, point.theta.size):
        local = point
        if stride > 1:
            sample = objective.batch(slice(0, None, stride))
            sample.weight = objective.weight[::stride]
            local = BlockedObjective(sample).expand(point.theta)
        squares = [curvature.squared(unit) for curvature in local.curvatures]
        factor = hessian_factor(replace(local, curvatures=squares), ROUGH_CONDITION)
        slope, singular = lapack.dtrtrs(factor, free_entries(point.gradient) / unit, trans=1)
        if not singular and np.linalg.norm(slope) < 0.5:
            factor /= column_lengths(factor)
            if lapack.dtrcon(factor)[0] > ROUNDING * np.sqrt(m * stride):
                return True
    return False


def splits_a_class(X: Design, labels: Array) -> Array:
    """Say for each column whether a threshold puts one class on one side, the rest on the other."""
    low, high = class_ranges(X, labels)
    found = np.zeros(low.shape[1], bool)
    if len(low) < 2:
        return found
    for bottom, top in [(low, high), (-high, -low)]:
        second, first = np.sort(top, axis=0)[-2:]
        others = np.asarray(np.where(top == first, second, first))
        above = bottom >= others if X.intercept else (bottom >= 0) & (others <= 0)
        found |= above.any(axis=0)
    return found & (high.max(axis=0) > low.min(axis=0))


def class_ranges(X: Design, labels: Array) -> tuple[Array, Array]:
    """Return the least and the greatest value of each column, with a row for each class present."""
    classes, labels = np.unique(labels, return_inverse=True)
    low = np.full((len(classes), X.features.shape[1]), np.inf)
    high = -low
    for rows, part in X.parts():
        for k in np.unique(labels[rows]):
            least, greatest = column_range(part.features[labels[rows] == k])
            low[k], high[k] = np.minimum(low[k], least), np.maximum(high[k], greatest)
    return low, high
