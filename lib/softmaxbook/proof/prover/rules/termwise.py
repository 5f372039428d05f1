"""Rules that compare sums term by term."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, permutations
from typing import TYPE_CHECKING

from softmaxbook.proof.prover import (
    cases,
    equations,
    instances,
    ranges,
    rational,
    signs,
    substitution,
    sums,
    totality,
)
from softmaxbook.proof.prover.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Fact,
    Facts,
    new_name,
    remembered,
)
from softmaxbook.proof.prover.polynomials import NOUGHT, Atom, Index, Poly, Sum, term, total
from softmaxbook.proof.prover.rules import monotone

if TYPE_CHECKING:
    from softmaxbook.proof.prover.goals import Goal


@dataclass(frozen=True)
class Spread:
    """A quantity written as `rest` plus the sum of `body` over `index`. In `facts`, there is a term."""

    index: Index
    body: Poly
    rest: Poly
    facts: Facts


def _opened(facts: Facts, atom: Sum, index: Index) -> Poly | None:
    """The summand over `index`, with sums swapped if an inner one has that range."""
    if atom.counter.high == index.high:
        return substitution.at(facts, atom, index.poly)
    parts = []
    for indices, body in sums.flattened(facts, (atom.counter,), atom.argument.ordered[0][0]):
        same = [inner for inner in indices if inner.high == index.high]
        if not same or any(inner.high.free & set(indices) for inner in indices):
            return None
        body = substitution.substitute(facts, body, {same[0]: index.poly})
        parts.append(sums.over(facts, sums.without(indices, same[0]), body))
    return total(parts)


def _spread(facts: Facts, poly: Poly, index: Index) -> tuple[Poly, Poly]:
    """Open the longest sum over that range in each term. The terms with none are returned apart."""
    body, rest = NOUGHT, NOUGHT
    for monomial, coefficient in poly.ordered:
        factors = [atom for atom, power in monomial if isinstance(atom, Sum) and power >= 1]
        for atom in sorted(factors, key=len, reverse=True):
            if (summand := _opened(facts, atom, index)) is not None:
                body += term((*monomial, (atom, -1)), coefficient) * summand
                break
        else:
            rest += Poly({monomial: coefficient})
    return body, rest


def _weights(facts: Facts, poly: Poly, index: Index) -> Iterator[Poly]:
    """Expressions in `index` that sum to 1: from a hypothesis, from a denominator, and uniform."""
    for fact in instances.about(facts, poly):
        if fact.signs == ZERO:
            body, rest = _spread(facts, fact.poly, index)
            if len(body.terms) == 1 and signs.has(facts, rest, NONZERO):
                yield -body * rational.invert(rest)
    for atom in poly.atoms:
        if (
            isinstance(atom, Sum)
            and atom.counter.high == index.high
            and min(poly.by_power(atom)) < 0
        ):
            yield substitution.at(facts, atom, index.poly) * term([(atom, -1)])
    if signs.has(facts, index.high, POSITIVE):
        yield rational.invert(index.high)


@remembered
def _spreads(facts: Facts, poly: Poly) -> list[Spread]:
    """Ways to write `poly` as one sum: with the other terms left out, or shared among its terms."""
    found = []
    for high in dict.fromkeys(atom.counter.high for atom in poly.atoms if isinstance(atom, Sum)):
        index = facts.work.index(high)
        body, rest = _spread(facts, poly, index)
        if not body:
            continue
        inner = facts if signs.has(facts, high, POSITIVE) else facts.assuming(high, POSITIVE)
        found.append(Spread(index, body, rest, inner))
        plain = total(
            part for part in rest.split() if not any(isinstance(a, Sum) for a in part.atoms)
        )
        for shared in dict.fromkeys(part for part in (rest, plain) if part):
            for weight in _weights(facts, poly, index):
                found.append(Spread(index, body + shared * weight, rest - shared, inner))
    return found


def _witnesses(facts: Facts, index: Index, body: Poly, poly: Poly) -> list[Poly]:
    """The values in the range of `index` at which the goal or a fact mentions a term of the sum."""
    targets = [poly, *(fact.poly for fact in facts.known if not fact.every)]
    values = (v for target in targets for v in instances.candidates(facts, index, body, target))
    return [v for v in dict.fromkeys(values) if signs.in_range(facts, v, index.low, index.high)][:4]


def each_term(goal: Goal) -> bool:
    """A sum is 0, or not negative, if each term is. It is then at least any one of its terms."""
    weak = goal.wanted | ZERO
    for spread in _spreads(goal.facts, goal.poly):
        if not goal.shows(spread.body, weak, spread.facts):
            continue
        if goal.shows(spread.rest):
            return True
        if goal.wanted == ZERO:
            continue
        positive = goal.strict and goal.shows(spread.body, POSITIVE, spread.facts)
        if positive and spread.facts is goal.facts and goal.shows(spread.rest, NONNEGATIVE):
            return True
        more = positive and signs.has(goal.facts, spread.index.high - 1, POSITIVE)
        for value in _witnesses(goal.facts, spread.index, spread.body, goal.poly):
            one = substitution.substitute(goal.facts, spread.body, {spread.index: value})
            if goal.shows(spread.rest + one, NONNEGATIVE if more else goal.wanted):
                return True
    return _empty_or_not(goal)


def _empty_or_not(goal: Goal) -> bool:
    """A sum that may be empty is examined in both cases."""
    for spread in _spreads(goal.facts, goal.poly):
        if spread.facts is not goal.facts and spread.rest:
            empty = cases.narrowed(goal.facts, spread.index.high, NONPOSITIVE)
            if empty is None or goal.shows(spread.rest, facts=empty):
                return goal.shows(goal.poly, facts=spread.facts)
    return False


def each_pair(goal: Goal) -> bool:
    """Σ_k Σ_l f(k, l) >= 0 if f(k, l) + f(l, k) >= 0. A variance and Cauchy-Schwarz are instances."""
    if goal.strict:
        return False
    for spread in _spreads(goal.facts, goal.poly):
        facts, first = spread.facts, spread.index
        second = Index(new_name(facts, "l", spread.body), *first.parts)
        body, rest = _spread(facts, spread.body, second)
        if not body or not goal.shows(spread.rest):
            continue
        for weight in _weights(facts, goal.poly, second) if rest else [NOUGHT]:
            pair = body + rest * weight
            swapped = substitution.substitute(facts, pair, {first: second.poly, second: first.poly})
            if goal.shows(pair + swapped, facts=facts):
                return True
    return False


def balance(goal: Goal) -> bool:
    """If Σ p = Σ q = 1, then Σ f = Σ (f + p - q), whose terms may have one sign where f's do not."""
    for spread in _spreads(goal.facts, goal.poly):
        weights = dict.fromkeys(_weights(goal.facts, goal.poly, spread.index))
        if len(weights) > 1 and not spread.rest:
            for p, q in permutations(weights, 2):
                if goal.shows(spread.body + p - q, facts=spread.facts):
                    return True
    return False


