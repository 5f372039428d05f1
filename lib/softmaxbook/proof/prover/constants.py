"""Rigorous bounds on expressions without a variable, such as log 2, by interval arithmetic."""

from fractions import Fraction
from typing import Any

from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import to_rational

from softmaxbook.proof.prover.facts import POSITIVE
from softmaxbook.proof.prover.polynomials import Atom, Entry, Exp, Group, Log, Number, Poly

PI = Entry("'pi", POSITIVE, False)

_INTERVALS = MPIntervalContext()
_INTERVALS.prec = 120
_LARGEST = 10_000


def _number(number: Number) -> Any:
    return _INTERVALS.mpf(number.numerator) / number.denominator


def _power(atom: Atom, power: Number) -> Any:
    if atom == PI:
        logarithm = _INTERVALS.log(_INTERVALS.pi)
    elif isinstance(atom, Exp):
        logarithm = _interval(atom.argument)
    else:
        value = _interval(atom.argument)
        if 0 in value:
            raise ArithmeticError
        value = _INTERVALS.log(abs(value)) if isinstance(atom, Log) else value
        if power.denominator == 1 and 0 not in value:
            return value ** int(power)
        if not value.a > 0:
            raise ArithmeticError
        logarithm = _INTERVALS.log(value)
    logarithm *= _number(power)
    if abs(logarithm).b > _LARGEST:
        raise ArithmeticError
    return _INTERVALS.exp(logarithm)


def _interval(poly: Poly) -> Any:
    result = _number(0)
    for monomial, coefficient in poly.ordered:
        value = _number(coefficient)
        for atom, power in monomial:
            value *= _power(atom, power)
        result += value
    return result


def enclosure(poly: Poly) -> tuple[Fraction, Fraction] | None:
    """Two rational numbers between which `poly` lies, if it is a constant."""
    if not all(atom == PI or isinstance(atom, Exp | Log | Group) for atom in poly.inside):
        return None
    try:
        low, high = (Fraction(*map(int, to_rational(end))) for end in _interval(poly)._mpi_)
    except ArithmeticError:
        return None
    return low, high
