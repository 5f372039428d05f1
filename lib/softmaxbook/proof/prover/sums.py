"""Finite sums in normal form.

A sum is split into sums of monomials, and the factors that do not depend on the index are taken
out. Nested sums are put in an order that depends only on the summand, so that sums which differ by
a swap are one atom. Every index starts at 1, and a range that ends below 1 is empty.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import comb

from softmaxbook.proof.prover import indicators, rational, substitution, totality
from softmaxbook.proof.prover.facts import Facts, remembered
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    ONE,
    Atom,
    Entry,
    Index,
    IsZero,
    Monomial,
    Poly,
    Power,
    Sum,
    constant,
    term,
    total,
)

LONGEST_WRITTEN_OUT = 32


def written_out(facts: Facts, index: Index, body: Poly) -> list[Poly] | None:
    """The terms one by one, if their number is known and small."""
    count = index.high.number
    if count is None or count > LONGEST_WRITTEN_OUT:
        return None
    values = map(constant, range(1, int(count) + 1))
    return [substitution.substitute(facts, body, {index: value}) for value in values]


def length(facts: Facts, index: Index) -> Poly:
    """The number of terms."""
    return index.high * indicators.is_positive(facts, index.high + 1)


def picked(facts: Facts, index: Index, atom: Atom) -> tuple[Poly, Poly] | None:
    """If `atom` is a delta that picks one value of `index`: that value, and whether it is in range."""
    line = atom.argument.linear_in(index) if isinstance(atom, IsZero) else None
    if line is None or line[0].number not in (1, -1) or not line[1].integer:
        return None
    value = -line[0] * line[1]
    above, below = (indicators.is_positive(facts, gap) for gap in (value, index.high + 1 - value))
    return value, above * below


def term_at(facts: Facts, body: Poly, index: Index, value: Poly, present: Poly) -> Poly:
    """`body` at one value of `index` where `present` says that it is in range, and 0 elsewhere."""
    return present and totality.only_where(
        facts, substitution.substitute(facts, body, {index: value}), present
    )


def summation(facts: Facts, index: Index, body: Poly) -> Poly:
    """The sum of `body` over `index`, which starts at 1."""
    terms = written_out(facts, index, body)
    return over(facts, (index,), body) if terms is None else total(terms)


def over(facts: Facts, indices: tuple[Index, ...], body: Poly) -> Poly:
    """The sum over several indices. The range of each may depend on those before it."""
    return _linearly(indices, body, partial(_of_monomial, facts, indices)) if indices else body


def _linearly(indices: tuple[Index, ...], body: Poly, summed: Callable[[Monomial], Poly]) -> Poly:
    """Σ (c f + d g) = c Σ f + d Σ g, where c and d do not depend on the indices."""
    parts = []
    for monomial, coefficient in rational.partial_fractions(body).ordered:
        outside = tuple(pair for pair in monomial if pair[0].free.isdisjoint(indices))
        inside = tuple(pair for pair in monomial if pair not in outside)
        parts.append(summed(inside) * Poly({outside: coefficient}))
    return total(parts)


def innermost(indices: tuple[Index, ...]) -> list[Index]:
    """The indices on which no other's range depends."""
    return [one for one in indices if not any(one in other.high.free for other in indices)]


def without(indices: tuple[Index, ...], index: Index) -> tuple[Index, ...]:
    """The other indices."""
    return tuple(other for other in indices if other != index)


def flattened(
    facts: Facts, indices: tuple[Index, ...], monomial: Monomial
) -> Iterator[tuple[tuple[Index, ...], Poly]]:
    """Write a sum of a monomial with sums among its factors as sums over more indices."""
    for atom, power in monomial:
        if isinstance(atom, Sum) and power > 0 and power.denominator == 1:
            rest = term((*monomial, (atom, -1)))
            used = rest.free.union(atom.free, *(index.free for index in indices))
            inner = Index(substitution.unused_number(used), ONE, atom.counter.high)
            body = rest * substitution.at(facts, atom, inner.poly)
            for part, coefficient in body.ordered:
                for more, flat in flattened(facts, (*indices, inner), part):
                    yield more, flat * coefficient
            return
    yield indices, Poly({monomial: 1})


