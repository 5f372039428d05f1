"""Rules from the shape of exp, log and the square: they rise, and lie on one side of a tangent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from softmaxbook.proof.prover import elementary, linear, rational, signs
from softmaxbook.proof.prover.facts import NONNEGATIVE, NONZERO, POSITIVE, Facts
from softmaxbook.proof.prover.polynomials import NOUGHT, Exp, Log, Poly, term, total

if TYPE_CHECKING:
    from softmaxbook.proof.prover.goals import Goal


def _halves(facts: Facts, poly: Poly) -> tuple[Poly, Poly]:
    """`poly` as u - v, where u holds the terms that are known not to be negative."""
    above = total(part for part in poly.split() if signs.has(facts, part, NONNEGATIVE))
    return above, above - poly


def logarithms(goal: Goal) -> bool:
    """For positive u and v, u - v has the sign of log u - log v."""
    if not any(isinstance(atom, Exp) for atom in goal.poly.atoms):
        return False
    above, below = _halves(goal.facts, goal.poly)
    if len(above.terms) != 1 and len(below.terms) != 1:
        return False
    if not all(signs.has(goal.facts, half, POSITIVE) for half in (above, below)):
        return False
    return goal.shows(elementary.log_abs(goal.facts, above) - elementary.log_abs(goal.facts, below))


def _logarithms_in(goal: Goal, poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Pairs (c, u) for which c u is part of `poly`, c >= 0, and u is a combination of logarithms."""
    groups: dict[Poly, Poly] = {}
    # The logarithm of a number joins a combination, but alone it is only a coefficient.
    for atom in sorted(poly.atoms, key=lambda atom: not atom.names):
        powers = poly.by_power(atom)
        if isinstance(atom, Log) and 1 in powers:
            weight = powers[1] / powers[1].lead
            groups[weight] = groups.get(weight, NOUGHT) + atom.poly * powers[1].lead
            poly = poly - atom.poly * powers[1]
    for weight, logarithm in groups.items():
        scale = linear.content(logarithm)
        for side in (scale, -scale):
            if goal.shows(weight * side, NONNEGATIVE):
                yield weight * side, logarithm / side
                break


def exponentials(goal: Goal) -> bool:
    """For c > 0, u has the sign of exp(u / c) - 1. With the right c, that undoes the logarithms."""
    for weight, _ in _logarithms_in(goal, goal.poly):
        if goal.shows(weight, POSITIVE):
            scaled = rational.partial_fractions(goal.poly * rational.invert(weight))
            return goal.shows(elementary.exp(goal.facts, scaled) - 1)
    return False


def squares(goal: Goal) -> bool:
    """If u >= 0 and u² >= v², then u >= v. This removes square roots."""
    roots = [part for part in goal.poly.split() if _is_root(part)]
    if not roots:
        return False
    above, below = _halves(goal.facts, goal.poly)
    if above and goal.shows(above * above - below * below):
        return True
    below = -total(roots)
    above = goal.poly + below
    return goal.shows(above, NONNEGATIVE) and goal.shows(above * above - below * below)


def _is_root(part: Poly) -> bool:
    return any(n.denominator == 2 and not isinstance(atom, Exp) for atom, n in part.ordered[0][0])


def _arithmetic_mean(facts: Facts, part: Poly) -> Poly | None:
    """c u^a v^b <= c (a u + b v), if c, u and v are not negative and a + b = 1. So for more factors."""
    monomial, coefficient = part.ordered[0]
    roots = [(atom, power) for atom, power in monomial if 0 < power < 1]
    scale = term((pair for pair in monomial if pair not in roots), coefficient)
    bases = [(term([(atom, 1)]), power) for atom, power in roots]
    if sum(power for _, power in roots) != 1:
        return None
    if not all(signs.has(facts, each, NONNEGATIVE) for each in (scale, *dict(bases))):
        return None
    return scale * total(base * power for base, power in bases)


def lower_bounds(goal: Goal, poly: Poly) -> Iterator[tuple[Poly, tuple[Poly, ...]]]:
    """Bounds from u >= 1 - exp(-u), which is log x >= 1 - 1/x, exp u >= exp v (1 + u - v), and means.

    With each come quantities such that the bound is strict if none of them is 0.
    """
    facts = goal.facts

    def loss(weight: Poly, part: Poly) -> Poly:
        return weight * (part - 1 + elementary.exp(facts, -part))

    pairs = list(_logarithms_in(goal, poly))
    if len(pairs) > 1:
        yield poly - total(loss(*pair) for pair in pairs), pairs[0]
    for pair in pairs:
        yield poly - loss(*pair), pair
    if len(pairs) == 1 and signs.has(facts, weight := pairs[0][0], POSITIVE):
        whole = poly * rational.invert(weight)
        yield poly - loss(weight, whole), (weight, whole)
        for part in poly.split():
            if signs.exponent_of(part.ordered[0][0]) and signs.has(facts, part, POSITIVE):
                ratio = elementary.log_abs(facts, weight) - elementary.log_abs(facts, part)
                yield poly - loss(weight, ratio), (weight, ratio)
    for part in poly.split():
        if (mean := _arithmetic_mean(facts, -part)) is not None:
            yield poly - part - mean, (NOUGHT,)
    exponents = [signs.exponent_of(monomial) for monomial, _ in poly.ordered]
    for part, exponent in zip(poly.split(), exponents, strict=True):
        if exponent and signs.has(facts, part, NONNEGATIVE):
            for other in list(dict.fromkeys([NOUGHT, *exponents]))[:4]:
                if gap := exponent - other:
                    yield poly - part + part * elementary.exp(facts, -gap) * (gap + 1), (part, gap)


def tangents(goal: Goal) -> bool:
    """A quantity is at least each of its `lower_bounds`."""
    for bound, gaps in lower_bounds(goal, goal.poly):
        if goal.shows(bound):
            return True
        reached = goal.strict and goal.shows(bound, NONNEGATIVE)
        if reached and all(goal.shows(gap, NONZERO) for gap in gaps):
            return True
    return False
