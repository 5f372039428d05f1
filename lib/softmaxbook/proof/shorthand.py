"""Functions that only abbreviate others, written out in the checker's own vocabulary."""

from collections.abc import Callable

import sympy
from sympy import Add, And, Basic, Expr, Ge, Gt, Lt, Mul, S, exp, factorial, log

from softmaxbook.proof.claim import UnsupportedError
from softmaxbook.proof.verbatim import build, logarithm, negative, piecewise, quotient


def _sinh(x: Expr) -> Expr:
    return build(Mul, S.Half, build(Add, build(exp, x), negative(build(exp, negative(x)))))


def _cosh(x: Expr) -> Expr:
    return build(Mul, S.Half, build(Add, build(exp, x), build(exp, negative(x))))


def _atanh(x: Expr) -> Expr:
    odds = quotient(build(Add, S.One, x), build(Add, S.One, negative(x)))
    return build(Mul, S.Half, build(log, odds))


def _step(x: Expr, below: Expr, at_zero: Expr) -> Expr:
    branches = ((below, build(Lt, x, S.Zero)), (S.One, build(Gt, x, S.Zero)), (at_zero, S.true))
    return piecewise(*branches)


def _binomial(n: Expr, k: Expr) -> Expr:
    if not (n.is_integer and k.is_integer):
        raise UnsupportedError("binomial is supported for integers only")
    orders = build(Mul, build(factorial, k), build(factorial, build(Add, n, negative(k))))
    possible = build(And, build(Ge, k, S.Zero), build(Ge, n, k))
    return piecewise(
        (quotient(build(factorial, n), orders), possible), (S.Zero, build(Ge, n, S.Zero))
    )


SHORTHAND: dict[type[Basic], Callable[..., Expr]] = {
    sympy.sinh: _sinh,
    sympy.cosh: _cosh,
    sympy.tanh: lambda x: quotient(_sinh(x), _cosh(x)),
    sympy.atanh: _atanh,
    sympy.log: logarithm,
    sympy.sign: lambda x: _step(x, S.NegativeOne, S.Zero),
    sympy.Heaviside: lambda x, at_zero: _step(x, S.Zero, at_zero),
    sympy.gamma: lambda x: build(factorial, build(Add, x, S.NegativeOne)),
    sympy.binomial: _binomial,
    sympy.UnevaluatedExpr: lambda x: x,
}
