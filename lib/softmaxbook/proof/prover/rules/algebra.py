"""Rules that rest on the order of the real numbers alone."""

from __future__ import annotations

from itertools import chain, permutations
from typing import TYPE_CHECKING

from softmaxbook.proof.prover import cases, elementary, rational, signs, substitution
from softmaxbook.proof.prover.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    mirrored,
    within,
)
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    Atom,
    Exp,
    Factorial,
    Group,
    Log,
    Poly,
    Power,
    product,
    total,
)

if TYPE_CHECKING:
    from softmaxbook.proof.prover.goals import Goal


def zero_factor(goal: Goal) -> bool:
    """A product is 0 if one of its factors is."""
    bases = [base for base, count in rational.factor(goal.poly)[1] if count > 0]
    return any(
        goal.shows(base)
        for base in bases
        if len(base.terms) < len(goal.poly.terms) or goal.poly.atoms != base.atoms
        if not signs.has(goal.facts, base, NONZERO)
    )


def signs_of_factors(goal: Goal) -> bool:
    """The sign of a product is the product of the signs, and an even power is not negative.

    The factors whose signs are not found one by one are kept together, or split into cases.
    """
    number, factors = rational.factor(goal.poly)
    direction, unknown = (1 if number > 0 else -1), []
    for base, count in factors:
        # A denominator is not 0, so its weak sign is as good as a strict one.
        wanted = goal.wanted if count > 0 else NONNEGATIVE
        if count % 2 != 1:
            if wanted == POSITIVE and not goal.shows(base, NONZERO):
                return False
        elif signs.has(goal.facts, base, mirrored(wanted)):
            direction = -direction
        elif not signs.has(goal.facts, base, wanted):
            unknown.append((base, wanted))
    rest = product(base for base, _ in unknown) * direction
    if len(unknown) > 1 and not signs.has(goal.facts, rest, goal.wanted):
        for base, wanted in list(unknown):
            if len(unknown) > 1 and goal.shows(base, wanted):
                unknown.remove((base, wanted))
            elif len(unknown) > 1 and goal.shows(-base, wanted):
                unknown.remove((base, wanted))
                direction = -direction
        rest = product(base for base, _ in unknown) * direction
    if rest != goal.poly and goal.restated(rest):
        return True
    if len(unknown) != 2:
        return False
    first, second = sorted((base for base, _ in unknown), key=lambda base: len(base.key))
    branches = (
        (cases.narrowed(goal.facts, first, side), second * direction * scale)
        for side, scale in ((POSITIVE, 1), (NEGATIVE, -1), (ZERO, 0))
    )
    return all(facts is None or goal.shows(poly, facts=facts) for facts, poly in branches)


def bounds(goal: Goal) -> bool:
    """If x >= c, then p(x) = p(c) + (x - c) q(x) for a polynomial q; likewise if x <= c.

    Also, a linear function is least at an end of an interval.
    """
    for atom in goal.poly.atoms:
        powers = goal.poly.by_power(atom)
        if isinstance(atom, Group) or not all(power in range(5) for power in powers):
            continue
        ends: dict[int, list[Poly]] = {1: [], -1: []}
        for side, bound, strict in dict.fromkeys(signs.bounds_of(goal.facts, atom)):
            there = total(rest * bound ** int(power) for power, rest in powers.items())
            quotient = total(
                rest * atom.poly**below * bound ** (int(power) - 1 - below) * side
                for power, rest in powers.items()
                for below in range(int(power))
            )
            ends[side].append(there)
            if within(signs.sign(goal.facts, quotient), NONPOSITIVE):
                continue
            if goal.shows(there) and goal.shows(quotient, NONNEGATIVE):
                return True
            if goal.strict and strict and goal.shows(there, NONNEGATIVE) and goal.shows(quotient):
                return True
        straight = max(powers) == 1 and all(ends.values())
        if straight and all(any(goal.shows(there) for there in found) for found in ends.values()):
            return True
    return False


def discriminant(goal: Goal) -> bool:
    """a x² + b x + c = a (x + b / 2a)² + (4ac - b²) / 4a, where a > 0."""
    for atom in goal.poly.atoms:
        powers = goal.poly.by_power(atom)
        if 1 in powers and 2 in powers and powers.keys() <= {0, 1, 2}:
            c, b, a = powers.get(0, NOUGHT), powers[1], powers[2]
            if goal.shows(a, POSITIVE) and goal.restated(a * c * 4 - b * b):
                return True
    return False


def powers(goal: Goal) -> bool:
    """u^v = exp(v log u) if u > 0, and u^(v + n) = u^v u^n if u is not 0 or v is not negative."""
    atoms = sorted(atom for atom in goal.poly.inside if isinstance(atom, Power))
    for atom in atoms:
        base, exponent = atom.parts
        nonzero = goal.shows(base, NONZERO)
        if nonzero and goal.shows(base, NONNEGATIVE):
            return _with(goal, atom, elementary.positive_power(goal.facts, base, exponent))
        for other in atoms:
            gap = (exponent - other.argument).number or 0
            if other.parts[0] != base or gap not in range(1, 9):
                continue
            if nonzero or goal.shows(other.argument, NONNEGATIVE):
                return _with(goal, atom, other.poly * base ** int(gap))
    return False


def factorials(goal: Goal) -> bool:
    """(u + n)! = u! (u + 1) ⋯ (u + n)."""
    atoms = sorted(atom for atom in goal.poly.inside if isinstance(atom, Factorial))
    for high, low in permutations(atoms, 2):
        if (gap := (high.argument - low.argument).number or 0) in range(1, 9):
            steps = product(high.argument - step for step in range(int(gap)))
            return _with(goal, high, low.poly * steps)
    return False


def _with(goal: Goal, atom: Atom, value: Poly) -> bool:
    return goal.restated(substitution.substitute(goal.facts, goal.poly, {atom: value}))


def contrapositive(goal: Goal) -> bool:
    """A goal holds if its failing would break a known inequality.

    Linear arithmetic already uses the others, so only those with an exp or a log are tried.
    """
    facts = goal.facts
    for fact in facts.known:
        curved = (atom.names for atom in fact.poly.inside if isinstance(atom, Exp | Log))
        if (
            fact.every
            or fact.signs in (ZERO, NONZERO)
            or goal.poly.names.isdisjoint(chain(*curved))
        ):
            continue
        failing = facts.without(fact.poly).assuming(goal.poly, ANY - goal.wanted)
        if goal.shows(fact.poly, ANY - fact.signs, failing):
            return True
    return False