def bound_each_term(goal: Goal) -> bool:
    """A sum is at least the sum of lower bounds of its terms. Gibbs' and Jensen's are instances."""
    for spread in _spreads(goal.facts, goal.poly):
        for bound, _ in monotone.lower_bounds(replace(goal, facts=spread.facts), spread.body):
            bound = totality.summand(goal.facts, spread.index, bound)
            if goal.shows(spread.rest + sums.summation(goal.facts, spread.index, bound)):
                return True
    return False


def sum_exceeds_terms(goal: Goal) -> bool:
    """A sum of terms that are not negative is at least one of them, or two different ones."""
    facts, more = goal.facts, []
    polys = [goal.poly, *(fact.poly for fact in instances.about(facts, goal.poly))]
    for atom in sorted({atom for poly in polys for atom in poly.inside}):
        if not isinstance(atom, Sum) or not signs.has(facts, atom.argument, NONNEGATIVE):
            continue
        values = _witnesses(facts, atom.counter, atom.argument, goal.poly)
        pairs = [p for p in combinations(values, 2) if signs.has(facts, p[0] - p[1], NONZERO)]
        for chosen in [*((value,) for value in values), *pairs]:
            others = atom.poly - total(substitution.at(facts, atom, value) for value in chosen)
            strict = signs.has(facts, atom.argument, POSITIVE) and signs.has(
                facts, atom.counter.high - len(chosen), POSITIVE
            )
            more.append(Fact(others, POSITIVE if strict else NONNEGATIVE))
    richer = facts.plus(more)
    return richer is not facts and goal.shows(goal.poly, facts=richer)


def common_range(goal: Goal) -> bool:
    """Peel sums over different arrays, or longer than a hypothesis reaches, to a common range."""
    quantified = [
        (index, fact.poly)
        for fact in goal.facts.known
        if fact.poly.names & goal.poly.names
        for index in fact.every
    ]
    (peeled,) = ranges.aligned(goal.facts, [goal.poly], by_array=False, also=quantified)
    return peeled != goal.poly and goal.shows(peeled)


def shorter_range(goal: Goal) -> bool:
    """A sum whose terms are 0 beyond some point is a shorter sum."""
    shorter = substitution.rewrite(goal.facts, goal.poly, partial(ranges.cut, goal.facts))
    return shorter != goal.poly and goal.shows(shorter)


def other_order(goal: Goal) -> bool:
    """Nested sums may be taken in any order. One may bring out a sum that a hypothesis gives."""
    if not any(fact.every and fact.signs == ZERO for fact in goal.facts.known):
        return False
    reordered = substitution.map_atoms(goal.facts, goal.poly, partial(_reordered, goal.facts))
    return reordered != goal.poly and goal.shows(reordered)


def _reordered(facts: Facts, atom: Atom) -> Poly | None:
    if not isinstance(atom, Sum):
        return None
    parts = []
    for indices, body in sums.flattened(facts, (atom.counter,), atom.argument.ordered[0][0]):
        for index in sums.innermost(indices):
            inner = sums.summation(facts, index, body)
            simplified = equations.simplify(facts, inner)
            if simplified and simplified[1] != inner:
                parts.append(sums.over(facts, sums.without(indices, index), simplified[1]))
                break
        else:
            parts.append(sums.over(facts, indices, body))
    return total(parts)


def reach_of_hypotheses(goal: Goal) -> bool:
    """Split on whether a subscript is in the range that a hypothesis about every row speaks of."""
    facts = goal.facts
    for fact in facts.known:
        for index in fact.every:
            for value in instances.candidates(facts, index, fact.poly, goal.poly):
                for gap in (value - index.low, index.high - value):
                    unsure = signs.sign(facts, gap) == ANY and gap.free.isdisjoint(fact.every)
                    if unsure and signs.has(facts, gap + 1, NONNEGATIVE):
                        sides = (cases.narrowed(facts, gap, s) for s in (NONNEGATIVE, NEGATIVE))
                        return all(
                            side is None or goal.shows(goal.poly, facts=side) for side in sides
                        )
    return False
