"""The solver's loop, and its rules for stopping."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from softmaxbook.linear.deferred import DOUBLE, SINGLE
from softmaxbook.linear.design import centred
from softmaxbook.linear.expansion import BlockedObjective, Expansion
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.solver.costs import threads_for
from softmaxbook.linear.solver.opening import Opening
from softmaxbook.linear.solver.start import start
from softmaxbook.linear.solver.stepper import Stepper
from softmaxbook.linear.solver.steps import ROUNDING, Step, line_search
from softmaxbook.linear.validation import Array

MOST_STEPS = 1000
SINGLE_ROUNDING = 1e-5  # A decrement this small that does not shrink may be float32's rounding.
# A stall is a negligible decrement that has not shrunk. A few mean that only rounding is left.
AT_ROUNDING, MOST_STALLS = 3, 40
# Each bounds the last step, which is then taken: the error that remains is far smaller.
OBJECTIVE_TOLERANCE = 2e-7
PARAMETER_TOLERANCE = 2e-8


@dataclass(frozen=True)
class Iterate:
    """A point that the solver has reached, and the step from it."""

    point: Expansion
    step: Step
    converged: bool
    release: Callable[[], None]  # Frees the preconditioner, to make room for another Hessian.

    @property
    def theta(self) -> Array:
        """The best parameters so far."""
        theta = self.point.theta.astype(DOUBLE)
        return centred(theta + self.step.direction) if self.converged else theta


def iterates(
    problem: BlockedObjective, thorough: bool = False, corrected: bool = False, even: bool = False
) -> Iterator[Iterate]:
    """Yield each iterate, until one has converged or no more progress can be made.

    First the objective is settled. Then so is each parameter, if that is cheap or `thorough`.
    A `corrected` problem adds a term to the objective, whose curvature only its products know.
    If the rows and columns are `even` in size, points far from the end are evaluated in float32.
    """
    objective = problem.objective
    stepper = Stepper(objective, corrected)
    is_small = stepper.can_sharpen(2 if thorough else 1)
    single = even and stepper.single_products and not (corrected or is_small)
    fit = None if corrected else partial(rough_fit, threads=problem.threads, even=even)
    first = start(problem, SINGLE if single else DOUBLE, fit)
    point, fallen = first.point, first.fall
    if single and not 1e-20 < abs(point.value) < 1e20:
        point, single = problem.expand(point.theta.astype(DOUBLE), 0.25), False
    if single:
        stepper.opening = Opening(point, first.sample)
    floor = objective.family.loss_rounding(objective.y, objective.weight)
    previous, stalls = np.inf, 0
    for _ in range(MOST_STEPS):
        size, exact = abs(point.value), point.theta.dtype == DOUBLE
        noise = ROUNDING * size + floor
        # Under heavy decay the objective hardly falls, and the fall is what the parameters explain.
        negligible = max(OBJECTIVE_TOLERANCE * min(size, fallen), noise)
        step = stepper(point, previous, negligible)
        small = abs(step.decrement) <= negligible
        if small and not 0 < step.decrement < 0.9 * previous:
            stalls += AT_ROUNDING if abs(step.decrement) <= noise else 1
        converged = exact and step.solved and step.remainder <= negligible
        if converged and (stepper.sharp or thorough or stepper.can_sharpen()):
            trusted = stepper.sharp or stepper.direct
            converged = trusted and (stalls >= AT_ROUNDING or is_settled(point, step, previous))
            stepper.sharpen()
        converged = converged and stepper.can_vouch(point, step, negligible)
        yield Iterate(point, step, converged, stepper.forget)
        if converged or stalls > MOST_STALLS:
            return
        lost = 0.7 * previous < step.decrement < SINGLE_ROUNDING * size
        single = single and not (lost or stalls or stepper.sharp)
        rough = single and not may_be_last(step, previous, negligible)
        if (found := line_search(point, step, SINGLE if rough else DOUBLE)) is not None:
            point, previous, fallen = found, step.decrement, fallen + step.decrement / 2
        elif rough or not exact:
            point = problem.expand(point.theta.astype(DOUBLE), 0.25 * (previous == np.inf))
            single = False
            stepper.close_opening()
        elif small:
            stalls += AT_ROUNDING
        elif not (stepper.untried or stepper.escalate()):
            return


def may_be_last(step: Step, previous: float, negligible: float) -> bool:
    """Say whether the step after this one will end the fit, if progress keeps its pace."""
    pace = step.decrement / previous if previous < np.inf else 1e-5
    return step.remainder * min(pace, 1.0) <= 2 * negligible


def is_settled(point: Expansion, step: Step, previous: float) -> bool:
    """Say whether the error that this step leaves is small in every parameter."""
    left = min(1.0, max(step.error, 2 * (abs(step.decrement) / previous) ** 0.5, 1e-3))
    return bool((left * np.abs(step.direction) <= PARAMETER_TOLERANCE * np.abs(point.theta)).all())


def rough_fit(sample: Objective, threads: int, even: bool) -> tuple[Array, float]:
    """Fit a sample only as closely as it stands for all rows. Return the parameters and objective."""
    problem = BlockedObjective(sample, threads_for(sample, threads))
    for iterate in islice(iterates(problem, even=even), 10):
        point, step = iterate.point, iterate.step
        if step.decrement < 2 * point.theta.size / len(sample.y) * abs(point.value):
            break
    return point.theta + step.direction, point.value
