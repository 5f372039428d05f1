"""Plain SymPy as written nodes, so that one printer serves both."""

from functools import reduce

import sympy
from sympy import Basic, Expr, S
from sympy.core.symbol import Str

from softmaxbook.proof import written

_SAME_ARGUMENTS = {
    sympy.exp: written.Exp,
    sympy.log: written.Log,
    sympy.Abs: written.Absolute,
    sympy.factorial: written.Factorial,
    sympy.Max: written.Largest,
    sympy.Min: written.Least,
    sympy.KroneckerDelta: written.Delta,
}


def as_written(node: Basic) -> Basic:
    """Turn the outermost operation of `node` into a written one, if there is one for it."""
    if type(node) in _SAME_ARGUMENTS:
        return _SAME_ARGUMENTS[type(node)](*node.args)
    match node:
        case sympy.Number() if node.is_extended_negative:
            return written.Negative(-node)
        case sympy.Rational() if node.q != 1:
            return written.Over(S(node.p), S(node.q))
        case sympy.Add():
            return _terms(node)
        case sympy.Mul():
            return _factors(node)
        case sympy.Pow():
            return _factors(node) if _divides(node) else written.Power(*node.args)
        case sympy.Piecewise():
            return written.Cases(*(sympy.Tuple(*branch) for branch in node.args))
        case sympy.Sum() | sympy.Product() if all(len(bounds) == 3 for bounds in node.limits):
            series = written.SumOver if isinstance(node, sympy.Sum) else written.ProductOver
            return reduce(lambda term, bounds: series(term, *bounds), node.limits, node.function)
        case sympy.Derivative():
            return written.Partial(node.expr, *node.variables)
        case sympy.Limit():
            return written.Tends(*node.args[:3], Str(str(node.args[3])))
    return node


def _terms(node: Expr) -> Basic:
    signed = [as_written(term) for term in node.args]
    first, *rest = sorted(signed, key=lambda term: isinstance(term, written.Negative))
    for term in rest:
        subtracted = isinstance(term, written.Negative)
        first = written.Minus(first, term.args[0]) if subtracted else written.Plus(first, term)
    return first


def _divides(factor: Expr) -> bool:
    return factor.is_Pow and factor.exp.is_Number and bool(factor.exp.is_negative)


def _factors(node: Expr) -> Basic:
    above, below, negative = [], [], False
    # Sums go last, where they need no brackets.
    for factor in sorted(sympy.Mul.make_args(node), key=lambda part: isinstance(part, sympy.Sum)):
        if factor.is_Rational:
            negative ^= factor.p < 0
            above.append(S(abs(factor.p)))
            below.append(S(factor.q))
        elif _divides(factor):
            below.append(
                factor.base if factor.exp == -1 else written.Power(factor.base, -factor.exp)
            )
        else:
            above.append(factor)
    top, bottom = (
        reduce(written.Times, [part for part in parts if part != 1] or [S.One])
        for parts in (above, below)
    )
    result = as_written(top) if bottom == 1 else written.Over(top, bottom)
    return written.Negative(result) if negative else result
