"""Factor a polynomial whose terms are exponent vectors."""

from fractions import Fraction
from operator import add, sub

from sympy import QQ, ring

from softmaxbook.proof.prover.polynomials import Number

Vectors = dict[tuple[int, ...], Number]

MOST_TERMS, MOST_VARIABLES, HIGHEST_DEGREE = 80, 7, 16


def divide(dividend: Vectors, divisor: Vectors) -> Vectors | None:
    """The quotient, if the division is exact."""
    left, top = dict(dividend), max(divisor)
    quotient: Vectors = {}
    while left:
        highest = max(left)
        shift = tuple(map(sub, highest, top))
        if min(shift) < 0 or len(quotient) > 20 * len(dividend):
            return None
        quotient[shift] = ratio = Fraction(left[highest]) / divisor[top]
        for vector, coefficient in divisor.items():
            moved = tuple(map(add, vector, shift))
            if difference := left.pop(moved, 0) - ratio * coefficient:
                left[moved] = difference
    return quotient


def _without_monomial(poly: Vectors) -> Vectors:
    least = [min(column) for column in zip(*poly, strict=True)]
    return {tuple(map(sub, vector, least)): coefficient for vector, coefficient in poly.items()}


def factors(poly: Vectors) -> list[Vectors]:
    """Factors, with repeats, whose product is `poly` up to a constant and a monomial.

    A factor that lacks a variable divides every coefficient of that variable's powers, so it is
    among the factors of the shortest one. What is then left is irreducible if it is linear in some
    variable. Only otherwise, and only for a small polynomial, is a general algorithm called.
    """
    if len(poly) == 1:
        return []
    poly = _without_monomial(poly)
    degrees = [max(column) for column in zip(*poly, strict=True)]
    degree, position = min((degree, at) for at, degree in enumerate(degrees) if degree)
    coefficients: dict[int, Vectors] = {}
    for vector, coefficient in poly.items():
        coefficients.setdefault(vector[position], {})[vector] = coefficient
    found = []
    for factor in factors(min(coefficients.values(), key=len)):
        if quotient := divide(poly, factor):
            found.append(factor)
            poly = quotient
    if found:
        return found + factors(poly)
    used = [at for at, degree in enumerate(degrees) if degree]
    small = len(poly) <= MOST_TERMS and len(used) <= MOST_VARIABLES
    if degree == 1 or not small or max(degrees) > HIGHEST_DEGREE:
        return [poly]
    return _general_factors(poly, used, len(degrees))


def _general_factors(poly: Vectors, used: list[int], width: int) -> list[Vectors]:
    """SymPy's algorithm, on the variables at the positions `used` alone."""
    packed = {
        tuple(vector[at] for at in used): QQ(*number.as_integer_ratio())
        for vector, number in poly.items()
    }
    found: list[Vectors] = []
    for part, count in ring(f"x:{len(used)}", QQ)[0].from_dict(packed).factor_list()[1]:
        factor: Vectors = {}
        for vector, number in part.items():
            powers = dict(zip(used, vector, strict=True))
            unpacked = tuple(powers.get(at, 0) for at in range(width))
            factor[unpacked] = Fraction(int(number.numerator), int(number.denominator))
        found += [factor] * count
    return found
