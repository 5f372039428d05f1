"""A claim in the one form that the prover and the counterexample search both read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sympy import Basic, Expr, Idx, IndexedBase, S, Symbol
from sympy.logic.boolalg import Boolean

Relation = Literal["==", "<=", "<", ">=", ">"]

MAX_NODES = 50_000
MAX_DEPTH = 120
INFINITIES = (S.Infinity, S.NegativeInfinity)


class UnsupportedError(ValueError):
    """The input is well formed, but beyond the checker."""


@dataclass(frozen=True)
class Hypothesis:
    """A relation that is assumed for every value of the indices in `every`."""

    relation: Boolean
    every: tuple[Idx, ...] = ()


@dataclass(frozen=True)
class Claim:
    """`lhs relation rhs`, for every size, index and value that meets the hypotheses.

    The trees are plain SymPy, may be unevaluated, and hold no float. Every free index is an `Idx`
    with a range. Every bound index is an integer `Dummy` of its own, which only one sum or product
    binds, and so is the variable of a `Limit` or `Subs` (a real `Dummy`). Symbols and arrays carry
    `real=True`. The indices in a hypothesis's `every` occur nowhere in `lhs` or `rhs`.
    """

    lhs: Expr
    relation: Relation
    rhs: Expr
    given: tuple[Hypothesis, ...] = ()

    @property
    def indices(self) -> list[Idx]:
        """The free indices that have one value throughout the claim."""
        found = [*free_indices(self.lhs), *free_indices(self.rhs)]
        found += [i for h in self.given for i in free_indices(h.relation) if i not in h.every]
        return list(dict.fromkeys(found))

    def where(self, conditions: Iterable[Boolean]) -> "Claim":
        """The claim at the points that meet `conditions`, for every value of any new index."""
        more = (
            Hypothesis(each, tuple(i for i in free_indices(each) if i not in self.indices))
            for each in conditions
        )
        return replace(self, given=(*self.given, *more))


def nodes(tree: Basic) -> Iterator[Basic]:
    """Every node, parents first. It stops at a tree too large or too deep to work on."""
    stack = [(tree, 0)]
    for _ in range(MAX_NODES):
        if not stack:
            return
        node, depth = stack.pop()
        if depth > MAX_DEPTH:
            raise UnsupportedError(f"the expression is nested more than {MAX_DEPTH} levels deep")
        yield node
        if not isinstance(node, (Idx, IndexedBase)):
            stack.extend((arg, depth + 1) for arg in reversed(node.args))
    raise UnsupportedError(f"the expression has more than {MAX_NODES:,} nodes")


def is_size(variable: Basic) -> bool:
    """Whether a variable is a positive integer symbol."""
    return isinstance(variable, Symbol) and bool(variable.is_integer and variable.is_positive)


def free_indices(tree: Basic) -> list[Idx]:
    """The free indices of a normal tree, each after those that its range depends on."""
    found: dict[Idx, None] = {}
    for node in nodes(tree):
        if isinstance(node, Idx) and node not in found:
            found.update(dict.fromkeys([*free_indices(node.args[1]), node]))
    return list(found)
