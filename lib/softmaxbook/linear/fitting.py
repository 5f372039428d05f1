"""One routine that fits every family."""

import warnings
from collections import deque
from collections.abc import Iterator
from math import prod

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from tqdm import tqdm

from softmaxbook.linear.blas import serial_blas
from softmaxbook.linear.collinearity import require_independent
from softmaxbook.linear.columns import Names, column_names
from softmaxbook.linear.coordinates import Coordinates
from softmaxbook.linear.design import Design
from softmaxbook.linear.expansion import BlockedObjective
from softmaxbook.linear.families import Family
from softmaxbook.linear.firth import FirthObjective
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.rowspace import RowSpace, is_wide
from softmaxbook.linear.separation import refuse_single_columns, watched
from softmaxbook.linear.solver.costs import threads_for
from softmaxbook.linear.solver.iteration import Iterate, iterates
from softmaxbook.linear.solver.preconditioners import Exact
from softmaxbook.linear.validation import Array, Matrix

__all__ = ["fit_glm"]

MANY_PARAMETERS = 2000
THOROUGH_MICROSECONDS = 100_000


def fit_glm(
    family: Family,
    X: Matrix,
    y: ArrayLike,
    weight_decay: float = 0.0,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
) -> Array:
    """Fit a generalised linear model: return the parameters that minimise its `Objective`.

    Parameters
    ----------
    family, X, y, weight_decay, fit_intercept, sample_weight
        As for `Objective`.

    Returns
    -------
    theta : ndarray
        The intercept, if there is one, then a row for each feature. For `Categorical` there is
        a column for each class, and each row sums to zero.

    Raises
    ------
    SeparationError
        If `weight_decay` is 0 and the likelihood has no maximum.
    ValueError
        If `weight_decay` is 0 and columns are collinear, or `Objective` refuses the input.

    Examples
    --------
    >>> from softmaxbook.linear import Gaussian, Poisson
    >>> X, y = [[0], [0], [1], [1]], [1, 3, 5, 7]
    >>> fit_glm(Gaussian(), X, y)
    array([2., 4.])
    >>> np.exp(fit_glm(Poisson(), X, y))
    array([2., 3.])
    """
    design = Design.checked(X, fit_intercept)
    objective = Objective(family, design, y, weight_decay, sample_weight=sample_weight)
    return minimise(objective, column_names(X))[0]


@np.errstate(all="ignore")
def minimise(
    objective: Objective, names: Names, firth: bool = False, verbose: bool = False
) -> tuple[Array, int]:
    """Return the minimiser, and the number of steps that it took."""
    with serial_blas() as threads:
        if objective.decay.any() and is_wide(objective):
            square = RowSpace.of(objective.counted(), threads)
            theta, steps = solve(square.objective, names, firth, verbose, threads)
            return square.restore(theta), steps
        return solve(objective, names, firth, verbose, threads)


def solve(
    objective: Objective, names: Names, firth: bool, verbose: bool, threads: int
) -> tuple[Array, int]:
    """Run the solver in safe coordinates, making sure that there is a minimum to find."""
    rounding = float(np.finfo(objective.X.precision).eps)
    unpenalised = not objective.decay.any()
    may_separate = unpenalised and not firth
    objective = objective.counted()
    coordinates = Coordinates.suited_to(objective)
    objective = coordinates.apply(objective)
    if may_separate and prod(objective.shape) > MANY_PARAMETERS:
        refuse_single_columns(objective, names)  # A rare word, say: the usual fault at this size.
    if unpenalised:
        require_independent(objective.X, coordinates, rounding, names)
    # An unpenalised fit is read coefficient by coefficient, and with uneven columns the objective
    # can settle long before the coefficients do.
    thorough = unpenalised or (coordinates.uneven and Exact.cost(objective) < THOROUGH_MICROSECONDS)
    problem = (FirthObjective if firth else BlockedObjective)(
        objective, threads_for(objective, threads)
    )
    steps = iterates(
        problem, thorough, corrected=firth, even=not (coordinates.uneven or coordinates.wild)
    )
    steps = watched(steps, objective, names) if may_separate else steps
    count, last = deque(enumerate(shown(steps) if verbose else steps, start=1), maxlen=1).pop()
    if not last.converged:
        warnings.warn(
            f"The fit stopped after {count} steps with some coefficients not settled, its last step"
            f" promising to lower the objective by {abs(last.step.decrement) / 2:.0e}. Look for a"
            " wild value in X, or raise weight_decay if the classes are all but separated.",
            ConvergenceWarning,
            stacklevel=2,
        )
    return coordinates.restore(last.theta), count


def shown(steps: Iterator[Iterate]) -> Iterator[Iterate]:
    """Pass the iterates on, with a line of progress."""
    with tqdm(desc="Newton", unit=" steps") as progress:
        for iterate in steps:
            to_go = f"{iterate.step.decrement / 2:.1e}"
            progress.set_postfix(objective=f"{iterate.point.value:.8g}", to_go=to_go, refresh=False)
            progress.update()
            yield iterate
