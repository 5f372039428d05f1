"""Rational functions of atoms: common denominators, factors and partial fractions."""

from fractions import Fraction
from functools import lru_cache
from math import floor, lcm

from softmaxbook.proof.prover import factoring
from softmaxbook.proof.prover.polynomials import (
    Atom,
    Exp,
    Group,
    Indicator,
    Monomial,
    Number,
    Poly,
    Stuck,
    term,
    total,
)

Factors = tuple[tuple[Poly, Number], ...]


def _least_powers(poly: Poly) -> dict[Atom, Number]:
    rows = [dict(monomial) for monomial in poly.terms]
    return {atom: min(row.get(atom, 0) for row in rows) for atom in poly.atoms}


def together(poly: Poly) -> tuple[Poly, Monomial]:
    """Write `poly` as a numerator with no bracket in a denominator, times a monomial."""
    outside: Monomial = ()
    while brackets := tuple(
        (atom, -floor(power))
        for atom, power in _least_powers(poly).items()
        if power < 0 and isinstance(atom, Group)
    ):
        # One bracket at a time, so that terms can cancel before the next is expanded.
        poly = total(term(monomial + brackets[:1], c) for monomial, c in poly.terms.items())
        outside += ((brackets[0][0], -brackets[0][1]),)
    return poly, outside


def vanishes(poly: Poly) -> bool:
    """Whether `poly` is 0 as a rational function of its atoms."""
    return not together(poly)[0]


def _irreducible(poly: Poly) -> tuple[Number, list[Poly]]:
    """Factor a polynomial that no atom divides into a number and factors that lead with 1."""
    atoms, rows = poly.atoms, [(dict(monomial), c) for monomial, c in poly.ordered]
    scales = [lcm(*(row.get(atom, 0).denominator for row, _ in rows)) for atom in atoms]
    columns = list(zip(atoms, scales, strict=True))
    vectors = {tuple(int(row.get(a, 0) * scale) for a, scale in columns): c for row, c in rows}
    number, found = Fraction(vectors[max(vectors)]), []
    for factor in factoring.factors(vectors):
        part = total(
            term(
                [(a, Fraction(n, scale)) for (a, scale), n in zip(columns, vector, strict=True)], c
            )
            for vector, c in factor.items()
        )
        number *= Fraction(part.lead) / factor[max(factor)]
        found.append(part / part.lead)
    return number, found


@lru_cache(maxsize=4096)
def factor(poly: Poly) -> tuple[Number, Factors]:
    """Write `poly` as a number times powers of atoms and of polynomials that do not factor."""
    numerator, outside = together(poly)
    if not numerator:
        return 0, ()
    common = tuple((atom, power) for atom, power in _least_powers(numerator).items() if power)
    inverse = tuple((atom, -power) for atom, power in common)
    rest = total(term(monomial + inverse, c) for monomial, c in numerator.terms.items())
    number, parts = _irreducible(rest)
    powers: dict[Poly, Number] = {}
    for atom, power in outside + common:
        base = atom.base
        powers[base] = powers.get(base, 0) + power
    for part in parts:
        powers[part] = powers.get(part, 0) + 1
    ordered = sorted(powers.items(), key=lambda item: item[0].key)
    return number, tuple((base, power) for base, power in ordered if power)


def raised(base: Poly, power: Number) -> tuple[Atom, Number]:
    """A factor of `factor` as a factor of a monomial."""
    return base.atom or Group(base), power


def invert(poly: Poly) -> Poly:
    """1 / `poly`, where that is defined."""
    number, factors = factor(poly)
    if not number:
        raise Stuck("division by 0")
    return term([raised(base, -power) for base, power in factors], 1 / Fraction(number))


def cancel(poly: Poly) -> Poly:
    """`poly` over one denominator, in lowest terms."""
    number, factors = factor(poly)
    return term([raised(base, power) for base, power in factors]) * number


def _is_unit(poly: Poly) -> bool:
    return len(poly.terms) == 1 and all(isinstance(atom, Exp) for atom in poly.atoms)


def _divide_once(monomial: Monomial) -> Poly | None:
    """One step of division by a bracket P in the denominator, or None if none is left.

    Let x be the last atom of P whose highest power has a coefficient that cannot be 0. If u is the
    highest or the lowest term of P, then 1 = (P - (P - u)) / u. Multiplying by that moves the power
    of x towards the range from 0 up to the degree of P.
    """
    powers = dict(monomial)
    for bracket, exponent in monomial:
        if exponent > 0 or not isinstance(bracket, Group):
            continue
        base = bracket.argument
        for atom in sorted(base.atoms, key=lambda atom: (len(atom.free), atom), reverse=True):
            coefficients = base.by_power(atom)
            degree, power = max(coefficients), powers.get(atom, 0)
            if isinstance(atom, Group | Indicator) or not _is_unit(coefficients[degree]):
                continue
            end = degree if power >= degree else 0
            if not 0 <= power < degree and end in coefficients and _is_unit(coefficients[end]):
                pivot = coefficients[end] * term([(atom, end)])
                quotient = term(monomial) * invert(pivot)
                whole = total(term((*m, (bracket, 1)), c) for m, c in quotient.terms.items())
                return whole - quotient * (base - pivot)
            break
    return None


def partial_fractions(poly: Poly) -> Poly:
    """Divide out the brackets in denominators, so that x / (1 + x) becomes 1 - 1 / (1 + x)."""
    current = poly
    for _ in range(24):
        steps = {monomial: _divide_once(monomial) for monomial in current.terms}
        if all(step is None for step in steps.values()):
            return current
        current = total(
            (Poly({monomial: 1}) if step is None else step) * current.terms[monomial]
            for monomial, step in steps.items()
        )
    return poly
