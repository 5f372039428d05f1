"""Quasi-Newton steps, at one pass over the data each. On easy data they are the whole fit."""

from softmaxbook.linear.deferred import DOUBLE, SINGLE
from softmaxbook.linear.expansion import BlockedObjective, Expansion
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.solver.costs import product_cost, threads_for
from softmaxbook.linear.solver.preconditioners import (
    ClassBlocks,
    Diagonal,
    Exact,
    Preconditioner,
)
from softmaxbook.linear.solver.secants import Secants
from softmaxbook.linear.solver.steps import Step

DIAGONAL_ROWS = 1500  # For each class.
ROWS_PER_COLUMN = 40  # With fewer, a block's noise takes more steps than the block saves.
OWN_ROWS = 4  # For each column. A class with fewer has a block that changes too fast to help.
# Costs of the class blocks, in passes: so low that they are used at once, and too high to use.
CHEAP, DEAR = 2, 12
# Factors by which a step shrinks the decrement: too slow for the diagonal, and too slow to go on.
SLUGGISH, SLOW = 0.15, 0.4
STALE = 0.5  # The distance after which a preconditioner is worth renewing.


class Opening:
    """Gives steps from a sample's curvature and the secants, for as long as they converge fast."""

    def __init__(self, point: Expansion, sample: Objective | None) -> None:
        """Begin at a point, which may be a fit to a sample of the rows."""
        objective = point.source.objective
        m, n = objective.X.shape
        self.rows = min(m, max(ROWS_PER_COLUMN * n, ClassBlocks.sample_size(objective)))
        self.cost = ClassBlocks.cost(objective, self.rows) / product_cost(objective)
        if m < OWN_ROWS * n * objective.width:
            self.cost = DEAR
        self.blocks, self.slowest = self.cost < CHEAP, SLOW
        self.inverse: Preconditioner
        self.drift, self.age = 0.0, 0
        if sample and Exact.cost(sample) < CHEAP * product_cost(objective):
            local = BlockedObjective(sample, threads_for(sample, point.source.threads))
            self.inverse, self.blocks = Exact(local.expand(point.theta), DOUBLE), True
        else:
            self.renew(point)
        self.secants = Secants()
        self.decrements: list[float] = []

    def __call__(self, point: Expansion, previous: float, negligible: float) -> Step | None:
        """Return the step from a point, or `None` if Newton's would now be better."""
        recent = self.decrements[-3:]
        pace = (recent[2] / recent[0]) ** 0.5 if len(recent) == 3 else 0.0
        self.drift += point.distance(previous) if self.age else 0.0
        if not self.blocks and self.cost < DEAR and pace > SLUGGISH:
            self.blocks, self.decrements = True, []
            self.renew(point)
        elif pace > self.slowest:
            return None
        elif self.drift > STALE and self.age >= (self.cost if self.blocks else 2):
            self.renew(point)
        step = self.secants.step(point, self.inverse, previous, negligible)
        shrinking = step.decrement < previous or not self.decrements
        self.decrements.append(step.decrement)
        self.age += 1
        return step if step.decrement > 0 and shrinking else None

    def renew(self, point: Expansion) -> None:
        self.drift, self.age = 0.0, 0
        if self.blocks:
            self.inverse = ClassBlocks(point, SINGLE, self.rows)
        else:
            self.inverse = Diagonal(point, SINGLE, DIAGONAL_ROWS)
