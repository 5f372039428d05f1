"""Linear arithmetic, in which each monomial is an unknown."""

from fractions import Fraction
from functools import lru_cache
from math import floor, gcd, lcm

from softmaxbook.proof.prover.polynomials import Poly

# A polynomial that is at least 0, and whether it is also known not to be 0.
Row = tuple[Poly, bool]

MOST_ROWS = 150


def content(poly: Poly) -> Fraction:
    """The positive number that divides the coefficients into coprime integers, constant aside."""
    numbers = [coefficient for monomial, coefficient in poly.terms.items() if monomial]
    return Fraction(gcd(*(n.numerator for n in numbers)), lcm(*(n.denominator for n in numbers)))


@lru_cache(maxsize=4096)
def tightened(row: Row) -> Row:
    """Scale a row. If its unknowns are integers, round its constant: n > 1/2 becomes n >= 1."""
    poly, strict = row
    if not poly.atoms:
        return row
    poly = poly / content(poly)
    offset = poly.terms.get((), 0)
    if not (poly - offset).integer:
        return poly, strict
    rounded = offset - 1 if strict and offset.denominator == 1 else floor(offset)
    return poly + (rounded - offset), False


def misses_zero(poly: Poly) -> bool:
    """Whether `poly` = 0 has no solution for want of a common divisor, as 2n = 1 has none."""
    poly = poly / content(poly)
    offset = poly.terms.get((), 0)
    return offset.denominator != 1 and (poly - offset).integer


def contradictory(rows: list[Row]) -> bool:
    """Whether Fourier-Motzkin elimination shows that the rows cannot all hold."""
    rows = [tightened(row) for row in rows]
    while len(rows) <= MOST_ROWS:
        for poly, strict in rows:
            if poly.number is not None and (poly.number < 0 or (strict and not poly)):
                return True
        rows = list(dict.fromkeys(row for row in rows if row[0].atoms))
        if not rows:
            return False
        sides: dict = {}
        for row in rows:
            for monomial, coefficient in row[0].terms.items():
                if monomial:
                    sides.setdefault(monomial, ([], []))[coefficient > 0].append(row)
        unknown = min(sides, key=lambda m: (len(sides[m][0]) * len(sides[m][1]), m))
        rows = [row for row in rows if unknown not in row[0].terms] + [
            tightened((above * below.terms[unknown] - below * above.terms[unknown], one or other))
            for above, one in sides[unknown][0]
            for below, other in sides[unknown][1]
        ]
    return False
