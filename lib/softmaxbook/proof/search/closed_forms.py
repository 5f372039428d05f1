"""Arithmetic on SymPy's exact numbers, such as log(2) / 3, which may be complex.

It is slow, so it is used only at a point that the intervals have singled out: to settle a tie, to
confirm that a side is not real, and to report both sides exactly.
"""

import sympy
from sympy import Expr, S

from softmaxbook.proof.search.arithmetic import Meter, UndefinedError, UnsureError, Value, larger

_COST = 40
_DIGITS = 40
_LARGEST = 1000


class ClosedForms:
    """Exact numbers, with the principal values of logarithms and roots."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter

    def number(self, x: Value) -> Expr:
        if type(x) is tuple:
            raise UnsureError("a value has no closed form")
        self.meter.charge(_COST)
        return x if isinstance(x, Expr) else sympy.Rational(x)

    def _moderate(self, x: Value) -> Expr:
        """`x`, unless SymPy could build an enormous integer by raising something to it."""
        x = self.number(x)
        if any(max(abs(each.p), each.q) > _LARGEST for each in x.atoms(sympy.Rational)):
            raise UnsureError("an exponent is too long for a closed form")
        if abs(x.evalf(5)) > _LARGEST:
            raise UnsureError("an exponent is too large for a closed form")
        return x

    def add(self, x: Value, y: Value) -> Value:
        return self.number(x) + self.number(y)

    def multiply(self, x: Value, y: Value) -> Value:
        return self.number(x) * self.number(y)

    def power(self, base: Value, exponent: Value) -> Value:
        base, exponent = self.number(base), self._moderate(exponent)
        if any(abs(each.p) + each.q > 10**40 for each in base.atoms(sympy.Rational)):
            raise UnsureError("a base is too long for a closed form")
        if not exponent.is_nonnegative and is_zero(base):
            raise UndefinedError("a denominator is 0")
        return base**exponent

    def exp(self, x: Value) -> Value:
        return sympy.exp(self._moderate(x))

    def log(self, x: Value) -> Value:
        if is_zero(self.number(x)):
            raise UndefinedError("a logarithm is taken of 0")
        return sympy.log(self.number(x))

    def factorial(self, x: Value) -> Value:
        result = sympy.factorial(self._moderate(x))
        if result is S.ComplexInfinity:
            raise UndefinedError("a factorial is taken of a negative integer")
        return result

    def maximum(self, x: Value, y: Value) -> Value:
        return larger(self, x, y)

    def pi(self) -> Value:
        return S.Pi

    def sign(self, x: Value) -> int:
        x = self.number(x)
        if is_zero(x):
            return 0
        value = _digits(x)
        if not value.is_real:
            raise UnsureError("a complex number has no sign")
        return 1 if value > 0 else -1


def is_zero(x: Expr) -> bool:
    """Whether `x` is exactly 0. It raises if neither digits nor algebra can tell."""
    try:
        return _digits(x) == 0
    except UnsureError:
        factored = x.replace(sympy.log, lambda arg: sympy.log(sympy.factor(arg)))
        if sympy.cancel(sympy.expand_log(factored, factor=True).expand()) == 0:
            return True
        raise


def is_not_real(x: Expr) -> bool:
    """Whether the imaginary part of `x` is plainly not 0."""
    value = _digits(x)
    return bool(abs(sympy.im(value)) > abs(value) / 10 ** (_DIGITS // 2))


def _digits(x: Expr) -> Expr:
    try:
        return x.evalf(_DIGITS, strict=True)
    except sympy.PrecisionExhausted:
        raise UnsureError("a number is too close to 0 for its sign to be known") from None
