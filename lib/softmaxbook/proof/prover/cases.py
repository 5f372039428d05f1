"""Split a goal into cases that together cover every point."""

from collections.abc import Iterator
from typing import NamedTuple

from softmaxbook.proof.prover import few_values, indicators, instances, linear, signs, substitution
from softmaxbook.proof.prover.facts import (
    NEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Fact,
    Facts,
    remembered,
    within,
)
from softmaxbook.proof.prover.polynomials import Atom, Indicator, Poly, Stuck, constant


class Case(NamedTuple):
    """The facts and the goal in one case, and what was assumed to get there."""

    facts: Facts
    poly: Poly
    assumed: Fact


def narrowed(facts: Facts, poly: Poly, allowed: int) -> Facts | None:
    """The facts with the sign of `poly` among those allowed, or None if it cannot be.

    An inequality that leaves one value, such as K <= 1 for a size, is recorded as an equation.
    """
    left = signs.sign(facts, poly) & allowed
    if not left:
        return None
    if left in (POSITIVE, NEGATIVE) and poly.atoms:
        excess, strict = linear.tightened((poly if left == POSITIVE else -poly, True))
        if not strict and signs.has(facts, excess, NONPOSITIVE):
            return facts.assuming(excess, ZERO)
    return facts.assuming(poly, left)


def _splittable(poly: Poly) -> list[Atom]:
    """The atoms that facts may be assumed about, the inner ones first."""
    atoms = (a for a in poly.inside if all(isinstance(index.label, str) for index in a.free))
    return sorted(atoms, key=lambda atom: (len(atom), atom))


def _case(facts: Facts, goal: Poly, assumed: Fact, atom: Atom, value: Poly) -> Iterator[Case]:
    """The case in which `atom` has `value`, unless a fact rules it out."""
    narrower = narrowed(facts, assumed.poly, assumed.signs)
    if narrower is None:
        return
    facts = narrower
    more = []
    for fact in [*facts.known, *instances.about(facts, goal)]:
        if atom in fact.poly.inside and not any(atom in index.inside for index in fact.every):
            try:
                poly = substitution.substitute(facts, fact.poly, {atom: value})
            except Stuck:
                continue
            more.append(Fact(poly, fact.signs, fact.every))
    facts = facts.plus(more)
    if not any(signs.refutes(facts, fact) for fact in more):
        yield Case(facts, substitution.substitute(facts, goal, {atom: value}), assumed)


def _on_indicator(facts: Facts, goal: Poly, atom: Indicator) -> Iterator[Case]:
    holds = indicators.sign_tested(atom)
    if holds == ZERO:
        options = [ZERO, NONZERO]
    else:
        options = [POSITIVE, NONPOSITIVE] if atom.argument.integer else [POSITIVE, ZERO, NEGATIVE]
    for allowed in options:
        value = constant(int(allowed == holds))
        yield from _case(facts, goal, Fact(atom.argument, allowed), atom, value)


def _settled(facts: Facts, atom: Indicator) -> bool:
    holds, known = indicators.sign_tested(atom), signs.sign(facts, atom.argument)
    return within(known, holds) or not known & holds


@remembered
def split(facts: Facts, goal: Poly) -> list[Case] | None:
    """The cases of the first indicator or few-valued quantity in the goal or in a fact about it."""
    for atom in _splittable(goal):
        if found := few_values.possible(facts, atom):
            options = ((Fact(atom.poly - v, ZERO), atom, constant(v)) for v in found)
            return [case for option in options for case in _case(facts, goal, *option)]
        if isinstance(atom, Indicator):
            return list(_on_indicator(facts, goal, atom))
    for fact in instances.about(facts, goal):
        for atom in _splittable(fact.poly) if _related(fact.poly, goal) else ():
            if isinstance(atom, Indicator) and not _settled(facts, atom):
                return list(_on_indicator(facts, goal, atom))
    return None


def _related(left: Poly, right: Poly) -> bool:
    return not right.atoms or not left.names.isdisjoint(right.names) or bool(left.free & right.free)