@remembered
def _of_monomial(facts: Facts, indices: tuple[Index, ...], monomial: Monomial) -> Poly:
    parts = []
    for every, body in flattened(facts, indices, monomial):
        collapsed = _collapse(facts, every, body)
        parts.append(_nest(facts, every, body) if collapsed is None else collapsed)
    return total(parts)


def _collapse(facts: Facts, indices: tuple[Index, ...], body: Poly) -> Poly | None:
    """Σ_k δ(k, i) f(k) = f(i) if i is in range, and 0 if not.

    A delta deeper in the summand is first brought out, by f(δ) = f(0) + δ (f(1) - f(0)).
    """
    deep = sorted(atom for atom in body.inside if isinstance(atom, IsZero))
    for atom in sorted(deep, key=lambda atom: atom not in body.atoms):
        for index in reversed(innermost(indices)):
            if not (found := picked(facts, index, atom)):
                continue
            value, present = found
            off = NOUGHT if atom in body.atoms else totality.supposing(facts, body, atom, NOUGHT)
            if off is None:
                continue
            jump = substitution.substitute(facts, body, {atom: ONE}) - off
            there = term_at(facts, jump, index, value, present)
            return over(facts, indices, off) + over(facts, without(indices, index), there)
    return None


def _depth(poly: Poly) -> int:
    return max((1 + _depth(a.argument) for a in poly.atoms if isinstance(a, Sum)), default=0)


@remembered
def _nest(facts: Facts, indices: tuple[Index, ...], body: Poly) -> Poly:
    """Sum first over the index that is tied to the fewest others, and then to the fewest factors."""
    if not indices:
        return body
    if len(body.terms) != 1:
        return total(_nest(facts, indices, part) for part in body.split())

    def ties(index: Index) -> tuple[int, int]:
        factors = [atom for atom in body.atoms if index in atom.free]
        return sum(any(other in a.free for a in factors) for other in indices), len(factors)

    fewest = min(map(ties, innermost(indices)))
    options = [
        _nest(facts, without(indices, index), _single(facts, index, body))
        for index in innermost(indices)
        if ties(index) == fewest
    ]
    return min(options, key=lambda option: (_depth(option), len(option.key), option.key))


def _single(facts: Facts, index: Index, body: Poly) -> Poly:
    return _linearly((index,), body, partial(_atom, facts, index))


@remembered
def _atom(facts: Facts, index: Index, monomial: Monomial) -> Poly:
    body, power = Poly({monomial: 1}), dict(monomial).get(index, 0)
    if body == term([(index, power)]) and power in range(8):
        return _power_sum(length(facts, index), int(power))
    if _runs_backwards(index, body):
        forwards = substitution.substitute(facts, body, {index: index.high + 1 - index.poly})
        return _single(facts, index, forwards)
    numbered, renamed = substitution.renumbered(facts, index, body)
    return Sum(index, body).poly if numbered == index else _single(facts, numbered, renamed)


def _runs_backwards(index: Index, body: Poly) -> bool:
    """Whether every subscript that depends on `index` falls as it rises; if none does, every exponent."""
    atoms = [atom for atom in body.walk() if index in atom.free]
    places = [each for a in atoms if isinstance(a, Entry) for each in a.parts if index in each.free]
    places = places or [atom.argument for atom in atoms if isinstance(atom, Power)]
    return bool(places) and all(
        index in each.free and index not in (each + index.poly).free for each in places
    )


def _power_sum(count: Poly, power: int) -> Poly:
    """Σ_{k=1}^{n} k^p, from the telescoping sum of (k + 1)^(p + 1) - k^(p + 1)."""
    lower = total(_power_sum(count, below) * comb(power + 1, below) for below in range(power))
    return ((count + 1) ** (power + 1) - 1 - lower) / (power + 1)
