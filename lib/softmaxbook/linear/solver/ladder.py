"""The preconditioners that a problem can afford, from the cheapest to the most accurate."""

from typing import NamedTuple

from softmaxbook.linear.objective import Objective
from softmaxbook.linear.solver.costs import product_cost
from softmaxbook.linear.solver.preconditioners import (
    ClassBlocks,
    Diagonal,
    Exact,
    Preconditioner,
    WholeBlocks,
)

MOST_BYTES = 2**31  # For all the class blocks.
MOST_ORDER = 8192  # Of any one matrix.
CHEAP = 5  # In products. An exact factor at this cost is better than any other from the start.
RELUCTANCE = 30  # A kind that outgrows the data is a last resort, as if it cost so much more.


class Rung(NamedTuple):
    """A kind of preconditioner. Its cost, and the cost at which it is chosen, are in products."""

    kind: type[Preconditioner]
    cost: float
    threshold: float

    @classmethod
    def of(cls, kind: type[Preconditioner], objective: Objective) -> "Rung":
        cost = kind.cost(objective) / product_cost(objective)
        fits = kind.memory(objective) < objective.room
        return cls(kind, cost, cost if fits else cost * RELUCTANCE)


def can_factor(objective: Objective) -> bool:
    """Say whether the whole Hessian is small enough to form, if need be."""
    return Exact.memory(objective) < 8 * MOST_ORDER**2


def ladder(objective: Objective) -> list[Rung]:
    """Return the rungs in the order in which they are tried."""
    exact = [Rung.of(Exact, objective)] if can_factor(objective) else []
    if exact and exact[0].threshold < CHEAP:
        return exact
    kinds: list[type[Preconditioner]] = [Diagonal]
    if ClassBlocks.memory(objective) < MOST_BYTES and objective.X.shape[1] < MOST_ORDER:
        kinds.append(ClassBlocks)
        if 2 * ClassBlocks.sample_size(objective) < len(objective.y):
            kinds.append(WholeBlocks)
    return [Rung.of(kind, objective) for kind in kinds] + exact
