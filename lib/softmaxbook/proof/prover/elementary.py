"""Powers, exponentials, logarithms and factorials in normal form.

Each function assumes that its argument is in its domain; `from_sympy` proves that first.
"""

import math
from fractions import Fraction

from sympy import factorint

from softmaxbook.proof.prover import indicators, rational, signs, substitution, sums
from softmaxbook.proof.prover.facts import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Facts,
    remembered,
)
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    ONE,
    Exp,
    Factorial,
    Group,
    Indicator,
    Log,
    Number,
    Poly,
    Power,
    Product,
    Stuck,
    constant,
    product,
    term,
    total,
)

LARGEST_FACTORIAL = 200


def _primes(number: Number) -> list[tuple[Poly, int]]:
    """The factors of the absolute value. A large one may be left composite."""
    return [
        (constant(int(prime)), side * int(count))
        for part, side in ((abs(number.numerator), 1), (number.denominator, -1))
        for prime, count in factorint(part, limit=1000).items()
    ]


def power(facts: Facts, base: Poly, exponent: Number) -> Poly:
    """A rational power. If the exponent is not whole, the base must not be negative."""
    if exponent.denominator != 1:
        return _root(facts, base, exponent)
    if exponent < 0:
        base = rational.invert(base)
    return base ** abs(int(exponent))


def _abs_power(facts: Facts, base: Poly, exponent: Number) -> Poly:
    """A power of the absolute value of one factor."""
    if exponent % 2 == 0:
        return power(facts, base, exponent)
    if exponent.denominator == 1:
        return power(facts, base, exponent) * indicators.side(facts, base)
    if signs.has(facts, base, NONPOSITIVE):
        base = -base
    elif not signs.has(facts, base, NONNEGATIVE):
        base = base * indicators.side(facts, base)
    return term([rational.raised(base, exponent)])


@remembered
def _root(facts: Facts, base: Poly, exponent: Number) -> Poly:
    """(uv)^q = |u|^q |v|^q where uv >= 0."""
    number, factors = rational.factor(base)
    if not number and exponent > 0:
        return NOUGHT
    if not number or (number < 0 and not factors):
        raise Stuck("a power that is not real")
    parts = [term([(Group(prime), count * exponent) for prime, count in _primes(number)])]
    direction, unsigned = (1 if number > 0 else -1), []
    for part, count in factors:
        if signs.sign(facts, part) not in (POSITIVE, NEGATIVE):
            unsigned.append((part, count))
            continue
        parts.append(_abs_power(facts, part, count * exponent))
        if count % 2 == 1 and signs.has(facts, part, NEGATIVE):
            direction = -direction
    if len(unsigned) == 1 and unsigned[0][1] % 2 == 1:
        # The one factor of unknown sign has the sign that keeps the whole from being negative.
        part, count = unsigned[0]
        return product([*parts, term([rational.raised(part * direction, count * exponent)])])
    return product(parts + [_abs_power(facts, part, n * exponent) for part, n in unsigned])


@remembered
def exp(facts: Facts, argument: Poly) -> Poly:
    """exp(u + v) = exp(u) exp(v), exp(qu) = exp(u)^q, and exp(log |u|) = |u|."""
    parts = []
    for monomial, coefficient in rational.partial_fractions(argument).ordered:
        unit = Poly({monomial: 1})
        if isinstance(unit.atom, Log):
            parts.append(_abs_power(facts, unit.atom.argument, coefficient))
        else:
            parts.append(term([(Exp(unit), coefficient)]))
    return product(parts)


@remembered
def log_abs(facts: Facts, argument: Poly) -> Poly:
    """log |uv| = log |u| + log |v|, for finite products too, and log exp(u) = u."""
    number, factors = rational.factor(argument)
    if not number:
        raise Stuck("the logarithm of 0")
    parts = []
    for base, count in [*_primes(number), *factors]:
        atom = base.atom
        if isinstance(atom, Exp):
            parts.append(atom.argument * count)
        elif isinstance(atom, Product):
            parts.append(sums.summation(facts, atom.counter, log_abs(facts, atom.argument)) * count)
        elif base.number is None and base.lead != 1:
            parts.append(log_abs(facts, base) * count)
        else:
            parts.append(Log(base).poly * count)
    return total(parts)


def positive_power(facts: Facts, base: Poly, exponent: Poly) -> Poly:
    """u^v = exp(v log u) for u > 0."""
    return exp(facts, exponent * log_abs(facts, base))


@remembered
def symbolic_power(facts: Facts, base: Poly, exponent: Poly) -> Poly:
    """A power that is known to be real, with 0^0 = 1. An indicator in the exponent has two cases."""
    if exponent.number is not None:
        return power(facts, base, exponent.number)
    if signs.has(facts, base, POSITIVE):
        return positive_power(facts, base, exponent)
    if not base:
        return indicators.is_zero(facts, exponent)
    switch = exponent.atoms[0]
    if len(exponent.atoms) == 1 and isinstance(switch, Indicator):
        off, on = (substitution.substitute(facts, exponent, {switch: v}) for v in (NOUGHT, ONE))
        if all(case.integer and signs.has(facts, case, NONNEGATIVE) for case in (off, on)):
            low, high = symbolic_power(facts, base, off), symbolic_power(facts, base, on)
            return low + switch.poly * (high - low)
    return Power(base, exponent).poly


def factorial(facts: Facts, argument: Poly) -> Poly:
    """u! = u (u - 1)! for u > 0."""
    number = argument.number
    if number is not None and number.denominator == 1 and 0 <= number <= LARGEST_FACTORIAL:
        return constant(math.factorial(int(number)))
    if number is not None and number <= -1:
        raise Stuck("the factorial of a negative number")
    if abs(Fraction(argument.terms.get((), 0))) <= 8 and signs.has(facts, argument, POSITIVE):
        return argument * factorial(facts, argument - 1)
    return Factorial(argument).poly
