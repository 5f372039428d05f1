"""Building SymPy trees exactly as given.

SymPy's constructors simplify, and some of what they do is wrong here: a `Sum`, or the condition of a
branch, lifts a `Piecewise` out of the sum that binds its index, and an empty range counts as a
negated one.
"""

from collections.abc import Iterable, Mapping

from sympy import (
    ITE,
    Add,
    And,
    Basic,
    Derivative,
    Expr,
    Function,
    Implies,
    Max,
    Min,
    Mul,
    Not,
    Or,
    Piecewise,
    Pow,
    Product,
    S,
    Sum,
    log,
)
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair

_CAN_STAY_UNEVALUATED = (Add, Mul, Pow, Function, Max, Min, Relational)


def build(kind: type[Basic], *args: Basic) -> Basic:
    """The node of this kind with exactly these arguments."""
    if kind in (Sum, Product):
        node = Basic.__new__(kind, *args)
        node.is_commutative = True
        return node
    if kind in (Derivative, Piecewise, ExprCondPair, Not, Implies, ITE):
        return Basic.__new__(kind, *args)
    if kind in (And, Or):
        node = Basic.__new__(kind, *args)
        node._argset = frozenset(args)
        return node
    if issubclass(kind, _CAN_STAY_UNEVALUATED):
        return kind(*args, evaluate=False)
    return kind(*args)


def negative(operand: Expr) -> Expr:
    """-`operand`."""
    return -operand if operand.is_Number else build(Mul, S.NegativeOne, operand)


def quotient(top: Expr, bottom: Expr) -> Expr:
    """`top` / `bottom`."""
    return build(Mul, top, build(Pow, bottom, S.NegativeOne))


def logarithm(operand: Expr, base: Expr | None = None) -> Expr:
    """The logarithm, natural unless a `base` is given."""
    return build(log, operand) if base is None else quotient(build(log, operand), build(log, base))


def piecewise(*branches: Iterable[Basic]) -> Expr:
    """The `Piecewise` of these pairs of a value and its condition."""
    return build(Piecewise, *(build(ExprCondPair, *branch) for branch in branches))


def indicator(condition: Basic) -> Expr:
    """1 where `condition` holds, and otherwise 0."""
    return piecewise((S.One, condition), (S.Zero, S.true))


def replace(tree: Basic, replacements: Mapping[Basic, Basic]) -> Basic:
    """Like `xreplace`, but nothing is evaluated."""
    if tree in replacements:
        return replacements[tree]
    args = [replace(arg, replacements) for arg in tree.args]
    if all(new is old for new, old in zip(args, tree.args, strict=True)):
        return tree
    return build(type(tree), *args)
