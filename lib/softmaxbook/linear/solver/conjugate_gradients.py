"""Newton's step, from products with the Hessian."""

import numpy as np

from softmaxbook.linear.design import centred
from softmaxbook.linear.expansion import Expansion
from softmaxbook.linear.solver.preconditioners import Preconditioner
from softmaxbook.linear.solver.steps import Step

LAST_STEP = 30  # How many times a negligible decrement the last step's may be.
QUICK = 0.1  # The factor by which a product must shrink the squared residual to earn another.


def conjugate_gradients(
    point: Expansion,
    inverse: Preconditioner,
    negligible: float,
    limit: int,
    forcing: float,
    useful: float,
) -> Step:
    """Solve ``H @ step = -gradient`` until the residual has shrunk by the factor `forcing`.

    A product costs less than a new step, so it goes on towards the factor `useful` for as long as
    that is quick. A step that may end the fit must leave a `negligible` decrement even in the
    worst case.
    """
    residual = centred(-point.gradient).astype(inverse.dtype)
    step = np.zeros_like(residual)
    direction = inverse(residual)
    size = first = float(np.vdot(residual, direction))
    decrement, products, solved = 0.0, 0, size == 0
    while not solved and products < limit:
        product, products = point.hessian_product(direction), products + 1
        curvature = float(np.vdot(direction, product))
        if not curvature > 0:
            if products == 1:
                step, decrement = direction, size
            break
        length = size / curvature
        step += length * direction
        product *= length
        residual -= product
        decrement += length * size
        scaled = inverse(residual)
        size, previous = float(np.vdot(residual, scaled)), size
        solved = size <= forcing**2 * first
        if decrement <= LAST_STEP * negligible:
            solved = solved and inverse.worst_case(residual, size) <= negligible
        elif useful**2 * first < size < QUICK * previous and products < limit:
            solved = False
        if not size > 0:  # Rounding has swamped the preconditioner, or nothing is left to solve.
            break
        direction *= size / previous
        direction += scaled
    error = abs(size / first) ** 0.5 if first else 0.0
    remainder = abs(decrement) / LAST_STEP if products else abs(decrement)
    step = centred(step.astype(point.theta.dtype, copy=False))
    return Step(step, decrement, remainder, error, solved, products)
