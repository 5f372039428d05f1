"""Choosing the cheapest way of finding steps that will do."""

import numpy as np

from softmaxbook.linear.deferred import DOUBLE, SINGLE
from softmaxbook.linear.expansion import Expansion
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.solver.conjugate_gradients import conjugate_gradients
from softmaxbook.linear.solver.costs import product_cost
from softmaxbook.linear.solver.ladder import Rung, ladder
from softmaxbook.linear.solver.opening import Opening
from softmaxbook.linear.solver.preconditioners import (
    Diagonal,
    Exact,
    Preconditioner,
)
from softmaxbook.linear.solver.secants import Secants
from softmaxbook.linear.solver.steps import Step
from softmaxbook.linear.solver.wild import is_short, may_hide_more
from softmaxbook.linear.validation import Array

MOST_PRODUCTS = 500  # For one step.
FAST = 0.03  # The factor by which a decrement must fall to spare a step its products.
VERY_FAST = 0.003  # The factor by which it must fall for the opening to settle every parameter.
SHARPENING = 800  # Microseconds that are always worth spending on more digits.


class Stepper:
    """Gives Newton steps, weighing the products that they take against better preconditioners.

    Its `opening`, if it is given one, comes first. Then it rebuilds its preconditioner once the
    products since the last have cost as much, and moves to a dearer kind once a single step has
    cost half as much as that kind would, or a long fit as much. A preconditioner close to the
    Hessian gives the step by itself, for as long as that converges fast.

    A `corrected` problem adds a term to the objective, whose curvature only its products know.
    """

    def __init__(self, objective: Objective, corrected: bool = False) -> None:
        self.unit = product_cost(objective)
        self.ladder = [Rung.of(Exact, objective)] if corrected else ladder(objective)
        self.inverse: Preconditioner | None = None
        self.secants = Secants()
        self.built_at: Array | None = None
        self.wary = False  # Whether a step that promised little has moved some score far.
        self.corrected, self.total_weight = corrected, objective.weight.sum()
        # Whether preconditioners, and so products with the Hessian, may be in float32.
        self.single_products = objective.decay.max() < 1e10 and 1e-20 < self.total_weight < 1e20
        self.products = 0  # Since the preconditioner was built.
        self.spent = 0.0  # On everything, in products.
        self.drift = 0.0  # How far the point has moved since then, roughly.
        self.forcing, self.sharp = 1.0, False
        self.direct = False  # Whether the preconditioner alone gave the last step.
        self.untried = False  # Whether it has escalated since the last step.
        self.opening: Opening | None = None  # It gives the steps, for as long as it can.

    def __call__(self, point: Expansion, previous: float, negligible: float) -> Step:
        """Return the step from a point, given the decrement of the step before."""
        self.untried = False
        if self.opening:
            if step := self.opening(point, previous, negligible):
                self.inverse = self.opening.inverse
                self.direct = self.inverse.close
                return step
            if self.opening.blocks and self.ladder[0].kind is Diagonal and self.ladder[1:]:
                del self.ladder[0]
            self.close_opening()
        kind, cost, _ = self.ladder[0]
        distance = point.distance(previous)
        self.spent, self.drift, progress = self.spent + 2, self.drift + distance, distance**2
        # An exact factor that is as cheap as a product is worth renewing until the end is near.
        if self.direct and self.inverse and not (kind is Exact and cost < 3 and progress > 1e-3):
            step = self.secants.step(point, self.inverse, previous, negligible)
            if step.decrement < FAST * previous:
                return step
        stale = (self.products + 2) * min(self.drift / 0.5, 1) >= cost * 1.5
        if self.inverse is None or stale or (self.direct and cost < 8):
            self.single_products &= 1e-10 < abs(point.value) / self.total_weight < 1e10
            self.inverse = None  # Free the old one first.
            self.inverse = kind(point, SINGLE if self.single_products else DOUBLE)
            self.products, self.drift, self.spent = 0, 0.0, self.spent + cost
            self.secants, self.built_at = Secants(), point.theta
            if kind is Exact and not self.corrected:
                self.direct = True
                return self.secants.step(point, self.inverse, previous, negligible)
        limit = int(min(max(self.dearer_cost() * 0.5, 4), MOST_PRODUCTS))
        forcing = min(self.forcing, 0.25 if progress > 0.03 else 0.12)
        step = conjugate_gradients(
            point, self.inverse, negligible, limit, forcing, progress**0.75 / 3
        )
        self.products += step.products
        self.spent += step.products
        self.direct = (
            self.inverse.close
            and not self.corrected
            and step.error**2 < FAST
            and step.products == 1
        )
        self.secants = Secants(point)
        if not step.solved or self.spent > max(self.dearer_cost(), MOST_PRODUCTS):
            self.untried = self.escalate()
        return step

    def can_vouch(self, point: Expansion, step: Step, negligible: float) -> bool:
        """Say whether no wild row is hiding how far there is to go. If one may be, prepare to see."""
        # Newton's step moves a wild row's score by 1, or by less if its Hessian is an older one.
        if not is_short(point, step.direction, 0.3 if step.products else 0.1):
            self.wary = True
            return False
        # An older preconditioner may remember curvature that such a row has since lost.
        trusted = self.built_at is point.theta or isinstance(self.inverse, Diagonal)
        if trusted or not (self.wary or may_hide_more(point, 10 * max(step.decrement, negligible))):
            return True
        self.forget()
        return False

    def forget(self) -> None:
        """Let the next step build a new preconditioner."""
        self.close_opening()
        self.inverse = None

    def close_opening(self) -> bool:
        """Go over to Newton's steps. Return whether that is a change."""
        if was_open := self.opening is not None:
            self.opening, self.inverse, self.direct = None, None, False
        return was_open

    def dearer_cost(self) -> float:
        return min((rung.threshold for rung in self.ladder[1:]), default=np.inf)

    def escalate(self) -> bool:
        """Move to a more accurate way of finding steps. Return whether there was one."""
        self.inverse = None
        if self.close_opening():
            return True
        if len(self.ladder) > 1:
            del self.ladder[0]
            return True
        was_single, self.single_products = self.single_products, False
        return was_single and self.ladder[0].kind is not Exact

    def can_sharpen(self, patience: float = 1) -> bool:
        """Say whether the problem is so small that more digits take no noticeable time."""
        last = self.ladder[-1]
        return last.kind is Exact and (last.threshold + 10) * self.unit < patience * SHARPENING

    def sharpen(self) -> None:
        """From now on, give steps that are right in every coordinate."""
        self.forcing, self.sharp = 0.01, True
        if self.opening and self.direct:
            self.opening.slowest = VERY_FAST
        else:
            self.close_opening()
        if (self.opening or not self.direct) and self.ladder[1:] and self.ladder[-1].kind is Exact:
            self.ladder = self.ladder[-1:]
            self.inverse = self.opening.inverse if self.opening else None
