"""Conditions as numbers: 1 where they hold and 0 elsewhere. Max, Min and Abs are built on them.

A derivative may be taken of whatever is built here, so a fact is used only if it also holds nearby:
a strict sign of something continuous, or anything about integers. `cases` uses the rest.
"""

from softmaxbook.proof.prover import linear, rational, signs
from softmaxbook.proof.prover.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Facts,
    remembered,
    within,
)
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    ONE,
    Entry,
    Indicator,
    IsPositive,
    IsZero,
    Poly,
    constant,
    term,
)


def sign_tested(atom: Indicator) -> int:
    """The sign of its argument at which an indicator is 1."""
    return ZERO if isinstance(atom, IsZero) else POSITIVE


def _discrete(poly: Poly) -> bool:
    """Whether only integers vary in `poly`."""
    return all(atom.integer for atom in poly.walk() if isinstance(atom, Entry))


def _stable_sign(facts: Facts, poly: Poly) -> int:
    """The signs that `poly` can take at this point and near it."""
    if _discrete(poly):
        return signs.sign(facts, poly)
    if any(isinstance(atom, Indicator) and not _discrete(atom.argument) for atom in poly.walk()):
        return ANY
    known = signs.sign(facts, poly)
    return known if known in (POSITIVE, NEGATIVE, NONZERO) else ANY


def essential(facts: Facts, poly: Poly) -> Poly:
    """A polynomial with the same sign as `poly`, without the factors whose sign is known."""
    number, factors = rational.factor(poly)
    if not number:
        return NOUGHT
    direction, kept = (1 if number > 0 else -1), []
    for base, count in factors:
        known = _stable_sign(facts, base)
        if known not in (POSITIVE, NEGATIVE):
            kept.append(rational.raised(base, count))
        elif signs.raised(known, count) == NEGATIVE:
            direction = -direction
    result = term(kept, direction)
    return result / linear.content(result) if result.atoms else result


@remembered
def is_zero(facts: Facts, poly: Poly) -> Poly:
    """The indicator of `poly` = 0."""
    poly = essential(facts, poly)
    known = _stable_sign(facts, poly)
    if known == ZERO or not known & ZERO:
        return constant(int(known == ZERO))
    if isinstance(poly.atom, Indicator):
        return ONE - poly
    return IsZero(poly if poly.lead > 0 else -poly).poly


@remembered
def is_positive(facts: Facts, poly: Poly) -> Poly:
    """The indicator of `poly` > 0. At the end of an integer's range it is a delta."""
    poly = essential(facts, poly)
    known = _stable_sign(facts, poly)
    if known == POSITIVE or not known & POSITIVE:
        return constant(int(known == POSITIVE))
    excess, strict = linear.tightened((poly, True))
    if strict:
        if poly.lead > 0:
            return IsPositive(poly).poly
        return ONE - IsPositive(-poly).poly - is_zero(facts, poly)
    poly = excess + 1
    if within(_stable_sign(facts, poly), NONNEGATIVE):
        return ONE - is_zero(facts, poly)
    if within(_stable_sign(facts, excess), NONPOSITIVE):
        return is_zero(facts, excess)
    return IsPositive(poly).poly if poly.lead > 0 else ONE - IsPositive(-excess).poly


def has_sign(facts: Facts, poly: Poly, allowed: int) -> Poly:
    """The indicator that the sign of `poly` is among those allowed."""
    if allowed in (NONNEGATIVE, NONPOSITIVE, NONZERO):
        return ONE - has_sign(facts, poly, ANY - allowed)
    if allowed == ZERO:
        return is_zero(facts, poly)
    return is_positive(facts, poly if allowed == POSITIVE else -poly)


def side(facts: Facts, poly: Poly) -> Poly:
    """The sign of `poly` as 1 or -1, and either of them where it is 0."""
    core = essential(facts, poly)
    if core and core.lead < 0:
        return ONE - is_positive(facts, -poly) * 2
    return is_positive(facts, poly) * 2 - 1


def absolute(facts: Facts, poly: Poly) -> Poly:
    """|u| = u sign(u)."""
    return poly * side(facts, poly)


def maximum(facts: Facts, left: Poly, right: Poly) -> Poly:
    """max(u, v) = (u + v + |u - v|) / 2."""
    return (left + right + absolute(facts, left - right)) / 2
